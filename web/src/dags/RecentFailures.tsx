import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { useGet } from "../api/queries";
import { dagPath } from "../ui/address";
import { StateMark } from "../ui/State";
import { Ago } from "../ui/time";
import { count, instanceName } from "../ui/words";

/** The tasks that failed in the last day and have not been cleared, each a link to its log. */
export function RecentFailures(): ReactNode {
  const [end_date_gte] = useState(() => new Date(Date.now() - 86_400_000).toISOString());
  const { data } = useGet(
    "/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances",
    { path: { dag_id: "~", dag_run_id: "~" }, query: { state: ["failed"], end_date_gte, order_by: "-end_date", limit: 4 } },
    { staleOn: (event) => event.type !== "task_instance" || event.state === "failed" || event.state === null },
  );
  if (!data?.total_entries) return null;
  return (
    <section className="card failures" aria-label="Recent failures">
      <h3>
        {count(data.total_entries, "task")} failed in the last 24 hours<Link href="/runs?state=failed">All failed runs</Link>
      </h3>
      {data.task_instances.map((task) => (
        <Link key={`${task.dag_id} ${task.dag_run_id} ${instanceName(task)}`} href={dagPath(task.dag_id, task)}>
          <StateMark state="failed" />
          <b className="clip">
            {task.dag_id} › {instanceName(task)}
          </b>
          <span className="clip muted grow">{task.error}</span>
          <span className="muted">
            <Ago at={task.end_date} />
          </span>
        </Link>
      ))}
    </section>
  );
}
