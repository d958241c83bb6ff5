import { type Schemas, unwrap } from "baram-client";
import { CheckCheck, RotateCcw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { baram } from "../api/session";
import { setAddress } from "../ui/address";
import { DialogButton } from "../ui/Dialog";
import { Check, Choice, Form, type Values } from "../ui/Form";
import { instanceName } from "../ui/words";
import { instanceRoute, type TaskPath } from "./instance";
import { clearTasks, type References, Touched, useDryRun } from "./touching";

interface Props {
  path: TaskPath;
  /** -1 stands for every instance of a mapped task. */
  mapIndex: number;
}

export function TaskActions(props: Props): ReactNode {
  const name = instanceName({ ...props.path, map_index: props.mapIndex });
  return (
    <>
      <DialogButton icon={<RotateCcw />} label="Clear" title={`Clear ${name}`} needs="post_clear_task_instances">
        <ClearForm {...props} />
      </DialogButton>
      <DialogButton icon={<CheckCheck />} label="Mark" title={`Mark ${name}`} needs="post_set_task_instances_state">
        <MarkForm {...props} />
      </DialogButton>
    </>
  );
}

/** The request that clears a task by itself. */
export function clearing({ path, mapIndex }: Props): Schemas["ClearTaskInstances"] {
  return { dag_run_id: path.dag_run_id, task_ids: [path.task_id], map_indexes: mapIndex < 0 ? undefined : [mapIndex] };
}

/** Clears, and moves the log on from the try that the address names to the new one. */
export async function clearAndFollow(dagId: string, body: Schemas["ClearTaskInstances"]): Promise<void> {
  await clearTasks(dagId, body, false);
  setAddress({ try_number: null }, true);
}

function reachOf(values: Values): Record<`include_${"upstream" | "downstream" | "past" | "future"}`, boolean> {
  return {
    include_upstream: Boolean(values.upstream),
    include_downstream: Boolean(values.downstream),
    include_past: Boolean(values.past),
    include_future: Boolean(values.future),
  };
}

function Reach({ downstream }: { downstream?: boolean }): ReactNode {
  return (
    <fieldset className="row">
      <legend>Also</legend>
      <Check name="upstream" label="Upstream" />
      <Check name="downstream" label="Downstream" defaultChecked={downstream} />
      <Check name="past" label="Past runs" />
      <Check name="future" label="Future runs" />
    </fieldset>
  );
}

function ClearForm(props: Props): ReactNode {
  const [values, setValues] = useState<Values>({ downstream: "on", latest: "on", markers: "on" });
  const body = {
    ...clearing(props),
    ...reachOf(values),
    only_failed: Boolean(values.only_failed),
    run_on_latest_version: Boolean(values.latest),
    include_subdags: Boolean(values.markers),
  };
  const touched = useDryRun(props.path, body, clearTasks);
  return (
    <Form submit="Clear" action={() => clearAndFollow(props.path.dag_id, body)} onChange={setValues} disabled={!touched.data?.length}>
      <Reach downstream />
      <fieldset className="row">
        <legend>Options</legend>
        <Check name="only_failed" label="Only failed tasks" />
        <Check name="latest" label="Use the latest version of the DAG" defaultChecked />
        <Check name="markers" label="Follow markers into other DAGs" defaultChecked />
      </fieldset>
      <Touched query={touched} dagId={props.path.dag_id} action="clear" outcome="will run again" />
    </Form>
  );
}

function MarkForm({ path, mapIndex }: Props): ReactNode {
  const [values, setValues] = useState<Values>({ state: "success" });
  const new_state = values.state as Schemas["UpdateTaskState"];
  const body = { dag_run_id: path.dag_run_id, task_id: path.task_id, new_state, ...reachOf(values) };
  const mark = async (dag_id: string, asked: typeof body, dry_run: boolean): Promise<References> => {
    if (mapIndex >= 0) {
      const params = { path: { ...path, map_index: mapIndex } };
      const marked = await unwrap(baram.api.PATCH(`${instanceRoute}/{map_index}`, { params, body: { new_state, dry_run } }));
      const cleared = (marked.also_cleared ?? []).map((other) => ({ ...marked, ...other, action: "clear" as const }));
      return marked.action ? [marked, ...cleared] : [];
    }
    return (
      await unwrap(baram.api.POST("/dags/{dag_id}/updateTaskInstancesState", { params: { path: { dag_id } }, body: { ...asked, dry_run } }))
    ).task_instances;
  };
  const touched = useDryRun(path, body, mark);
  return (
    <Form submit="Mark" action={() => mark(path.dag_id, body, false)} onChange={setValues} disabled={!touched.data?.length}>
      <Choice
        label="New state"
        name="state"
        options={[
          ["success", "Success"],
          ["failed", "Failed"],
          ["skipped", "Skipped"],
        ]}
      />
      {mapIndex < 0 && <Reach />}
      <Touched query={touched} action="mark" outcome={`will be marked ${new_state}`} />
    </Form>
  );
}
