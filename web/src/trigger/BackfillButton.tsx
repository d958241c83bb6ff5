import { useQuery } from "@tanstack/react-query";
import { type Schemas, unwrap } from "baram-client";
import { History } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { parseObject } from "../api/json";
import { baram } from "../api/session";
import { dagPath } from "../ui/address";
import { DialogButton } from "../ui/Dialog";
import { Loaded, Notice } from "../ui/feedback";
import { Check, Choice, Field, Form, TextField, TimeField, type Values } from "../ui/Form";
import { readTime, Time } from "../ui/time";
import { count } from "../ui/words";

type Dag = Schemas["DAGDetail"];

export function BackfillButton({ dag }: { dag: Dag }): ReactNode {
  if (!dag.is_active || !dag.schedule_interval || dag.schedule_interval.value === "Dataset") return null;
  return (
    <DialogButton icon={<History />} label="Backfill" title={`Backfill ${dag.dag_id}`} needs="post_backfill">
      <BackfillForm dag={dag} />
    </DialogButton>
  );
}

const outcomes = { create: "new run", reprocess: "runs again", skip: "left alone" };

function BackfillForm({ dag }: { dag: Dag }): ReactNode {
  const dag_id = dag.dag_id!;
  const [{ from, to, reprocess, backwards }, setValues] = useState<Values>({});
  const [, navigate] = useLocation();
  const send = (more: Partial<Schemas["BackfillRequest"]>): Promise<unknown> => {
    const range = {
      dag_id,
      from_date: readTime(from!),
      to_date: readTime(to!),
      reprocess_behavior: reprocess as Schemas["ReprocessBehavior"],
      run_backwards: Boolean(backwards),
    };
    return unwrap(baram.api.POST("/backfills", { body: { ...range, ...more } }));
  };
  const plan = useQuery({
    queryKey: ["backfill plan", {}, dag_id, from, to, reprocess, backwards],
    queryFn: () => send({ dry_run: true }) as Promise<Schemas["BackfillPlan"]>,
    enabled: Boolean(from && to),
    gcTime: 0,
  });
  const start = async (values: Values): Promise<void> => {
    await send({ max_active_runs: Number(values.parallel), dag_run_conf: parseObject("The conf", values.conf) });
    navigate(dagPath(dag_id, {}, "backfills"));
  };
  return (
    <Form submit="Start backfill" action={start} onChange={setValues} disabled={!plan.data?.total_entries}>
      <TimeField half label="From" name="from" required />
      <TimeField half label="To" name="to" required />
      <Choice
        half
        label="Dates that have a run"
        name="reprocess"
        options={[
          ["none", "Leave them alone"],
          ["failed", "Run the failed ones again"],
          ["all", "Run them all again"],
        ]}
      />
      <Field half label="Runs at a time" name="parallel" type="number" min={1} defaultValue={10} required />
      <TextField label="Conf" name="conf" className="mono" rows={1} placeholder="{}" />
      <Check name="backwards" label="Start with the latest date" />
      {dag.is_paused && <Notice kind="warning">The DAG is paused.</Notice>}
      {plan.isEnabled && (
        <Loaded query={plan}>
          {({ runs, total_entries }) => (
            <div className="preview">
              <b>
                {count(total_entries, "logical date")}
                {total_entries > runs.length && `; the first ${runs.length}:`}
              </b>
              <ul tabIndex={0}>
                {runs.map((run) => (
                  <li key={run.logical_date}>
                    <Time at={run.logical_date} />
                    <span className="muted">{run.state ? `${run.state}, ${outcomes[run.action]}` : outcomes[run.action]}</span>
                  </li>
                ))}
              </ul>
            </div>
          )}
        </Loaded>
      )}
    </Form>
  );
}
