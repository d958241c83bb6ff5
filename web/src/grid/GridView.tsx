import { ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { useGet } from "../api/queries";
import { RunFilters, useRunFilters } from "../run/RunList";
import { setAddress, useAddress } from "../ui/address";
import { Loaded } from "../ui/feedback";
import { ChoiceFilter, SearchFilter } from "../ui/layout";
import { Legend } from "../ui/State";
import { GridTable } from "./GridTable";
import { rowsOf, toggled } from "./model";

export function GridView({ dagId }: { dagId: string }): ReactNode {
  const { runs = 25, skip = 0, search = "" } = useAddress();
  const [limit, offset] = [Number(runs), Number(skip)];
  const path = { dag_id: dagId };
  const grid = useGet("/dags/{dag_id}/grid", { path, query: { limit, offset, ...useRunFilters() } }, { keep: true });
  const groups = useGet("/dags/{dag_id}/tasks", { path }).data?.task_groups;
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  const tasks = grid.data?.tasks;
  const rows = useMemo(() => rowsOf(tasks ?? [], groups ?? [], folded, search), [tasks, groups, folded, search]);
  const shown = grid.data?.runs.length ?? 0;
  return (
    <>
      <div className="toolbar">
        <SearchFilter name="search" label="Filter tasks" />
        <ChoiceFilter
          name="runs"
          label="Number of runs"
          options={[
            ["", "25 runs"],
            ["50", "50 runs"],
            ["100", "100 runs"],
            ["365", "365 runs"],
          ]}
        />
        <RunFilters />
        <span className="joined">
          <button
            aria-label="Older runs"
            title="Older runs"
            disabled={offset + shown >= (grid.data?.total_entries ?? 0)}
            onClick={() => setAddress({ skip: offset + shown })}
          >
            <ChevronLeft />
          </button>
          <button
            aria-label="Newer runs"
            title="Newer runs"
            disabled={offset === 0}
            onClick={() => setAddress({ skip: Math.max(0, offset - limit) || null })}
          >
            <ChevronRight />
          </button>
        </span>
      </div>
      <Loaded query={grid}>
        {(data) => <GridTable grid={data} rows={rows} folded={folded} onFold={(id) => setFolded(toggled(folded, id))} />}
      </Loaded>
      <Legend />
    </>
  );
}
