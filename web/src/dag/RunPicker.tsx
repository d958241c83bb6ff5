import type { Schemas } from "baram-client";
import type { ReactNode } from "react";
import { useGet } from "../api/queries";
import { selecting, setAddress, useAddress } from "../ui/address";
import { State } from "../ui/State";

type Run = Schemas["DAGRun"];

/** The run that the address names, or else the latest, and a menu to choose another. */
export function useChosenRun(dag_id: string): { run?: Run; settled: boolean; picker: ReactNode } {
  const { dag_run_id } = useAddress();
  const fields = ["dag_run_id", "state", "logical_date", "dag_version"];
  const recent = useGet("/dags/{dag_id}/dagRuns", { path: { dag_id }, query: { order_by: "-execution_date", limit: 50, fields } });
  const runs = recent.data?.dag_runs ?? [];
  const listed = dag_run_id ? runs.find((run) => run.dag_run_id === dag_run_id) : runs[0];
  const older = useGet(
    "/dags/{dag_id}/dagRuns/{dag_run_id}",
    { path: { dag_id, dag_run_id: dag_run_id ?? "" } },
    { enabled: Boolean(dag_run_id && recent.data && !listed) },
  );
  const run = listed ?? older.data;
  const picker = run && (
    <>
      <select aria-label="Run" value={run.dag_run_id} onChange={(event) => setAddress(selecting({ dag_run_id: event.target.value }))}>
        {(listed ? runs : [...runs, run]).map(({ dag_run_id }) => (
          <option key={dag_run_id} value={dag_run_id}>
            {dag_run_id}
          </option>
        ))}
      </select>
      <State state={run.state} />
    </>
  );
  return { run, settled: !recent.isLoading && !older.isLoading, picker };
}
