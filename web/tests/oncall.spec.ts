import { expect } from "@playwright/test";
import { unwrap } from "baram-client";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { bash, button, confirm, logIn, test, upload } from "./fixtures";

test("log in, upload, trigger, read the failure, rerun and succeed", async ({ page, server }) => {
  await page.goto(server.url);
  await logIn(page, "admin", "not the password");
  await expect(page.getByRole("alert")).toBeVisible();
  await logIn(page, "admin");
  await expect(page.getByText("Add your first DAG")).toBeVisible();

  const source = `dag_id: sales
params: {table: orders, rows: 5, full: false, region: eu}
params_schema: {rows: {type: integer, minimum: 1}, region: {enum: [eu, us]}}
tasks:
  - {task_id: extract, operator: bash, bash_command: "echo {{ params.table }} {{ params.rows + 1 }} {{ params.full }} {{ params.region }}"}
  - {task_id: load, operator: bash, upstream: [extract], bash_command: "seq 500; cd '${server.scratch}'; cat mended"}
  - {task_id: report, operator: empty, upstream: [load]}
`;
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "sales.yaml"));
      return transfer;
    },
    source.replace("operator: empty", "operator: emty"),
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await expect(page.getByRole("alert")).toContainText("sales.yaml:7");
  await page.getByLabel("Files", { exact: true }).setInputFiles({ name: "sales.yaml", mimeType: "text/yaml", buffer: Buffer.from(source) });
  await confirm(page, "Upload");

  await button(page, "Trigger").click();
  await page.getByLabel("rows").fill("41");
  await page.getByLabel("full").check();
  await page.getByLabel("region").selectOption("us");
  await confirm(page, "Trigger");
  await expect(page.getByRole("gridcell", { name: "report: upstream failed" })).toBeVisible();
  await page.getByRole("gridcell", { name: "extract: success" }).click();
  await page.getByRole("link", { name: "XComs" }).click();
  await expect(page.getByRole("cell", { name: "orders 42 True us" })).toBeVisible();
  await page.getByRole("link", { name: "Rendered fields" }).click();
  await expect(page.getByText("echo orders 42 True us")).toBeVisible();

  // Two clicks from the home page to the failing line, and one more to run it again.
  await page.getByRole("link", { name: "DAGs" }).click();
  await page.getByRole("link", { name: /^failed: manual/ }).click();
  await page.getByRole("link", { name: /^failed load/ }).click();
  await expect(
    page
      .getByRole("log")
      .getByText(/^cat: mended: No such file/)
      .first(),
  ).toBeInViewport();
  await expect(page.getByText("Rerun clears this task and report.")).toBeVisible();
  writeFileSync(`${server.scratch}/mended`, "all is well\n");
  await button(page, "Rerun").click();
  await expect(page.getByRole("log")).toContainText("all is well");
  await expect(page.getByRole("columnheader", { name: /: success$/ })).toBeVisible();
  await page.getByLabel("Try", { exact: true }).selectOption("1");
  await expect(page.getByRole("log")).toContainText("No such file or directory");

  const loggingOut = page.waitForRequest("**/auth/logout");
  await button(page, "Log out").click();
  await expect(button(page, "Log in")).toBeVisible();
  const authorization = (await loggingOut).headers().authorization ?? "";
  expect(authorization).toMatch(/^Bearer ./);
  const afterwards = await page.request.get(`${server.url}/api/v1/dags`, { headers: { authorization } });
  expect(afterwards.status()).toBe(401);
});

test("a webhook's log_url opens that log after the login, and a template's is the same", async ({ page, server }) => {
  const receiver = createServer().listen(0, "127.0.0.1");
  await once(receiver, "listening");
  const called = once(receiver, "request") as Promise<[IncomingMessage, ServerResponse]>;
  const task = { ...bash("part", 'echo "part $N of {{ ti.log_url }}"; exit $N'), expand: { env: [{ N: "0" }, { N: "1" }] } };
  await upload(server, {
    dag_id: "parts",
    tasks: [{ ...task, on_failure_callback: { url: `http://127.0.0.1:${(receiver.address() as AddressInfo).port}` } }],
  });
  await server.admin.trigger("parts", { dag_run_id: "a+b:c~1" });
  const [request, response] = await called;
  const { data } = (await json(request)) as { data: { log_url: string } };
  response.end();
  receiver.close().unref();

  await page.goto(data.log_url);
  await logIn(page, "admin");
  await expect(page.getByRole("heading", { name: "part [1]" })).toBeVisible();
  await expect(page.getByRole("log")).toContainText(`part 1 of ${data.log_url}`);
  await page.getByRole("link", { name: "all of part" }).click();
  await expect(page.getByRole("row", { name: /part \[0\] success/ })).toBeVisible();
  await page.getByRole("link", { name: "Webhooks" }).click();
  await expect(page.getByRole("row", { name: /delivered.*task.failed/ })).toBeVisible();
});

test("a log grows live, a waiting task says why, and a run can be cancelled", async ({ page, server, open }) => {
  const wait = `echo started; until [ -e '${server.scratch}/go' ]; do sleep 0.1; done; echo "went"" on"; exec sleep 100`;
  await upload(server, { dag_id: "slow", tasks: [bash("first", wait), bash("second", "true", "first")] });
  await open("/dags/slow/grid");
  await expect(page.getByText("No runs to show")).toBeVisible();
  await server.admin.trigger("slow", { dag_run_id: "one" });
  await page.getByRole("gridcell", { name: "first: running" }).click();
  await expect(page.getByRole("log")).toContainText("started");
  writeFileSync(`${server.scratch}/go`, "");
  await expect(page.getByRole("log")).toContainText("went on");

  await page.getByRole("grid").press("ArrowDown");
  await expect(
    page
      .getByRole("complementary")
      .getByRole("status")
      .filter({ hasText: /upstream/ }),
  ).toBeVisible();
  await page.getByRole("grid").press("PageUp");
  await button(page, "Cancel run").click();
  await confirm(page, "Cancel the run");
  await expect(page.getByRole("columnheader", { name: "one: failed" })).toBeVisible();
});

test("clear and mark show what they will touch, and touch that", async ({ page, server, open }) => {
  await upload(server, { dag_id: "chain", tasks: [bash("a", "true"), bash("b", "true", "a"), bash("c", "true", "b")] });
  for (const day of [1, 2, 3])
    await server.admin.triggerAndWait("chain", { dag_run_id: `day${day}`, logical_date: `2024-01-0${day}T00:00:00Z` });
  await open("/dags/chain/grid?dag_run_id=day2&task_id=b");
  await button(page, "Clear").click();
  const listed = page.getByRole("dialog").getByRole("listitem");
  await expect(listed).toHaveText(["bday2", "cday2"]);
  await page.getByLabel("Future runs").check();
  await expect(listed).toHaveText(["bday2", "cday2", "bday3", "cday3"]);
  await confirm(page, "Clear");
  await expect(page.getByRole("gridcell", { name: "success, 2 tries" })).toHaveCount(4);

  await button(page, "Mark").click();
  await page.getByLabel("New state").selectOption("skipped");
  await page.getByLabel("Upstream").check();
  await page.getByLabel("Past runs").check();
  await expect(listed).toHaveText(["aday1", "bday1", "aday2", "bday2"]);
  await confirm(page, "Mark");
  await expect(page.getByRole("gridcell", { name: "skipped" })).toHaveCount(4);
});

test("the page says when the server is away, and catches up when it is back", async ({ page, server, open }) => {
  await upload(server, { dag_id: "steady", tasks: [bash("a", "true")] });
  await open("/");
  await expect(page.getByRole("switch")).toBeChecked();
  await server.stop();
  await expect(page.getByText("this page may be out of date")).toBeVisible();
  await server.start();
  await unwrap(server.admin.api.PATCH("/dags/{dag_id}", { params: { path: { dag_id: "steady" } }, body: { is_paused: true } }));
  await expect(page.getByRole("switch")).not.toBeChecked();
  await expect(page.getByText("this page may be out of date")).toBeHidden();
});
