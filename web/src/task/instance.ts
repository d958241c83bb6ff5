import type { UseQueryResult } from "@tanstack/react-query";
import type { Schemas } from "baram-client";
import { useGet } from "../api/queries";

export interface TaskPath {
  dag_id: string;
  dag_run_id: string;
  task_id: string;
}

export type Instance = Schemas["TaskInstance"];

export const instanceRoute = "/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}";

/** The path of an instance. The routes for mapped instances also take -1, for a task that is not mapped. */
export function pathOf({ dag_id, dag_run_id, task_id, map_index }: Instance): TaskPath & { map_index: number } {
  return { dag_id, dag_run_id, task_id, map_index };
}

export function useTries(task: Instance): UseQueryResult<Schemas["TaskInstanceTryCollection"]> {
  return useGet(`${instanceRoute}/{map_index}/tries`, { path: pathOf(task), query: { limit: 1000 } });
}
