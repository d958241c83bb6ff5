// Prints the figures of docs/ui.md. Nothing here fails for being slow.
import type { Locator, Page } from "@playwright/test";
import { test } from "../tests/fixtures";
import { longLog, manyTasks } from "../tests/large";

const rounds = 5;

function percentile(values: number[], share: number): string {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length * share)]!.toFixed(0);
}

/** The median time from the start of an action until the page has drawn a frame that holds an element. */
async function timeUntil(page: Page, action: (round: number) => Promise<unknown>, selector: (round: number) => string): Promise<string> {
  const times: number[] = [];
  for (let round = 0; round < rounds; round++) {
    const started = performance.now();
    await action(round);
    // A locator would do, but it looks ever more rarely, which adds up to half a second.
    await page.evaluate(async (wanted) => {
      while (!document.evaluate(wanted, document, null, XPathResult.BOOLEAN_TYPE).booleanValue) await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
    }, selector(round));
    times.push(performance.now() - started);
  }
  return `${percentile(times, 0.5)} ms`;
}

/** Scrolls by 40 pixels in each of 300 frames, turning round at the edges, and returns the times between the frames. */
function scroll(box: Locator): Promise<number[]> {
  return box.evaluate(async (element) => {
    const gaps: number[] = [];
    let [x, y, last] = [40, 40, await new Promise(requestAnimationFrame)];
    while (gaps.length < 300) {
      const { scrollLeft, scrollTop } = element;
      element.scrollBy(x, y);
      if (element.scrollLeft === scrollLeft) x = -x;
      if (element.scrollTop === scrollTop) y = -y;
      const now = await new Promise(requestAnimationFrame);
      gaps.push(now - last);
      last = now;
    }
    return gaps;
  });
}

async function report(name: string, page: Page, opening: string, box: Locator): Promise<void> {
  const gaps = await scroll(box);
  const browser = await page.context().newCDPSession(page);
  await browser.send("HeapProfiler.collectGarbage");
  const { usedSize } = await browser.send("Runtime.getHeapUsage");
  console.log(`${name}: opens in ${opening}; frames ${percentile(gaps, 0.5)} ms at the median, ${percentile(gaps, 0.95)} ms at p95; heap ${(usedSize / 2 ** 20).toFixed(0)} MiB`);
}

test("a DAG of 2,000 tasks", async ({ page, server, open }) => {
  await manyTasks(server, "large", 2000, 1);
  const views = { grid: ["gridcell", ".grid"], graph: ["img", ".diagram > [role=group]"], gantt: ["img", ".gantt"] } as const;
  for (const [view, [role, box]] of Object.entries(views)) {
    const opening = await timeUntil(page, () => open(`/dags/large/${view}`), () => `//*[@role="${role}"][@data-state="success"]`);
    await report(`2,000 tasks, ${view}`, page, opening, page.locator(box));
  }
});

for (const tasks of [40, 2000]) {
  test(`a grid of 100 runs by ${tasks} tasks`, async ({ page, server, open }) => {
    await manyTasks(server, "often", tasks, 100);
    const opening = await timeUntil(page, () => open("/dags/often/grid?runs=100"), () => '//*[@aria-label="r99: success"]');
    await report(`100 runs by ${tasks} tasks`, page, opening, page.getByRole("grid"));
  });
}

test("a log of 30 MiB", async ({ page, server, open }) => {
  const path = await longLog(server);
  const opening = await timeUntil(page, () => open(path), () => '//*[@role="log"][contains(., "line 1000000 of")]');
  await report("30 MiB log", page, opening, page.getByRole("log"));
  const line = (round: number): string => `line 0${round + 1}54321`;
  console.log(`30 MiB log: a search takes ${await timeUntil(page, (round) => page.getByLabel("Search the log").fill(line(round)), (round) => `//mark[.="${line(round)}"]`)}`);
});
