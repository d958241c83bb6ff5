import type { Schemas } from "baram-client";
import type { ReactNode } from "react";
import { useGet } from "../api/queries";
import { Durations } from "../charts/Durations";
import { Gantt } from "../charts/Gantt";
import { NextRun, PauseSwitch, scheduleOf, Tags } from "../dags/parts";
import { TaskGraph } from "../graph/TaskGraph";
import { GridView } from "../grid/GridView";
import { RunList } from "../run/RunList";
import { BackfillButton } from "../trigger/BackfillButton";
import { TriggerButton } from "../trigger/TriggerButton";
import { dagPath, useAddress } from "../ui/address";
import { Empty, Loaded } from "../ui/feedback";
import { Tabs } from "../ui/layout";
import { Backfills } from "./Backfills";
import { Code } from "./Code";
import { DagDetails } from "./DagDetails";
import { WithPanel } from "./WithPanel";

type Dag = Schemas["DAGDetail"];

const views: Record<string, { label: string; show: (dagId: string, dag: Dag) => ReactNode }> = {
  grid: {
    label: "Grid",
    show: (id) => (
      <WithPanel dagId={id} showsRun>
        <GridView dagId={id} />
      </WithPanel>
    ),
  },
  graph: {
    label: "Graph",
    show: (id) => (
      <WithPanel dagId={id}>
        <TaskGraph dagId={id} />
      </WithPanel>
    ),
  },
  gantt: {
    label: "Gantt",
    show: (id) => (
      <WithPanel dagId={id}>
        <Gantt dagId={id} />
      </WithPanel>
    ),
  },
  durations: { label: "Durations", show: (id) => <Durations dagId={id} /> },
  runs: {
    label: "Runs",
    show: (id) => (
      <div className="page stack">
        <RunList dagId={id} />
      </div>
    ),
  },
  backfills: { label: "Backfills", show: (id) => <Backfills dagId={id} /> },
  code: { label: "Code", show: (_, dag) => <Code dag={dag} /> },
  details: { label: "Details", show: (_, dag) => <DagDetails dag={dag} /> },
};

const tabs = Object.fromEntries(Object.entries(views).map(([view, { label }]) => [view, label]));

export function DagPage({ dagId, view }: { dagId: string; view: string }): ReactNode {
  const details = useGet("/dags/{dag_id}/details", { path: { dag_id: dagId } });
  const { dag_run_id } = useAddress();
  return (
    <Loaded query={details}>
      {(dag) => (
        <div className="dag">
          <title>{`${dagId} · Baram`}</title>
          <header>
            <div className="row">
              <PauseSwitch dag={dag} />
              <h1>{dag.dag_display_name}</h1>
              <Tags dag={dag} />
              <span className="grow" />
              {dag.schedule_interval && (
                <span className="summary">
                  <span className="muted">Schedule</span> {scheduleOf(dag)}
                </span>
              )}
              {dag.next_dagrun_create_after && (
                <span className="summary">
                  <span className="muted">Next run</span> <NextRun dag={dag} />
                </span>
              )}
              <BackfillButton dag={dag} />
              <TriggerButton dag={dag} />
            </div>
            <Tabs label="Views of the DAG" tabs={tabs} current={view} href={(tab) => dagPath(dagId, { dag_run_id }, tab)} />
          </header>
          <div className="view">{Object.hasOwn(views, view) ? views[view]!.show(dagId, dag) : <Empty title="There is no such view" />}</div>
        </div>
      )}
    </Loaded>
  );
}
