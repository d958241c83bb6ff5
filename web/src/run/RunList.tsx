import type { Query, Schemas } from "baram-client";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useGet } from "../api/queries";
import { dagPath, useAddress } from "../ui/address";
import { Empty, Loaded } from "../ui/feedback";
import { ChoiceFilter, Page } from "../ui/layout";
import { State } from "../ui/State";
import { Table, usePage } from "../ui/Table";
import { Duration, Time } from "../ui/time";
import { runTypeName } from "../ui/words";

export function useRunFilters(): Pick<Query<"get_dag_runs">, "state" | "run_type"> {
  const { state, run_type } = useAddress();
  return { state: state ? [state] : undefined, run_type: run_type ? [run_type as Schemas["RunType"]] : undefined };
}

export function RunFilters(): ReactNode {
  return (
    <>
      <ChoiceFilter
        name="state"
        label="State of the runs"
        options={[
          ["", "Any state"],
          ["running", "Running"],
          ["queued", "Queued"],
          ["failed", "Failed"],
          ["success", "Success"],
        ]}
      />
      <ChoiceFilter
        name="run_type"
        label="Type of the runs"
        options={[
          ["", "Any type"],
          ["scheduled", "Scheduled"],
          ["manual", "Manual"],
          ["backfill", "Backfill"],
          ["dataset_triggered", "Asset triggered"],
        ]}
      />
    </>
  );
}

export function AllRuns(): ReactNode {
  return (
    <Page title="Runs" about="The runs of every DAG, the newest first.">
      <RunList dagId="~" />
    </Page>
  );
}

export function RunList({ dagId }: { dagId: string }): ReactNode {
  const query = { ...usePage(), ...useRunFilters(), order_by: dagId === "~" ? "-id" : "-execution_date" };
  const runs = useGet("/dags/{dag_id}/dagRuns", { path: { dag_id: dagId }, query }, { keep: true });
  return (
    <>
      <div className="row">
        <RunFilters />
      </div>
      <Loaded query={runs}>
        {(page) => (
          <Table
            rows={page.dag_runs}
            total={page.total_entries}
            id={(run) => `${run.dag_id} ${run.dag_run_id}`}
            empty={<Empty title="No runs to show" />}
            columns={{
              State: (run) => <State state={run.state} />,
              ...(dagId === "~" && {
                DAG: (run: Schemas["DAGRun"]) => (
                  <Link className="strong" href={dagPath(run.dag_id!)}>
                    {run.dag_id}
                  </Link>
                ),
              }),
              Run: (run) => (
                <>
                  <Link href={dagPath(run.dag_id!, run)}>{run.dag_run_id}</Link>
                  {run.note && <small className="clip">{run.note}</small>}
                </>
              ),
              Type: (run) => runTypeName(run.run_type!),
              Due: (run) => <Time at={run.run_after} />,
              "Logical date": (run) => <Time at={run.has_logical_date ? run.logical_date : null} />,
              Started: (run) => <Time at={run.start_date} />,
              Duration: (run) => <Duration of={run} />,
            }}
          />
        )}
      </Loaded>
    </>
  );
}
