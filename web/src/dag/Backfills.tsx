import { type Schemas, unwrap } from "baram-client";
import { Pause, Play, Square } from "lucide-react";
import type { ReactNode } from "react";
import { useGet } from "../api/queries";
import { baram } from "../api/session";
import { ActionButton } from "../ui/actions";
import { DialogButton } from "../ui/Dialog";
import { Empty, Loaded } from "../ui/feedback";
import { Form } from "../ui/Form";
import { Meter } from "../ui/layout";
import { State } from "../ui/State";
import { Table, usePage } from "../ui/Table";
import { Ago, Time } from "../ui/time";

const looks = { running: "running", paused: "queued", cancelled: "skipped", completed: "success" };

export function Backfills({ dagId }: { dagId: string }): ReactNode {
  const backfills = useGet("/backfills", { query: { ...usePage(), dag_id: dagId, order_by: "-id" } });
  return (
    <div className="page stack">
      <Loaded query={backfills}>
        {(page) => (
          <Table
            rows={page.backfills}
            total={page.total_entries}
            id={(backfill) => backfill.id}
            empty={<Empty title="No backfills">A backfill runs a DAG that has a time schedule for a range of past dates.</Empty>}
            columns={{
              State: ({ state }) => <State state={looks[state]}>{state}</State>,
              From: (backfill) => <Time at={backfill.from_date} />,
              To: (backfill) => <Time at={backfill.to_date} />,
              Progress: ({ progress }) => <Progress {...progress} />,
              Started: (backfill) => (
                <>
                  <Ago at={backfill.created_at} /> by {backfill.created_by}
                </>
              ),
            }}
            actions={(backfill) => <Controls backfill={backfill} />}
          />
        )}
      </Loaded>
    </div>
  );
}

function Progress({ total, success, failed, skipped, running }: Schemas["BackfillProgress"]): ReactNode {
  const notes = Object.entries({ failed, skipped, running })
    .filter(([, n]) => n > 0)
    .map(([state, n]) => `, ${n} ${state}`);
  return (
    <span className="row">
      <Meter parts={{ success, failed, skipped, running }} total={total} />
      {success + failed + skipped} of {total} done{notes}
    </span>
  );
}

function Controls({ backfill: { id, state } }: { backfill: Schemas["Backfill"] }): ReactNode {
  const send = (verb: "pause" | "resume" | "cancel") => () =>
    unwrap(baram.api.POST(`/backfills/{backfill_id}/${verb}`, { params: { path: { backfill_id: id } } }));
  if (state === "completed" || state === "cancelled") return null;
  return (
    <>
      {state === "running" ? (
        <ActionButton needs="pause_backfill" action={send("pause")}>
          <Pause />
          Pause
        </ActionButton>
      ) : (
        <ActionButton needs="resume_backfill" action={send("resume")}>
          <Play />
          Resume
        </ActionButton>
      )}
      <DialogButton icon={<Square />} label="Cancel" title="Cancel the backfill" needs="cancel_backfill">
        <Form submit="Cancel the backfill" danger action={send("cancel")}>
          <p>It will start no more runs, and cannot be resumed.</p>
        </Form>
      </DialogButton>
    </>
  );
}
