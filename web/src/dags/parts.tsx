import { type Schemas, unwrap } from "baram-client";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useMay } from "../api/queries";
import { baram } from "../api/session";
import { ActionButton } from "../ui/actions";
import { pathWith } from "../ui/address";
import { Time } from "../ui/time";

interface Props {
  dag: Schemas["DAG"];
}

export function setPaused(dag_id: string, is_paused: boolean): Promise<unknown> {
  return unwrap(baram.api.PATCH("/dags/{dag_id}", { params: { path: { dag_id } }, body: { is_paused } }));
}

export function PauseSwitch({ dag }: Props): ReactNode {
  return (
    <ActionButton
      needs="patch_dag"
      action={() => setPaused(dag.dag_id!, !dag.is_paused)}
      className="switch"
      role="switch"
      aria-checked={!dag.is_paused}
      aria-label={`${dag.dag_id} is active`}
      title={dag.is_paused ? "Unpause" : "Pause"}
    />
  );
}

export function Tags({ dag }: Props): ReactNode {
  const hasSwitch = useMay()("patch_dag");
  return (
    <>
      {dag.is_paused && !hasSwitch && <span className="tag warning">paused</span>}
      {!dag.is_active && <span className="tag warning">deactivated</span>}
      {dag.has_import_errors && <span className="tag error">import error</span>}
      {dag.tags?.map(({ name }) => (
        <Link key={name} className="tag" href={pathWith("/", { tag: name })}>
          {name}
        </Link>
      ))}
    </>
  );
}

/** The API's own words end in Airflow 2's name for assets. */
export function describeSchedule(dag: Schemas["DAG"]): string | undefined {
  return dag.timetable_description?.replace(/by datasets$/, "by assets");
}

export function scheduleOf(dag: Schemas["DAG"]): ReactNode {
  const schedule = dag.schedule_interval;
  const description = describeSchedule(dag);
  if (!schedule) return <span className="muted">Manual</span>;
  return schedule.value && schedule.value !== "Dataset" ? (
    <code className="nowrap" title={description}>
      {schedule.value}
    </code>
  ) : (
    description
  );
}

export function NextRun({ dag }: Props): ReactNode {
  return dag.is_paused ? <span className="muted">Paused</span> : <Time at={dag.next_dagrun_create_after} />;
}
