// Prints the figures of docs/ui.md. Nothing here fails for being slow.
import type { CDPSession, Page } from "@playwright/test";
import { test } from "../tests/fixtures";
import { longLog, manyTasks } from "../tests/large";

const rounds = 3;
const frames = 200;

function percentile(values: number[], share: number): string {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length * share)]!.toFixed(0);
}

/** Returns a reader of the processor time of the page's main thread, in ms. A busy machine hardly changes that. */
async function processorClock(browser: CDPSession): Promise<() => Promise<number>> {
  await browser.send("Performance.enable");
  return async () => 1000 * (await browser.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime")!.value;
}

/** The median cost of an action, until the page has drawn a frame that holds what an XPath selects. */
async function cost(
  page: Page,
  action: (round: number) => Promise<unknown>,
  selector: (round: number) => string,
  before?: () => Promise<unknown>,
): Promise<string> {
  const clock = await processorClock(await page.context().newCDPSession(page));
  const [elapsed, used]: [number[], number[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    await before?.();
    const [usedBefore, started] = [await clock(), performance.now()];
    await action(round);
    // A locator would do, but it looks ever more rarely, which adds up to half a second.
    await page.evaluate(async (wanted) => {
      while (!document.evaluate(wanted, document, null, XPathResult.BOOLEAN_TYPE).booleanValue) await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
    }, selector(round));
    elapsed.push(performance.now() - started);
    used.push((await clock()) - usedBefore);
  }
  return `${percentile(used, 0.5)} ms of CPU, ${percentile(elapsed, 0.5)} ms elapsed`;
}

/** Scrolls by 40 pixels in each frame, turning round at the edges, and returns the times between the frames. */
function scroll(page: Page, box: string): Promise<number[]> {
  return page.locator(box).evaluate(async (element, frames) => {
    const gaps: number[] = [];
    let [x, y, last] = [40, 40, await new Promise(requestAnimationFrame)];
    while (gaps.length < frames) {
      const { scrollLeft, scrollTop } = element;
      element.scrollBy(x, y);
      if (element.scrollLeft === scrollLeft) x = -x;
      if (element.scrollTop === scrollTop) y = -y;
      const now = await new Promise(requestAnimationFrame);
      gaps.push(now - last);
      last = now;
    }
    return gaps;
  }, frames);
}

/** Goes from a freshly loaded page of the UI to a view, as a link would, and then scrolls in it. */
async function measure(
  name: string,
  { page, open, path, drawn, box }: { page: Page; open: (path: string) => Promise<void>; path: string; drawn: string; box: string },
): Promise<void> {
  const start = async (): Promise<void> => {
    await open("/pools");
    await page.getByText("default_pool").waitFor();
  };
  const opening = await cost(
    page,
    () => page.evaluate((to) => history.pushState(null, "", `.${to}`), path),
    () => drawn,
    start,
  );
  const browser = await page.context().newCDPSession(page);
  const clock = await processorClock(browser);
  const before = await clock();
  const gaps = await scroll(page, box);
  const each = ((await clock()) - before) / frames;
  console.log(
    `${name}\n  opening: ${opening}\n  a frame: ${each.toFixed(1)} ms of CPU; ${percentile(gaps, 0.5)} ms elapsed at the median, ${percentile(gaps, 0.95)} ms at p95`,
  );
}

test("a DAG of 2,000 tasks", async ({ page, server, open }) => {
  await manyTasks(server, "large", 2000, 1);
  const views = { grid: ["gridcell", ".grid"], graph: ["img", ".diagram > [role=group]"], gantt: ["img", ".gantt"] } as const;
  for (const [view, [role, box]] of Object.entries(views)) {
    await measure(`2,000 tasks, ${view}`, {
      page,
      open,
      path: `/dags/large/${view}`,
      drawn: `//*[@role="${role}"][@data-state="success"]`,
      box,
    });
  }
});

test("a grid of 100 runs", async ({ page, server, open }) => {
  await manyTasks(server, "often", 200, 100);
  await measure("100 runs by 200 tasks", {
    page,
    open,
    path: "/dags/often/grid?runs=100",
    drawn: '//*[@aria-label="r99: success"]',
    box: ".grid",
  });
});

test("a log of 30 MiB", async ({ page, server, open }) => {
  await measure("30 MiB log", {
    page,
    open,
    path: await longLog(server),
    drawn: '//*[@role="log"][contains(., "line 1000000 of")]',
    box: ".log",
  });
  const line = (round: number): string => `line 0${round + 1}54321`;
  console.log(
    `  a search: ${await cost(
      page,
      (round) => page.getByLabel("Search the log").fill(line(round)),
      (round) => `//mark[.="${line(round)}"]`,
    )}`,
  );
});
