import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { type Schemas, unwrap } from "baram-client";
import type { ReactNode } from "react";
import { baram } from "../api/session";
import { Loaded } from "../ui/feedback";
import { count, instanceName } from "../ui/words";

export type References = Schemas["TaskInstanceReference"][];

export async function clearTasks(dag_id: string, body: Schemas["ClearTaskInstances"], dry_run: boolean): Promise<References> {
  const request = { params: { path: { dag_id } }, body: { only_failed: false, reset_dag_runs: true, ...body, dry_run } };
  return (await unwrap(baram.api.POST("/dags/{dag_id}/clearTaskInstances", request))).task_instances;
}

/** Asks what a change would touch, with the very request that makes it. */
export function useDryRun<Body>(
  path: { dag_id: string },
  body: Body,
  send: (dagId: string, body: Body, dryRun: boolean) => Promise<References>,
): UseQueryResult<References> {
  return useQuery({ queryKey: ["dry run of /taskInstances", { path }, body], queryFn: () => send(path.dag_id, body, true), gcTime: 0 });
}

const mostListed = 500;

const actions = { clear: "runs again", mark: "is marked", add: "is new, and runs", remove: "is removed" };

/** Lists what a dry run foretells. `outcome` describes the instances that get `action`, and each other one says its own. */
export function Touched({
  query,
  dagId,
  action,
  outcome,
}: {
  query: UseQueryResult<References>;
  /** The DAG that a clear starts in. An instance of any other is listed with its DAG. */
  dagId?: string;
  action: keyof typeof actions;
  outcome: string;
}): ReactNode {
  const isOther = (task: References[number]): boolean => task.action !== action;
  return (
    <div className="preview">
      <Loaded query={query}>
        {(tasks) => (
          <>
            <b>
              {count(tasks.filter((task) => !isOther(task)).length, "task instance")} {outcome}
              {tasks.some(isOther) && `, and ${count(tasks.filter(isOther).length, "other")} will change`}
            </b>
            <ul tabIndex={0}>
              {tasks.slice(0, mostListed).map((task, i) => (
                <li key={i}>
                  <span>
                    {dagId && task.dag_id !== dagId && `${task.dag_id}: `}
                    {instanceName(task)}
                    {task.action && isOther(task) && ` ${actions[task.action]}`}
                  </span>
                  <span className="muted clip">{task.dag_run_id}</span>
                </li>
              ))}
              {tasks.length > mostListed && <li className="muted">and {(tasks.length - mostListed).toLocaleString("en")} more</li>}
            </ul>
          </>
        )}
      </Loaded>
    </div>
  );
}
