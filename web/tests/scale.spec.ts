import { expect } from "@playwright/test";
import { test } from "./fixtures";
import { longLog, manyTasks } from "./large";

// What keeps these pages smooth is that they hold only what is in view, so that is what is checked. ../bench times them.
const mostElements = 2500;

test("a DAG of 2,000 tasks", async ({ page, server, open }) => {
  await manyTasks(server, "large", 2000, 1);
  await open("/dags/large/grid?dag_run_id=r0&task_id=t1999");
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
  await manyTasks(server, "often", 40, 100);
  await open("/dags/often/grid?runs=100");
  await expect(page.getByRole("columnheader", { name: "r99: success" })).toBeInViewport();
  expect(await page.locator("*").count()).toBeLessThan(mostElements);
  await page.getByRole("columnheader", { name: "r99: success" }).click();
  await page.getByRole("grid").press("Home");
  await expect(page.getByRole("columnheader", { name: "r0: success" })).toBeInViewport();
});

test("a log of 30 MiB", async ({ page, server, open }) => {
  await open(await longLog(server));
  await expect(page.getByRole("log").getByText("line 1000000 of")).toBeInViewport();
  for (const line of ["LINE 0654321", "line 0000001"]) {
    await page.getByLabel("Search the log").fill(line);
    await expect(page.getByRole("log").getByText(line)).toBeInViewport();
    await expect(page.getByText("1 of 1 line")).toBeVisible();
  }
  expect(await page.locator("*").count()).toBeLessThan(mostElements);
});
