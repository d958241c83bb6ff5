import type { Schemas } from "baram-client";

type Grid = Schemas["Grid"];

/** A task, or a group of tasks. */
export interface Row {
  id: string;
  label: string;
  depth: number;
  isGroup: boolean;
  /** The places, among the grid's tasks, of the tasks that the row stands for. */
  places: number[];
}

/** The states from the one that most needs attention to the one that least does. */
const urgency = [
  "failed",
  "upstream_failed",
  "running",
  "up_for_retry",
  "up_for_reschedule",
  "deferred",
  "queued",
  "scheduled",
  "restarting",
  "none",
  "success",
  "skipped",
  "removed",
];

/** The state that stands for some tasks of a run, or nothing if the run has none of them. */
export function stateOf(grid: Grid, run: Schemas["GridRun"], places: number[]): string | undefined {
  if (places.length === 1) return grid.legend[run.task_states[places[0]!]!];
  const letters = new Set<string>();
  for (const place of places) letters.add(run.task_states[place]!);
  const states = [...letters].map((letter) => grid.legend[letter]);
  return urgency.find((state) => states.includes(state));
}

/** Returns a function that lists the groups around a task, given its own, from the outermost inwards. */
export function ancestry(groups: Schemas["TaskGroup"][]): (groupId?: string | null) => Schemas["TaskGroup"][] {
  const byId = new Map(groups.map((group) => [group.group_id, group]));
  return function around(groupId): Schemas["TaskGroup"][] {
    const group = groupId ? byId.get(groupId) : undefined;
    return group ? [...around(group.parent_id), group] : [];
  };
}

/** The id of a task without the prefix that its group gives it. */
export function shortId(taskId: string, groupId?: string | null): string {
  return groupId && taskId.startsWith(`${groupId}.`) ? taskId.slice(groupId.length + 1) : taskId;
}

/** Lists the rows to show. A group stands where its first task would, with its members under it unless it is folded. */
export function rowsOf(tasks: Grid["tasks"], groups: Schemas["TaskGroup"][], folded: ReadonlySet<string>, search: string): Row[] {
  const around = ancestry(groups);
  const top: Row[] = [];
  const opened = new Map<string, { row: Row; members: Row[] }>();
  const wanted = search.toLowerCase();
  tasks.forEach(({ task_id, group_id }, place) => {
    if (!task_id.toLowerCase().includes(wanted)) return;
    let siblings = top;
    const path = around(group_id);
    path.forEach(({ group_id: id, label }, depth) => {
      if (!opened.has(id)) {
        const row = { id, label, depth, isGroup: true, places: [] };
        opened.set(id, { row, members: [] });
        siblings.push(row);
      }
      const group = opened.get(id)!;
      group.row.places.push(place);
      siblings = group.members;
    });
    siblings.push({ id: task_id, label: shortId(task_id, group_id), depth: path.length, isGroup: false, places: [place] });
  });
  const unfold = (row: Row): Row[] => (row.isGroup && !folded.has(row.id) ? [row, ...opened.get(row.id)!.members.flatMap(unfold)] : [row]);
  return top.flatMap(unfold);
}

export function toggled(set: ReadonlySet<string>, id: string): Set<string> {
  const next = new Set(set);
  if (!next.delete(id)) next.add(id);
  return next;
}

/** How many instances a mapped task has in a run. */
export function mappedCount(run: Schemas["GridRun"], taskId: string): number | undefined {
  return Object.hasOwn(run.mapped, taskId) ? Object.values(run.mapped[taskId]!).reduce((sum, n) => sum + n, 0) : undefined;
}
