import type { Schemas } from "baram-client";
import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { parseObject } from "../api/json";
import { useGet } from "../api/queries";
import { baram } from "../api/session";
import { setPaused } from "../dags/parts";
import { dagPath } from "../ui/address";
import { DialogButton } from "../ui/Dialog";
import { Loaded } from "../ui/feedback";
import { Check, Field, Form, TextField, TimeField, type Values } from "../ui/Form";
import { readTime } from "../ui/time";
import { ParamField } from "./ParamField";
import { confOf, paramsOf } from "./params";

export function TriggerButton({ dag, compact }: { dag: Schemas["DAG"]; compact?: boolean }): ReactNode {
  return (
    dag.is_active && (
      <DialogButton
        primary={!compact}
        icon={<Play />}
        label={compact ? undefined : "Trigger"}
        title={`Trigger ${dag.dag_id}`}
        needs="post_dag_run"
      >
        <TriggerForm dagId={dag.dag_id!} />
      </DialogButton>
    )
  );
}

function TriggerForm({ dagId }: { dagId: string }): ReactNode {
  const details = useGet("/dags/{dag_id}/details", { path: { dag_id: dagId } });
  const [, navigate] = useLocation();
  const params = details.data ? paramsOf(details.data) : [];
  const trigger = async (values: Values): Promise<void> => {
    const body = {
      conf: { ...confOf(params, values), ...parseObject("The further conf", values.conf) },
      dag_run_id: values.dag_run_id || undefined,
      logical_date: values.logical_date ? readTime(values.logical_date) : undefined,
      no_logical_date: values.no_logical_date ? true : undefined,
      note: values.note || undefined,
    };
    const { dag_run_id } = await baram.trigger(dagId, body, { maxOutage: 5 });
    if (values.unpause) await setPaused(dagId, false);
    navigate(dagPath(dagId, { dag_run_id }));
  };
  return (
    <Loaded query={details}>
      {(dag) => (
        <Form submit="Trigger" action={trigger}>
          {params.length === 0 && <p>This DAG has no params.</p>}
          {params.map((param) => (
            <ParamField key={param.name} param={param} />
          ))}
          <details>
            <summary>Run id, logical date and more</summary>
            <div className="fields">
              <Field half label="Run id" name="dag_run_id" placeholder="Made from the date" />
              <TimeField half label="Logical date" name="logical_date" step={1} />
              {dag.airflow !== 2 && <Check name="no_logical_date" label="Run without a date or a data interval" />}
              <TextField
                label="Further conf"
                name="conf"
                className="mono"
                placeholder="{}"
                hint="A JSON object. Its keys win over the fields above."
              />
              <Field label="Note" name="note" />
            </div>
          </details>
          {dag.is_paused && <Check name="unpause" label="Unpause the DAG. While it is paused, the run waits." />}
        </Form>
      )}
    </Loaded>
  );
}
