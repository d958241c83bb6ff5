import { expect } from "@playwright/test";
import { writeFileSync } from "node:fs";
import { bash, test, upload } from "./fixtures";

test.use({ queues: true });

test("a queue that nobody serves stands out, until a worker takes its task", async ({ page, server, open, startWorker }) => {
  const fit = bash("fit", `until [ -e '${server.scratch}/go' ]; do sleep 0.1; done; echo "fit""ted"`);
  await upload(server, { dag_id: "train", tasks: [{ ...fit, executor: "queue", queue: "gpu" }] });
  await open("/workers");
  await expect(page.getByText("No workers")).toBeVisible();
  await server.admin.trigger("train");
  await expect(page.getByRole("row", { name: /^gpu no worker takes its tasks 0 1/ })).toBeVisible();
  await startWorker("gpu");
  await page
    .getByRole("row", { name: /running gpu 1 of 4/ })
    .getByRole("link", { name: "train › fit" })
    .click();
  writeFileSync(`${server.scratch}/go`, "");
  await expect(page.getByRole("log")).toContainText("fitted");
});
