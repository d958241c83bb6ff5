import { expect } from "@playwright/test";
import { unwrap } from "baram-client";
import { writeFileSync } from "node:fs";
import { bash, button, confirm, logIn, password, test, upload } from "./fixtures";

test("the views of a DAG", async ({ page, server, open }) => {
  const dag = (word: string): Parameters<typeof upload>[1] => ({
    dag_id: "daily",
    schedule: "@daily",
    start_date: "2024-01-01",
    end_date: "2024-01-10",
    tags: ["sales"],
    task_groups: [{ group_id: "load" }],
    tasks: [
      bash("extract", `echo ${word}`),
      { ...bash("eu", "true", "extract"), group: "load" },
      { ...bash("us", "true", "extract"), group: "load", outlets: [{ name: "orders", uri: "s3://sales" }] },
    ],
  });
  await upload(server, dag("old"), {
    dag_id: "report",
    schedule: { datasets: { ref: { name: "orders" } } },
    tasks: [bash("send", "true")],
  });
  await upload(server, dag("new"));
  await open("/");
  await page.getByRole("link", { name: "sales" }).click();
  await expect(page.getByRole("link", { name: "report" })).toBeHidden();
  await page.getByRole("link", { name: "daily" }).click();

  await button(page, "Backfill").click();
  await page.getByLabel("From").fill("2024-01-02T00:00");
  await page.getByLabel("To", { exact: true }).fill("2024-01-04T00:00");
  await expect(page.getByText("3 logical dates")).toBeVisible();
  await confirm(page, "Start backfill");
  await expect(page.getByRole("row", { name: /completed 2024-01-02 00:00:00.*3 of 3 done/ })).toBeVisible();
  await button(page, "UTC").click();
  await expect(page.getByRole("row", { name: /2024-01-02 09:00:00/ })).toBeVisible();

  await page.getByRole("link", { name: "Graph" }).click();
  await expect(page.getByRole("button", { name: /^success eu/ })).toBeVisible();
  await button(page, "load").click();
  await expect(page.getByRole("button", { name: "success load 2 tasks" })).toBeVisible();
  await page.getByRole("link", { name: "Gantt" }).click();
  await page.getByRole("link", { name: /^success extract/ }).click();
  await expect(page.getByRole("log")).toContainText("new");
  await page.getByRole("link", { name: "Durations" }).click();
  await page.getByLabel("Duration of").selectOption("load.eu");
  await expect(page.getByRole("link", { name: /^2024-01-03 09:00:00: success/ })).toBeVisible();

  await page.getByRole("link", { name: "Code" }).click();
  await page.getByRole("link", { name: "Changes" }).click();
  await expect(page.locator(".removed")).toContainText("echo old");
  await expect(page.locator(".added")).toContainText("echo new");

  await page.getByRole("link", { name: "Assets" }).click();
  await expect(page.getByRole("group").getByRole("link")).toHaveText(["dailyDAG", "ordersAsset", "reportDAG"]);
  await expect(page.getByRole("link", { name: "daily › load.us" }).first()).toBeVisible();
  await page.getByRole("group").getByRole("link", { name: "orders" }).click();
  await expect(page.getByRole("heading", { name: "Updates of orders" })).toBeVisible();
  await expect(page.getByRole("definition").first()).toHaveText("s3://sales");
  await page.getByRole("table").getByRole("link", { name: "report" }).first().click();
  await expect(page.getByText("asset triggered", { exact: true })).toBeVisible();
});

test("runs without a logical date say so, and are told apart when they were due together", async ({ page, server, open }) => {
  await upload(server, { dag_id: "dateless", tasks: [bash("check", "{{ 'false' if run_id == 'bad' else 'true' }}")] });
  for (const dag_run_id of ["bad", "good"])
    await server.admin.triggerAndWait("dateless", { dag_run_id, no_logical_date: true, run_after: "2024-01-01T00:00:00Z" });
  for (const [id, state] of Object.entries({ bad: "failed", good: "success" })) {
    await open(`/dags/dateless/graph?dag_run_id=${id}`);
    await expect(page.getByRole("button", { name: `${state} check` })).toBeVisible();
  }

  await button(page, "Trigger").click();
  await page.getByText("Run id, logical date and more").click();
  await page.getByLabel("Run id").fill("asked");
  await page.getByLabel("Run without a date").check();
  await confirm(page, "Trigger");
  await expect(page.getByRole("heading", { name: "asked" })).toBeVisible();
  await expect(page.locator(".facts")).toContainText(/Triggered byadminDue.*Logical dateNoneStarted/);
});

test("connections, variables, pools, users and tokens are managed, and audited", async ({ page, server, open }) => {
  const add = async (path: string, what: string, fields: Record<string, string>): Promise<void> => {
    await open(path);
    await button(page, `Add ${what}`).click();
    for (const [label, value] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(value);
  };
  await add("/connections", "connection", { Id: "db", Type: "postgres", Password: "hunter2", Extra: '{"api_key": "k1"}' });
  await confirm(page, "Save");
  await button(page, "Edit db").click();
  await page.getByLabel("Login").fill("etl");
  await confirm(page, "Save");
  const {
    connections: [stored],
  } = await unwrap(server.admin.api.POST("/connections/export"));
  expect(stored).toMatchObject({ login: "etl", password: "hunter2", extra: expect.stringContaining("k1") });

  await add("/variables", "variable", { Key: "team/limit", Value: "10" });
  await confirm(page, "Save");
  await button(page, "Edit team/limit").click();
  await page.getByLabel("Description").fill("Rows");
  await confirm(page, "Save");
  await expect(page.getByRole("row", { name: "team/limit 10 Rows" })).toBeVisible();
  await button(page, "Delete team/limit").click();
  await confirm(page, "Delete");
  await expect(page.getByText("No variables")).toBeVisible();
  await add("/variables", "variable", { Key: "api_token", Value: "hunter2" });
  await confirm(page, "Save");
  await expect(page.getByRole("row", { name: "api_token ***" })).toBeVisible();

  await add("/pools", "pool", { Name: "default_pool", Slots: "3" });
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("default_pool");
  await page.getByLabel("Name").fill("warehouse");
  await confirm(page, "Save");
  await expect(page.getByRole("row", { name: /warehouse 0 of 3/ })).toBeVisible();

  await add("/users", "user", { Username: "analyst", Password: password });
  await confirm(page, "Save");
  await expect(page.getByRole("row", { name: /analyst Viewer/ })).toBeVisible();

  await add("/tokens", "token", { Name: "deploy" });
  await button(page, "Create").click();
  const Authorization = `Bearer ${await page.getByLabel("Token", { exact: true }).inputValue()}`;
  const status = async (): Promise<number> => (await fetch(`${server.url}/api/v1/dags`, { headers: { Authorization } })).status;
  expect(await status()).toBe(200);
  await page.keyboard.press("Escape");
  await button(page, "Revoke deploy").click();
  await confirm(page, "Revoke");
  expect(await status()).toBe(401);

  await open("/audit?event=api.delete_token");
  await expect(page.getByRole("row", { name: /admin api.delete_token/ })).toBeVisible();
});

test("a Viewer is offered no action, and is logged out once deleted", async ({ page, server }) => {
  await upload(server, { dag_id: "broken", schedule: "@daily", start_date: "2024-01-01", tasks: [bash("a", "false")] });
  await server.admin.triggerAndWait("broken");
  await unwrap(server.admin.api.POST("/users", { body: { username: "viewer", password, roles: [{ name: "Viewer" }] } }));
  await page.goto(server.url);
  await logIn(page, "viewer");
  await expect(page.getByRole("link", { name: /broken › a/ }).first()).toBeVisible();
  await expect(page.getByRole("main").locator("button")).toHaveCount(0);
  await expect(page.getByRole("link", { name: /Connections|Users|Audit/ })).toHaveCount(0);
  await page
    .getByRole("link", { name: /broken › a/ })
    .first()
    .click();
  await expect(page.getByRole("log")).toContainText("false");
  await expect(page.getByRole("button", { name: /Trigger|Backfill|Clear|Mark|Rerun/ })).toHaveCount(0);
  await unwrap(server.admin.api.DELETE("/users/{username}", { params: { path: { username: "viewer" } } }));
  await expect(button(page, "Log in")).toBeVisible();
});

test("logs, notes and documentation stay text, and the login is no cookie", async ({ page, server, open, context }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await upload(server, {
    dag_id: "marked",
    doc_md: `# Title\n\n${markup} [link](javascript:alert(1)) ![picture](x.png)`,
    tasks: [bash("a", `echo '${markup}'`)],
  });
  await server.admin.triggerAndWait("marked", { dag_run_id: "r", note: markup });
  for (const path of ["grid?dag_run_id=r", "grid?dag_run_id=r&task_id=a", "details"]) {
    await open(`/dags/marked/${path}`);
    await expect(page.getByRole("main")).toContainText(markup);
    await expect(page.locator("main img, main [href^=javascript]")).toHaveCount(0);
  }
  await expect(page.getByRole("heading", { name: "Title" })).toBeVisible();
  expect((await fetch(server.url)).headers.get("Content-Security-Policy")).toMatch(
    /^default-src 'none'; script-src 'self'; style-src 'self';/,
  );
  expect(await context.cookies()).toEqual([]);
});

test("a new server offers an example, and lists the files that it cannot import", async ({ page, server, open }) => {
  await open("/");
  await button(page, "Add this example").click();
  await page.getByRole("switch").click();
  await expect(page.getByRole("row", { name: /hello.*Paused/ })).toBeVisible();
  await page.getByLabel("Search DAGs").fill("goodbye");
  await expect(page.getByText("No DAG matches")).toBeVisible();
  await server.stop();
  writeFileSync(`${server.dags}/typo.yaml`, "{dag_id: typo, tasks: [{task_id: a, operator: bsah}]}");
  await server.start();
  await page.getByText("1 file could not be imported").click();
  await expect(page.getByText(/bsah/)).toBeVisible();
});

test("the keyboard alone leads from the home page to a rerun", async ({ page, server, open }) => {
  await upload(server, { dag_id: "broken", tasks: [bash("a", "echo try {{ ti.try_number }}; false")] });
  await server.admin.triggerAndWait("broken");
  await open("/");
  for (const target of [page.getByRole("link", { name: /broken › a/ }), button(page, "Rerun")]) {
    await expect(target).toBeEnabled();
    for (let tabs = 0; tabs < 60 && !(await target.evaluate((element) => element.matches(":focus"))); tabs++)
      await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
  }
  await expect(page.getByLabel("Try", { exact: true })).toContainText("Try 2: failed");
});

test("the theme is kept, and a scheduler that has stopped is announced", async ({ page, open }) => {
  await open("/");
  await button(page, "System theme").click();
  await button(page, "Light theme").click();
  // No request can stop a real scheduler and leave its server up.
  await page.route("**/health", (route) => route.fulfill({ json: { scheduler: { status: "unhealthy" } } }));
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("The scheduler is not running");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});
