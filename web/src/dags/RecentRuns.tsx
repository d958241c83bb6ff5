import type { Schemas } from "baram-client";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { dagPath } from "../ui/address";

export function RecentRuns({ runs }: { runs: Schemas["BasicDAGRun"][] }): ReactNode {
  if (runs.length === 0) return <span className="muted">None yet</span>;
  return (
    <span className="marks">
      {runs.toReversed().map(({ dag_id, dag_run_id, state }) => {
        const name = `${state}: ${dag_run_id}`;
        return (
          <Link
            key={dag_run_id}
            href={dagPath(dag_id, { dag_run_id })}
            className="mark"
            data-state={state}
            title={name}
            aria-label={name}
          />
        );
      })}
    </span>
  );
}
