import { RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { useGet, useMay } from "../api/queries";
import { ActionButton } from "../ui/actions";
import { Notice } from "../ui/feedback";
import { type Instance, instanceRoute, pathOf } from "./instance";
import { clearAndFollow, clearing } from "./TaskActions";
import { clearTasks, useDryRun } from "./touching";

/** Says why a task failed, or why it is not running. */
export function Verdict({ task }: { task: Instance }): ReactNode {
  const mayClear = useMay()("post_clear_task_instances");
  switch (task.state) {
    case "failed":
      return mayClear ? (
        <Rerun task={task} />
      ) : (
        <Notice kind="error">
          <Cause task={task} />
        </Notice>
      );
    case "upstream_failed":
      return <Notice kind="warning">This task did not run, because one upstream of it failed.</Notice>;
    case "success":
    case "running":
    case "skipped":
    case "removed":
      return null;
    default:
      return <Waiting task={task} />;
  }
}

function Cause({ task }: { task: Instance }): ReactNode {
  return <div className="cause">{task.error ?? "The task failed."}</div>;
}

const inWords = new Intl.ListFormat("en-GB");

const firstFew = (ids: string[]): string[] => (ids.length > 5 ? [...ids.slice(0, 4), `${ids.length - 4} more`] : ids);

function Rerun({ task }: { task: Instance }): ReactNode {
  const body = { ...clearing({ path: task, mapIndex: task.map_index }), include_downstream: true, try_number: task.try_number };
  const touched = useDryRun(pathOf(task), body, clearTasks).data;
  const idsOf = (action: string): string[] => [...new Set(touched?.filter((one) => one.action === action).map((one) => one.task_id))];
  const others = idsOf("clear").filter((id) => id !== task.task_id);
  const added = idsOf("add");
  const removed = idsOf("remove");
  const button = (
    <ActionButton
      className="primary"
      needs="post_clear_task_instances"
      disabled={!touched}
      action={() => clearAndFollow(task.dag_id, body)}
    >
      <RotateCcw />
      Rerun
    </ActionButton>
  );
  return (
    <Notice kind="error" action={button}>
      <Cause task={task} />
      <small>
        Rerun clears {touched ? inWords.format(["this task", ...firstFew(others)]) : "…"}.
        {added.length > 0 && ` The latest version also runs ${inWords.format(firstFew(added))}.`}
        {removed.length > 0 && ` The latest version removes ${inWords.format(firstFew(removed))}.`}
      </small>
    </Notice>
  );
}

function Waiting({ task }: { task: Instance }): ReactNode {
  // A limit can be held by the tasks of other DAGs, whose events do not count here.
  const reasons = useGet(`${instanceRoute}/{map_index}/dependencies`, { path: pathOf(task) }, { poll: true }).data?.dependencies;
  if (!reasons?.length) return null;
  return (
    <Notice kind="info">
      {reasons.map(({ name, reason }, i) => (
        <div key={i}>
          <b>{name}.</b> {reason}
        </div>
      ))}
    </Notice>
  );
}
