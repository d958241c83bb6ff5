import { type Schemas, unwrap } from "baram-client";
import { CheckCheck, RotateCcw, Square } from "lucide-react";
import { type ReactNode, useState } from "react";
import { baram } from "../api/session";
import { clearTasks, Touched, useDryRun } from "../task/touching";
import { DeleteButton } from "../ui/actions";
import { selecting, setAddress } from "../ui/address";
import { DialogButton } from "../ui/Dialog";
import { Check, Choice, Form, type Values } from "../ui/Form";

export interface RunPath {
  dag_id: string;
  dag_run_id: string;
}

export function RunActions({ path, run }: { path: RunPath; run: Schemas["DAGRun"] }): ReactNode {
  const params = { path };
  const mark = ({ state }: Values): Promise<unknown> =>
    unwrap(baram.api.PATCH("/dags/{dag_id}/dagRuns/{dag_run_id}", { params, body: { state: state as "success" | "failed" } }));
  const remove = async (): Promise<void> => {
    await unwrap(baram.api.DELETE("/dags/{dag_id}/dagRuns/{dag_run_id}", { params }));
    setAddress(selecting({}));
  };
  return (
    <>
      {(run.state === "running" || run.state === "queued") && (
        <DialogButton icon={<Square />} label="Cancel run" title="Cancel the run" needs="cancel_dag_run">
          <Form
            submit="Cancel the run"
            danger
            action={() => unwrap(baram.api.POST("/dags/{dag_id}/dagRuns/{dag_run_id}/cancel", { params }))}
          >
            <p>Its running tasks are stopped, and the run fails.</p>
          </Form>
        </DialogButton>
      )}
      <DialogButton icon={<RotateCcw />} label="Clear" title="Clear the run" needs="post_clear_task_instances">
        <ClearRun path={path} failed={run.state === "failed"} />
      </DialogButton>
      <DialogButton icon={<CheckCheck />} label="Mark" title="Mark the run" needs="update_dag_run_state">
        <Form submit="Mark" action={mark}>
          <Choice
            label="New state"
            name="state"
            options={[
              ["success", "Success: all its tasks succeed"],
              ["failed", "Failed: its running tasks fail, and waiting ones are skipped"],
            ]}
          />
        </Form>
      </DialogButton>
      <DeleteButton what="the run" needs="delete_dag_run" action={remove}>
        The run {path.dag_run_id} goes, with its logs and XComs.
      </DeleteButton>
    </>
  );
}

function ClearRun({ path, failed }: { path: RunPath; failed: boolean }): ReactNode {
  const [values, setValues] = useState<Values>({ only_failed: failed ? "on" : undefined, latest: "on", markers: "on" });
  const body = {
    dag_run_id: path.dag_run_id,
    only_failed: Boolean(values.only_failed),
    run_on_latest_version: Boolean(values.latest),
    include_subdags: Boolean(values.markers),
  };
  const touched = useDryRun(path, body, clearTasks);
  return (
    <Form submit="Clear" action={() => clearTasks(path.dag_id, body, false)} onChange={setValues} disabled={!touched.data?.length}>
      <Check name="only_failed" label="Only the failed tasks" defaultChecked={failed} />
      <Check name="latest" label="Use the latest version of the DAG" defaultChecked />
      <Check name="markers" label="Follow markers into other DAGs" defaultChecked />
      <Touched query={touched} dagId={path.dag_id} action="clear" outcome="will run again" />
    </Form>
  );
}
