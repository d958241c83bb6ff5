// Photographs every page and the main dialogs into test-results/screenshots, for a look after a change of design.
import { expect } from "@playwright/test";
import { button, test } from "../tests/fixtures";
import { fill } from "./sample";

test.use({ queues: true });

test("every page", async ({ page, server, open, startWorker }) => {
  const shoot = async (name: string): Promise<void> => {
    await expect(page.locator("h1").first()).toBeVisible();
    // A page's later requests follow from the answers to its first, and nothing tells which is the last.
    await page.waitForTimeout(1500);
    await expect(page.locator(".loading")).toHaveCount(0);
    await page.screenshot({ path: `test-results/screenshots/${name}.png` });
  };
  await open("/");
  await shoot("first-dag");
  await startWorker("default");
  const run = `?dag_run_id=${encodeURIComponent(await fill(server))}`;
  const dag = "/dags/daily_sales";
  const task = `${dag}/grid${run}&task_id=transform.build_revenue`;
  const pages: Record<string, string> = {
    dags: "/",
    log: task,
    run: `${dag}/grid${run}`,
    mapped: `${dag}/grid${run}&task_id=load_region`,
    waiting: "/dags/train_forecast/graph?dag_run_id=weekly&task_id=evaluate",
    changes: `${dag}/code?tab=changes`,
    subscriptions: "/webhooks?tab=subscriptions",
    "dag-runs": `${dag}/runs`,
  };
  for (const tab of ["details", "rendered"]) pages[`task-${tab}`] = `${task}&tab=${tab}`;
  pages["task-xcom"] = `${dag}/grid${run}&task_id=extract.orders&tab=xcom`;
  for (const view of ["graph", "gantt", "durations", "backfills", "code", "details"]) pages[view] = `${dag}/${view}`;
  for (const section of ["runs", "datasets", "connections", "variables", "pools", "workers", "webhooks", "users", "tokens", "audit"])
    pages[section] = `/${section}`;
  for (const [name, path] of Object.entries(pages)) {
    await open(path);
    await shoot(name);
  }
  for (const [path, name] of [
    [task, "Trigger"],
    [task, "Backfill"],
    [task, "Clear"],
    [task, "Mark"],
    ["/", "Upload"],
    ["/connections", "Add connection"],
  ] as const) {
    await open(path);
    await button(page, name).click();
    await shoot(`dialog-${name.toLowerCase().replace(" ", "-")}`);
  }
  for (const [look, colorScheme, viewport] of [
    ["dark", "dark", page.viewportSize()!],
    ["phone", "light", { width: 400, height: 800 }],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    for (const name of ["dags", "log", "graph", "code"]) {
      await open(pages[name]!);
      await shoot(`${look}-${name}`);
    }
  }
  await page.setViewportSize({ width: 1440, height: 900 });
  await button(page, "Log out").click();
  await shoot("login");
});
