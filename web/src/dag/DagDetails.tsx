import { type Schemas, unwrap } from "baram-client";
import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { useGet } from "../api/queries";
import { baram } from "../api/session";
import { describeSchedule, NextRun } from "../dags/parts";
import { paramsOf } from "../trigger/params";
import { DeleteButton } from "../ui/actions";
import { Notice } from "../ui/feedback";
import { Facts, Value } from "../ui/layout";
import { Markdown } from "../ui/Markdown";
import { formatDuration, Time } from "../ui/time";

export function DagDetails({ dag }: { dag: Schemas["DAGDetail"] }): ReactNode {
  const path = { dag_id: dag.dag_id! };
  const warnings = useGet("/dagWarnings", { query: path }).data?.dag_warnings;
  const [, navigate] = useLocation();
  const params = paramsOf(dag);
  const timeout = dag.dag_run_timeout;
  const remove = async (): Promise<void> => {
    await unwrap(baram.api.DELETE("/dags/{dag_id}", { params: { path } }));
    navigate("/");
  };
  return (
    <div className="page stack">
      {warnings?.map(({ message }, i) => (
        <Notice key={i} kind="warning">
          {message}
        </Notice>
      ))}
      <div className="columns">
        <section className="card padded stack">
          <div className="row">
            <h3 className="grow">Settings</h3>
            <DeleteButton what={path.dag_id} needs="delete_dag" action={remove}>
              The DAG goes, with all its runs and logs.
            </DeleteButton>
          </div>
          <Facts
            of={{
              "DAG id": dag.dag_id,
              Description: dag.description,
              Owners: dag.owners?.join(", "),
              Schedule: describeSchedule(dag) ?? null,
              Assets: dag.dataset_expression ? <Value of={dag.dataset_expression} /> : undefined,
              "Time zone": dag.timezone,
              "Next run": <NextRun dag={dag} />,
              "Start date": <Time at={dag.start_date} />,
              "End date": <Time at={dag.end_date} />,
              "Catch up": dag.catchup ? "Yes" : dag.fill_gaps ? "After its first run" : "No",
              "Most active runs": dag.max_active_runs,
              "Most active tasks": dag.max_active_tasks,
              "Run timeout": timeout ? formatDuration(timeout.days * 86_400 + timeout.seconds) : null,
              File: `${dag.fileloc}, in the bundle ${dag.bundle}`,
              Version: dag.version,
              "Written for": dag.airflow ? `Airflow ${dag.airflow}` : undefined,
              Params: params.length > 0 ? <Value of={Object.fromEntries(params.map(({ name, value }) => [name, value]))} /> : null,
            }}
          />
        </section>
        {dag.doc_md && (
          <section className="card padded" aria-label="Documentation">
            <Markdown text={dag.doc_md} />
          </section>
        )}
      </div>
    </div>
  );
}
