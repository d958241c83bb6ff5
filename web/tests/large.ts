import { bash, type Server, upload } from "./fixtures";

/** Makes a DAG of empty tasks in columns of 40, and runs it as r0, r1 and so on, a day apart. */
export async function manyTasks(server: Server, dag_id: string, tasks: number, runs: number): Promise<void> {
  await upload(server, {
    dag_id,
    tasks: Array.from({ length: tasks }, (_, i) => ({ task_id: `t${i}`, operator: "empty", upstream: i < 40 ? [] : [`t${i - 40}`] })),
  });
  const run = (i: number): Promise<unknown> =>
    server.admin.triggerAndWait(dag_id, { dag_run_id: `r${i}`, logical_date: new Date(i * 86_400_000 + 1e12).toISOString() });
  await Promise.all(Array.from({ length: runs }, (_, i) => run(i)));
}

/** Runs a task that prints 30.5 MiB, and returns the page of its log. A million lines are taller than a browser lets an element be. */
export async function longLog(server: Server): Promise<string> {
  await upload(server, { dag_id: "loud", tasks: [bash("a", "seq -f 'this is line %07.0f of that log' 1000000")] });
  await server.admin.triggerAndWait("loud", { dag_run_id: "r" });
  return "/dags/loud/grid?dag_run_id=r&task_id=a";
}
