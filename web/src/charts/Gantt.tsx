import { useVirtualizer } from "@tanstack/react-virtual";
import type { Schemas } from "baram-client";
import { type ReactNode, useMemo, useRef } from "react";
import { Link } from "wouter";
import { useRunInstances } from "../api/everything";
import { useChosenRun } from "../dag/RunPicker";
import { hereWith, selecting, useAddress } from "../ui/address";
import { Empty, Loaded } from "../ui/feedback";
import { StateMark } from "../ui/State";
import { formatDuration, secondsOf, Time, useNow } from "../ui/time";
import { instanceName } from "../ui/words";
import { ticksUpTo } from "./ticks";

type Instance = Schemas["TaskInstance"];

export function Gantt({ dagId }: { dagId: string }): ReactNode {
  const { run, settled, picker } = useChosenRun(dagId);
  if (!run) return settled && <Empty title="No runs yet">The chart shows when each task of a run waited and ran.</Empty>;
  return (
    <>
      <div className="toolbar">
        {picker}
        <span className="grow" />
        <small>The latest try of each task. Grey is time in the queue.</small>
      </div>
      <RunChart path={{ dag_id: dagId, dag_run_id: run.dag_run_id! }} />
    </>
  );
}

function RunChart({ path }: { path: { dag_id: string; dag_run_id: string } }): ReactNode {
  return <Loaded query={useRunInstances(path)}>{(instances) => <Bars instances={instances} />}</Loaded>;
}

const began = (task: Instance): number => Date.parse(task.queued_when ?? task.start_date ?? "") || Infinity;

function Bars({ instances }: { instances: Instance[] }): ReactNode {
  const { task_id, map_index = -1 } = useAddress();
  const now = useNow(instances.some((task) => task.start_date && !task.end_date) && 1000);
  const tasks = useMemo(() => instances.toSorted((a, b) => began(a) - began(b) || 0), [instances]);
  const origin = tasks[0] ? began(tasks[0]) : Infinity;
  const ticks = useMemo(
    () =>
      ticksUpTo(
        tasks.reduce(
          (most, task) => (task.start_date ? Math.max(most, (Date.parse(task.start_date) - origin) / 1000 + secondsOf(task, now)) : most),
          0,
        ),
      ),
    [tasks, origin, now],
  );
  const share = (seconds: number): string => `${(100 * seconds) / ticks.at(-1)!}%`;
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: tasks.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => 30,
    paddingStart: 32,
    overscan: 5,
  });
  return (
    <div className="gantt" ref={scroller}>
      <div style={{ height: rows.getTotalSize() }}>
        <div className="gantt-row axis">
          <span>
            {origin < Infinity && (
              <>
                From <Time at={new Date(origin).toISOString()} />
              </>
            )}
          </span>
          <span className="track">
            {ticks.map((tick) => (
              <small key={tick} style={{ left: share(tick) }}>
                {tick ? formatDuration(tick) : "0"}
              </small>
            ))}
          </span>
        </div>
        {rows.getVirtualItems().map(({ index, start }) => {
          const task = tasks[index]!;
          const started = (Date.parse(task.start_date ?? "") - origin) / 1000;
          const ran = task.try_number > 0 && task.start_date;
          const queued = (began(task) - origin) / 1000;
          return (
            <Link
              key={index}
              className="gantt-row"
              style={{ top: start }}
              href={hereWith(selecting({ ...task, try_number: null }))}
              aria-current={task.task_id === task_id && task.map_index === Number(map_index)}
            >
              <span className="state">
                <StateMark state={task.state} />
                <span className="clip">{instanceName(task)}</span>
              </span>
              <span className="track ruled" style={{ backgroundSize: `${share(ticks[1]!)} 100%` }}>
                {ran && <span className="bar waiting" style={{ left: share(queued), width: share(started - queued) }} />}
                {ran && (
                  <span className="bar" data-state={task.state} style={{ left: share(started), width: share(secondsOf(task, now)) }}>
                    <small>{formatDuration(secondsOf(task, now))}</small>
                  </span>
                )}
              </span>
            </Link>
          );
        })}
      </div>
    </div>
  );
}
