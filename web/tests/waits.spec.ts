import { expect } from "@playwright/test";
import { button, confirm, test, upload } from "./fixtures";

test("a task that awaits a person shows as deferred, and so does its group", async ({ page, server, open }) => {
  await upload(server, {
    dag_id: "release",
    task_groups: [{ group_id: "checks" }],
    tasks: [
      { task_id: "build", group: "checks", operator: "empty" },
      { task_id: "ask", group: "checks", operator: "approval", subject: "Ship it?" },
    ],
  });
  await open("/dags/release/grid");
  await button(page, "Trigger").click();
  await confirm(page, "Trigger");
  await expect(page.getByRole("gridcell", { name: "checks: deferred" })).toBeVisible();
  await page.getByRole("gridcell", { name: "ask: deferred" }).click();
  await expect(page.getByText("waiting for a person's answer.")).toBeVisible();
});
