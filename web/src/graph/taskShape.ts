import type { Schemas } from "baram-client";
import { ancestry, shortId } from "../grid/model";
import type { Shape } from "./layout";

type Task = Schemas["Task"];

/** What a box of the graph stands for: a task, or a group with all the tasks in it. */
export interface Part {
  label: string;
  tasks: Task[];
  group?: Schemas["TaskGroup"];
}

export const taskKey = (id: string): string => `task:${id}`;

function upstreamFirst(tasks: Task[]): Task[] {
  const byId = new Map(tasks.map((task) => [task.task_id, task]));
  const waiting = new Map(tasks.map((task) => [task.task_id, task.upstream_task_ids.length]));
  const order = tasks.filter((task) => task.upstream_task_ids.length === 0);
  for (const task of order) {
    for (const id of task.downstream_task_ids) {
      waiting.set(id, waiting.get(id)! - 1);
      if (waiting.get(id) === 0) order.push(byId.get(id)!);
    }
  }
  return order;
}

/** Makes the graph of a DAG, in which a folded group is one node that takes over the edges of its tasks. */
export function taskShape(
  { tasks, task_groups }: Schemas["TaskCollection"],
  isFolded: (groupId: string) => boolean,
): { shape: Shape; parts: Map<string, Part> } {
  const around = ancestry(task_groups);
  const shape: Shape = { nodes: [], frames: [], edges: [] };
  const parts = new Map<string, Part>();
  const nodeOf = new Map<string, string>();
  for (const task of upstreamFirst(tasks)) {
    let parent: string | undefined;
    for (const group of [...around(task.group_id), undefined]) {
      const id = group ? `group:${group.group_id}` : taskKey(task.task_id);
      const isNode = !group || isFolded(group.group_id);
      if (!parts.has(id)) {
        const label = group?.label ?? shortId(task.task_display_name, task.group_id);
        parts.set(id, { label, group, tasks: [] });
        if (isNode) shape.nodes.push({ id, label, parent });
        else shape.frames.push({ id, parent });
      }
      parts.get(id)!.tasks.push(task);
      parent = id;
      if (isNode) break;
    }
    nodeOf.set(task.task_id, parent!);
  }
  const edges = new Map<string, [string, string]>();
  for (const task of tasks) {
    for (const next of task.downstream_task_ids) {
      const [from, to] = [nodeOf.get(task.task_id)!, nodeOf.get(next)!];
      if (from !== to) edges.set(`${from} ${to}`, [from, to]);
    }
  }
  return { shape: { ...shape, edges: [...edges.values()] }, parts };
}
