import type { Schemas } from "baram-client";
import { ChevronDown, ChevronRight } from "lucide-react";
import { memo, type ReactNode } from "react";
import { useStored } from "../api/stored";
import { formatDuration, formatTime, secondsOf, useNow, zone } from "../ui/time";
import { runTypeName, words } from "../ui/words";
import { mappedCount, type Row, stateOf } from "./model";

// grid.css has the same sizes.
export const cellSize = 24;
export const headerHeight = 108;
/** Cells are drawn in blocks of this many, so that scrolling sideways paints one new block and not every row again. */
export const block = 10;

interface Span {
  grid: Schemas["Grid"];
  runs: Schemas["GridRun"][];
  nameWidth: number;
  /** The columns in view. */
  first: number;
  last: number;
  /** The selected column, and whether the selection is in this row. */
  column: number;
  selected: boolean;
}

function cellProps({ column, selected }: Pick<Span, "column" | "selected">, index: number): object {
  const chosen = selected && index === column;
  return {
    className: index === column ? "cell lit" : "cell",
    id: chosen ? "selected-cell" : undefined,
    "aria-selected": chosen,
    "aria-colindex": index + 2,
  };
}

export const GridHeader = memo(function GridHeader(span: Span): ReactNode {
  const { runs, nameWidth, first, last } = span;
  const where = useStored(zone);
  const now = useNow(runs.some((run) => run.state === "running") && 1000);
  const longest = Math.max(0.001, ...runs.map((run) => secondsOf(run, now)));
  return (
    <div className="grid-head" role="row" aria-rowindex={1}>
      <div className="name" role="columnheader" style={{ width: nameWidth, marginRight: first * cellSize }}>
        {runs.length > 0 && (
          <>
            <small>{formatDuration(longest)}</small>
            <small>Run</small>
          </>
        )}
      </div>
      {runs.slice(first, last + 1).map((run, i) => {
        const seconds = secondsOf(run, now);
        const date = formatTime(run.logical_date, where);
        const name = `${run.dag_run_id}: ${run.state}`;
        return (
          <div
            key={run.dag_run_id}
            {...cellProps(span, first + i)}
            role="columnheader"
            aria-label={name}
            title={`${name}\n${date}, ${runTypeName(run.run_type)}, ${formatDuration(seconds)}${run.has_note ? "\nHas a note" : ""}`}
          >
            {(first + i) % 5 === 0 && <small>{date.slice(5, 16)}</small>}
            <span className="bar" data-state={run.state} style={{ height: 2 + (48 * seconds) / longest }} />
            <i className="mark" data-state={run.state} />
          </div>
        );
      })}
    </div>
  );
});

export const GridRow = memo(function GridRow({
  row,
  index,
  folded,
  ...span
}: Span & { row: Row; index: number; folded: boolean }): ReactNode {
  const { grid, runs, nameWidth, first, last, column, selected } = span;
  const starts = Array.from({ length: (last + 1 - first) / block }, (_, i) => first + i * block);
  return (
    <div
      className={selected ? "grid-row lit" : "grid-row"}
      role="row"
      aria-rowindex={index + 2}
      style={{ top: headerHeight + index * cellSize }}
    >
      <div className="name" role="rowheader" title={row.id} style={{ width: nameWidth, paddingLeft: 20 + row.depth * 16 }}>
        {row.isGroup ? (
          <button aria-expanded={!folded}>
            {folded ? <ChevronRight /> : <ChevronDown />}
            {row.label}
          </button>
        ) : (
          row.label
        )}
      </div>
      {starts.map((start) => (
        <Cells key={start} {...{ grid, runs, nameWidth, column, selected, row, start }} />
      ))}
    </div>
  );
});

const Cells = memo(function Cells({
  grid,
  runs,
  nameWidth,
  row,
  start,
  ...choice
}: Omit<Span, "first" | "last"> & { row: Row; start: number }): ReactNode {
  const shown = runs.slice(start, start + block);
  return (
    <div className="block" role="presentation" style={{ left: nameWidth + start * cellSize, width: shown.length * cellSize }}>
      {shown.map((run, i) => {
        const state = stateOf(grid, run, row.places);
        const tries = Object.hasOwn(run.tries, row.id) ? run.tries[row.id] : undefined;
        const mapped = mappedCount(run, row.id);
        const name = `${row.id}: ${state ? words(state) : "not in this run"}${tries ? `, ${tries} tries` : ""}${mapped ? `, ${mapped} mapped` : ""}`;
        return (
          <div
            key={run.dag_run_id}
            {...cellProps(choice, start + i)}
            role="gridcell"
            title={name}
            data-state={state}
            data-retried={tries && ""}
          />
        );
      })}
    </div>
  );
});
