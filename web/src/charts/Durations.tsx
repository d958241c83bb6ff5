import { useQuery } from "@tanstack/react-query";
import { unwrap } from "baram-client";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useGet } from "../api/queries";
import { baram } from "../api/session";
import { useStored } from "../api/stored";
import { dagPath, useAddress } from "../ui/address";
import { Empty, Loaded } from "../ui/feedback";
import { ChoiceFilter } from "../ui/layout";
import { formatDuration, formatTime, secondsOf, type Span, zone } from "../ui/time";
import { count } from "../ui/words";
import { ticksUpTo } from "./ticks";

interface Point extends Span {
  date: string;
  state?: string | null;
  href: string;
}

const shown = 60;

export function Durations({ dagId }: { dagId: string }): ReactNode {
  const { task } = useAddress();
  const tasks = useGet("/dags/{dag_id}/tasks", { path: { dag_id: dagId } }).data?.tasks ?? [];
  return (
    <div className="page stack">
      <div className="row">
        <ChoiceFilter
          name="task"
          label="Duration of"
          options={[["", "Whole runs"], ...tasks.map(({ task_id }): [string, string] => [task_id, task_id])]}
        />
      </div>
      <div className="card">{task ? <OfTask dagId={dagId} taskId={task} /> : <OfRuns dagId={dagId} />}</div>
    </div>
  );
}

function OfRuns({ dagId }: { dagId: string }): ReactNode {
  const query = { order_by: "-execution_date", limit: shown, fields: ["dag_run_id", "state", "logical_date", "start_date", "end_date"] };
  return (
    <Loaded query={useGet("/dags/{dag_id}/dagRuns", { path: { dag_id: dagId }, query })}>
      {({ dag_runs }) => (
        <Chart noun="run" points={dag_runs.map((run) => ({ ...run, date: run.logical_date!, href: dagPath(dagId, run) }))} />
      )}
    </Loaded>
  );
}

function OfTask({ dagId, taskId }: { dagId: string; taskId: string }): ReactNode {
  const body = { dag_ids: [dagId], task_ids: [taskId], order_by: "-execution_date", page_limit: shown };
  const instances = useQuery({
    queryKey: ["/dags/~/dagRuns/~/taskInstances/list", { query: { dag_id: dagId } }, taskId],
    queryFn: () => unwrap(baram.api.POST("/dags/~/dagRuns/~/taskInstances/list", { body })),
  });
  return (
    <Loaded query={instances}>
      {({ task_instances }) => (
        <Chart
          noun="task instance"
          points={task_instances.map((task) => ({ ...task, date: task.execution_date, href: dagPath(dagId, task) }))}
        />
      )}
    </Loaded>
  );
}

function Chart({ noun, points }: { noun: string; points: Point[] }): ReactNode {
  const where = useStored(zone);
  const bars = points
    .filter((point) => point.start_date && point.end_date)
    .map((point) => ({ ...point, seconds: secondsOf(point, 0) }))
    .reverse();
  if (bars.length === 0) return <Empty title={`No ${noun} has finished yet`} />;
  const sorted = bars.map((bar) => bar.seconds).sort((a, b) => a - b);
  const median = (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
  const ticks = ticksUpTo(sorted.at(-1)!);
  const share = (seconds: number): string => `${(100 * seconds) / ticks.at(-1)!}%`;
  return (
    <figure className="durations">
      <figcaption>
        <b>The last {count(bars.length, noun)}</b>
        <span className="muted">
          Median {formatDuration(median)} (dashed) · longest {formatDuration(sorted.at(-1)!)}
        </span>
      </figcaption>
      <div className="plot">
        {ticks.map((tick) => (
          <span key={tick} className="rule" style={{ bottom: share(tick) }}>
            <small>{tick ? formatDuration(tick) : "0"}</small>
          </span>
        ))}
        {bars.map(({ href, date, state, seconds }, i) => {
          const name = `${formatTime(date, where)}: ${state}, ${formatDuration(seconds)}`;
          return (
            <Link key={href} href={href} title={name} aria-label={name}>
              <span className="bar" data-state={state} style={{ height: share(seconds) }} />
              <i className="mark" data-state={state} />
              {i % Math.max(3, Math.ceil(bars.length / 8)) === 0 && <small>{formatTime(date, where).slice(5, 16)}</small>}
            </Link>
          );
        })}
        <span className="rule median" style={{ bottom: share(median) }} />
      </div>
    </figure>
  );
}
