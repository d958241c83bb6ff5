import { useVirtualizer } from "@tanstack/react-virtual";
import type { Schemas } from "baram-client";
import { type KeyboardEvent, type MouseEvent, type ReactNode, useEffect, useMemo, useRef } from "react";
import { selecting, setAddress, useAddress } from "../ui/address";
import { Empty } from "../ui/feedback";
import { useSize } from "../ui/useSize";
import { block, cellSize, GridHeader, GridRow, headerHeight } from "./GridRows";
import type { Row } from "./model";

interface Props {
  grid: Schemas["Grid"];
  rows: Row[];
  folded: ReadonlySet<string>;
  onFold: (groupId: string) => void;
}

const moves: Partial<Record<string, [rows: number, columns: number]>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-20, 0],
  PageDown: [20, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

const clamp = (n: number, least: number, most: number): number => Math.min(most, Math.max(least, n));

/** Runs by tasks, the latest run on the right. Only the cells in view exist, and the arrow keys move the selection. */
export function GridTable({ grid, rows, folded, onFold }: Props): ReactNode {
  const { dag_run_id, task_id } = useAddress();
  const scroller = useRef<HTMLDivElement>(null);
  const runs = useMemo(() => grid.runs.toReversed(), [grid.runs]);
  const nameWidth = useMemo(
    () =>
      clamp(
        rows.reduce((most, row) => Math.max(most, row.label.length * 7 + row.depth * 16 + 56), 0),
        150,
        280,
      ),
    [rows],
  );
  const common = { getScrollElement: () => scroller.current, estimateSize: () => cellSize, overscan: 3 };
  const down = useVirtualizer({ ...common, count: rows.length, paddingStart: headerHeight, scrollPaddingStart: headerHeight });
  const across = useVirtualizer({
    ...common,
    overscan: 0,
    count: runs.length,
    horizontal: true,
    paddingStart: nameWidth,
    scrollPaddingStart: nameWidth,
    paddingEnd: 16,
    scrollPaddingEnd: 16,
  });
  const column = runs.findIndex((run) => run.dag_run_id === dag_run_id);
  const row = rows.findIndex(({ id, isGroup }) => !isGroup && id === task_id);

  const { width } = useSize(scroller);
  useEffect(() => across.scrollToIndex(column < 0 ? runs.length - 1 : column), [across, column, runs.length, width]);
  useEffect(() => void (row >= 0 && down.scrollToIndex(row)), [down, row]);

  const select = (row: number, column: number, replace: boolean): void =>
    setAddress(selecting({ dag_run_id: runs[column]?.dag_run_id, task_id: rows[row]?.id }), replace);
  const onClick = ({ target }: MouseEvent): void => {
    const indexOf = (attribute: string): number => Number((target as Element).closest(`[${attribute}]`)?.getAttribute(attribute) ?? 0) - 2;
    const [row, column] = [indexOf("aria-rowindex"), indexOf("aria-colindex")];
    if (rows[row]?.isGroup) onFold(rows[row].id);
    else if (column >= 0) select(row, column, false);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const move = moves[event.key];
    if (!move || event.altKey || event.metaKey || runs.length === 0) return;
    event.preventDefault();
    if (column < 0) return select(-1, runs.length - 1, true);
    let next = clamp(row + move[0], -1, rows.length - 1);
    while (rows[next]?.isGroup) next += Math.sign(move[0]) || 1;
    select(next < rows.length ? next : row, clamp(column + move[1], 0, runs.length - 1), true);
  };

  const columns = across.getVirtualItems();
  const first = Math.floor((columns[0]?.index ?? 0) / block) * block;
  const last = Math.ceil(((columns.at(-1)?.index ?? -1) + 1) / block) * block - 1;
  const span = { grid, runs, nameWidth, first, last, column };
  return (
    <div
      ref={scroller}
      className="grid"
      role="grid"
      aria-label="Runs by tasks"
      aria-rowcount={rows.length + 1}
      aria-colcount={runs.length + 1}
      aria-activedescendant={column < 0 ? undefined : "selected-cell"}
      tabIndex={0}
      onClick={onClick}
      onKeyDown={onKeyDown}
    >
      <div role="presentation" style={{ height: down.getTotalSize(), width: across.getTotalSize() }}>
        <GridHeader {...span} selected={row < 0} />
        {down.getVirtualItems().map(({ index }) => (
          <GridRow key={index} {...span} row={rows[index]!} index={index} selected={index === row} folded={folded.has(rows[index]!.id)} />
        ))}
      </div>
      {runs.length === 0 && (
        <div className="over" style={{ left: nameWidth }}>
          <Empty title="No runs to show">A run appears here as a column, as soon as it is created.</Empty>
        </div>
      )}
    </div>
  );
}
