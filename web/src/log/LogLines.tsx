import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { useStored } from "../api/stored";
import { formatTime, zone } from "../ui/time";
import { useSize } from "../ui/useSize";
import { levelOf, lineAt, type LogText, patternFor } from "./LogText";

const rowHeight = 19;
/** Browsers cut off taller elements, so past this height one pixel of the scroll bar stands for several of the log. */
const tallest = 15_000_000;
/** A log that is narrower than this, in pixels, leaves the times out. */
const narrowest = 480;

interface Props {
  text: LogText;
  search: string;
  /** The line to show and point out. Without one the view stays at the end, until the reader scrolls away. */
  target?: number;
}

/** Draws the rows of a log that are in view. All rows have one height, so any of millions is found by arithmetic. */
export function LogLines({ text, search, target }: Props): ReactNode {
  const where = useStored(zone);
  const scroller = useRef<HTMLDivElement>(null);
  const ruler = useRef<HTMLSpanElement>(null);
  const { width, height } = useSize(scroller);
  const [scrollTop, setScrollTop] = useState(0);
  const following = useRef(true);

  const digits = Math.max(3, String(text.lines.length).length);
  const characterWidth = (ruler.current?.getBoundingClientRect().width ?? 0) / 10 || 7.5;
  const timed = width >= narrowest;
  const gutterWidth = digits + (timed ? 12 : 2);
  const columns = Math.max(20, Math.floor(width / characterWidth) - gutterWidth - 2);
  const starts = text.rowStarts(columns);
  const rows = starts.at(-1)!;
  const fullHeight = rows * rowHeight + 8;
  const ratio = fullHeight <= tallest ? 1 : (fullHeight - height) / (tallest - height);

  const targetRow =
    target === undefined ? undefined : starts[target]! + Math.floor(Math.max(0, text.lines[target]!.search(patternFor(search))) / columns);
  useLayoutEffect(() => {
    if (targetRow === undefined) return;
    following.current = false;
    scroller.current!.scrollTop = (targetRow * rowHeight - height / 2) / ratio;
  }, [targetRow, height, ratio]);
  useLayoutEffect(() => {
    if (following.current) scroller.current!.scrollTop = tallest;
    setScrollTop(scroller.current!.scrollTop);
  }, [rows, height]);

  const offset = scrollTop * ratio;
  const first = Math.max(0, Math.floor(offset / rowHeight) - 20);
  const shown = Array.from({ length: Math.max(0, Math.min(rows - first, Math.ceil(height / rowHeight) + 40)) }, (_, i) => first + i);
  return (
    <div
      ref={scroller}
      className="log"
      role="log"
      aria-live="off"
      aria-label="Log"
      tabIndex={0}
      onScroll={({ currentTarget: box }) => {
        // Rows may have been added since the view was put at the end, so only a move upwards stops the following.
        if (box.scrollHeight - box.scrollTop - box.clientHeight < rowHeight) following.current = target === undefined;
        else if (box.scrollTop < scrollTop) following.current = false;
        setScrollTop(box.scrollTop);
      }}
    >
      <span ref={ruler} className="ruler" aria-hidden>
        0000000000
      </span>
      <div className="extent" style={{ height: Math.min(tallest, fullHeight) }}>
        <div style={{ top: scrollTop + first * rowHeight - offset + 4 }}>
          {shown.map((row) => {
            const index = lineAt(starts, row);
            const line = text.lines[index]!;
            const from = (row - starts[index]!) * columns;
            const time = Date.parse(text.times[index]!);
            const gutter =
              from > 0 ? "" : `${String(index + 1).padStart(digits)}  ${timed && time ? formatTime(time, where).slice(11) : ""}`;
            return (
              <div
                key={row}
                className={levelOf(line.slice(0, 300))}
                aria-current={index === target || undefined}
                data-gutter={gutter.padEnd(gutterWidth)}
              >
                {marked(line, from, from + columns, search)}
              </div>
            );
          })}
        </div>
      </div>
    </div>
  );
}

/** A stretch of a line with the matches in it marked, including one that begins or ends outside it. */
function marked(line: string, from: number, to: number, search: string): ReactNode {
  if (search === "") return line.slice(from, to);
  const start = Math.max(0, from - search.length + 1);
  const parts: ReactNode[] = [];
  let done = from;
  for (const match of line.slice(start, to + search.length - 1).matchAll(patternFor(search, "gi"))) {
    const [begin, end] = [Math.max(done, start + match.index), Math.min(to, start + match.index + match[0].length)];
    parts.push(line.slice(done, begin), <mark key={begin}>{line.slice(begin, end)}</mark>);
    done = end;
  }
  return [...parts, line.slice(done, to)];
}
