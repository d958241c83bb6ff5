import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { paginate, type Schemas } from "baram-client";
import { baram } from "./session";

async function collect<Row>(rows: AsyncIterable<Row>): Promise<Row[]> {
  const all: Row[] = [];
  for await (const row of rows) all.push(row);
  return all;
}

/** Reads all task instances of a run, however many pages they fill. */
export function useRunInstances(path: { dag_id: string; dag_run_id: string }): UseQueryResult<Schemas["TaskInstance"][]> {
  const route = "/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances";
  return useQuery({
    queryKey: [route, { path }, "all"],
    queryFn: ({ signal }) =>
      collect(
        paginate(
          (query) => baram.api.GET(route, { params: { path, query }, signal }),
          (body) => body.task_instances,
        ),
      ),
  });
}

/** Reads all assets, with their producers and consumers. */
export function useAllAssets(): UseQueryResult<Schemas["Dataset"][]> {
  return useQuery({
    queryKey: ["/datasets", {}, "all"],
    queryFn: ({ signal }) =>
      collect(
        paginate(
          (query) => baram.api.GET("/datasets", { params: { query }, signal }),
          (body) => body.datasets,
        ),
      ),
  });
}
