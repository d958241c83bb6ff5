import type { Schemas } from "baram-client";

/**
 * Returns the grid as it is after some events, which spares the server a large query for each task that ends.
 * Returns nothing if they do not tell enough, as when a run starts or a mapped task's counts change.
 */
export function applyEvents(grid: Schemas["Grid"], events: Schemas["Event"][]): Schemas["Grid"] | undefined {
  const rows = new Map(grid.tasks.map((task, row) => [task.task_id, row]));
  const letters = new Map(Object.entries(grid.legend).map(([letter, state]) => [state, letter]));
  const runs = new Map(grid.runs.map((run) => [run.dag_run_id, run]));
  for (const { type, dag_run_id = "", task_id = "", map_index, try_number = 0, state } of events) {
    if (type !== "task_instance") return;
    const run = runs.get(dag_run_id);
    if (!run) continue;
    const row = rows.get(task_id);
    const letter = letters.get(state ?? "none");
    if (row === undefined || !letter || map_index !== -1 || Object.hasOwn(run.mapped, task_id)) return;
    const task_states = run.task_states.slice(0, row) + letter + run.task_states.slice(row + 1);
    runs.set(dag_run_id, { ...run, task_states, tries: try_number > 1 ? { ...run.tries, [task_id]: try_number } : run.tries });
  }
  return { ...grid, runs: [...runs.values()] };
}
