import { expect } from "@playwright/test";
import { bash, test, upload } from "./fixtures";

// What keeps these pages smooth is that they hold only what is in view, so that is what is checked.
const mostElements = 2500;

test("a DAG of 2,000 tasks", async ({ page, server, open }) => {
  const tasks = Array.from({ length: 2000 }, (_, i) => ({ task_id: `t${i}`, operator: "empty", upstream: i < 40 ? [] : [`t${i - 40}`] }));
  await upload(server, { dag_id: "large", tasks });
  await server.admin.triggerAndWait("large", { dag_run_id: "r" });
  await open("/dags/large/grid?dag_run_id=r&task_id=t1999");
  await expect(page.getByRole("gridcell", { name: "t1999: success" })).toBeInViewport();
  expect(await page.locator("*").count()).toBeLessThan(mostElements);
  await page.getByRole("link", { name: "Graph" }).click();
  await page.getByLabel("Find a task").fill("t1998");
  await expect(page.getByRole("button", { name: /^success t1998/ })).toBeInViewport();
  expect(await page.locator("*").count()).toBeLessThan(mostElements);
  await page.getByRole("link", { name: "Gantt" }).click();
  await expect(page.getByRole("link", { name: /^success t/ }).first()).toBeVisible();
  expect(await page.locator("*").count()).toBeLessThan(mostElements);
});

test("a grid of 100 runs", async ({ page, server, open }) => {
  await upload(server, { dag_id: "often", tasks: Array.from({ length: 40 }, (_, i) => ({ task_id: `t${i}`, operator: "empty" })) });
  await Promise.all(Array.from({ length: 100 }, (_, i) => server.admin.triggerAndWait("often", { dag_run_id: `r${i}`, logical_date: new Date(i * 86_400_000 + 1e12).toISOString() })));
  await open("/dags/often/grid?runs=100");
  await expect(page.getByRole("columnheader", { name: "r99: success" })).toBeInViewport();
  expect(await page.locator("*").count()).toBeLessThan(mostElements);
  await page.getByRole("columnheader", { name: "r99: success" }).click();
  await page.getByRole("grid").press("Home");
  await expect(page.getByRole("columnheader", { name: "r0: success" })).toBeInViewport();
});

test("a log of 30 MiB", async ({ page, server, open }) => {
  // A million lines are taller than a browser lets an element be.
  await upload(server, { dag_id: "loud", tasks: [bash("a", "seq -f 'this is line %07.0f of the log' 1000000")] });
  await server.admin.triggerAndWait("loud", { dag_run_id: "r" });
  await open("/dags/loud/grid?dag_run_id=r&task_id=a");
  await expect(page.getByRole("log").getByText("line 1000000 of")).toBeInViewport();
  for (const line of ["LINE 0654321", "line 0000001"]) {
    await page.getByLabel("Search the log").fill(line);
    await expect(page.getByRole("log").getByText(line)).toBeInViewport();
    await expect(page.getByText("1 of 1 line")).toBeVisible();
  }
  expect(await page.locator("*").count()).toBeLessThan(mostElements);
});
