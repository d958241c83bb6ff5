import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useMemo, useRef } from "react";

interface Props {
  text: string;
  /** Returns the class of a line. */
  kindOf: (line: string) => string | undefined;
  numbered?: boolean;
}

function Listing({ text, kindOf, numbered }: Props): ReactNode {
  const lines = useMemo(() => text.trimEnd().split(/\r?\n/), [text]);
  const scroller = useRef<HTMLDivElement>(null);
  // The overscan is large so that the browser's own search finds everything in a file of ordinary length.
  const rows = useVirtualizer({ count: lines.length, getScrollElement: () => scroller.current, estimateSize: () => 20, overscan: 400, paddingStart: 8, paddingEnd: 8 });
  const visible = rows.getVirtualItems();
  return (
    <div className="listing" ref={scroller} tabIndex={0}>
      <div style={{ height: rows.getTotalSize(), paddingTop: visible[0]?.start }}>
        {visible.map(({ index }) => <div key={index} className={kindOf(lines[index]!)} data-line={numbered && index + 1}>{lines[index]}</div>)}
      </div>
    </div>
  );
}

export function Source({ text }: { text: string }): ReactNode {
  return <Listing text={text} numbered kindOf={(line) => (/^\s*#/.test(line) ? "muted" : undefined)} />;
}

export function Diff({ text }: { text: string }): ReactNode {
  return <Listing text={text} kindOf={(line) => (/^(@@|\+\+\+ |--- )/.test(line) ? "muted" : line[0] === "+" ? "added" : line[0] === "-" ? "removed" : undefined)} />;
}
