import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useMemo, useRef } from "react";
import { highlighted } from "./highlight";

interface Props {
  lines: ReactNode[];
  /** Returns the class of a line. */
  kindOf?: (index: number) => string | undefined;
  numbered?: boolean;
}

function Listing({ lines, kindOf, numbered }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  // The overscan is large so that the browser's own search finds everything in a file of ordinary length.
  const rows = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => 20,
    overscan: 400,
    paddingStart: 8,
    paddingEnd: 8,
  });
  const visible = rows.getVirtualItems();
  return (
    <div className="listing" ref={scroller} tabIndex={0}>
      <div style={{ height: rows.getTotalSize(), paddingTop: visible[0]?.start }}>
        {visible.map(({ index }) => (
          <div key={index} className={kindOf?.(index)} data-line={numbered && index + 1}>
            {lines[index]}
          </div>
        ))}
      </div>
    </div>
  );
}

export function Source({ text, language }: { text: string; language: "python" | "yaml" | "json" }): ReactNode {
  return <Listing numbered lines={useMemo(() => highlighted(text.trimEnd(), language), [text, language])} />;
}

export function Diff({ text }: { text: string }): ReactNode {
  const lines = useMemo(() => text.trimEnd().split(/\r?\n/), [text]);
  const kindOf = (line: string): string | undefined =>
    /^(@@|\+\+\+ |--- )/.test(line) ? "muted" : { "+": "added", "-": "removed" }[line.charAt(0)];
  return <Listing lines={lines} kindOf={(index) => kindOf(lines[index]!)} />;
}
