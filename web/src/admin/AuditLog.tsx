import type { ReactNode } from "react";
import { Link } from "wouter";
import { useGet } from "../api/queries";
import { dagPath, useAddress } from "../ui/address";
import { Empty, Loaded } from "../ui/feedback";
import { Page, SearchFilter, Value } from "../ui/layout";
import { Table, usePage } from "../ui/Table";
import { Time } from "../ui/time";

export function AuditLog(): ReactNode {
  const { owner, event, dag_id } = useAddress();
  const entries = useGet("/eventLogs", { query: { ...usePage(), owner, event, dag_id, order_by: "-when" } }, { keep: true, poll: true });
  return (
    <Page title="Audit log" about="Who changed what, the newest first.">
      <div className="row">
        <SearchFilter name="owner" label="User" />
        <SearchFilter name="event" label="Event" />
        <SearchFilter name="dag_id" label="DAG id" />
      </div>
      <Loaded query={entries}>
        {(page) => (
          <Table
            rows={page.event_logs}
            total={page.total_entries}
            id={(entry) => entry.event_log_id}
            empty={<Empty title="No entry matches">A filter matches the whole name.</Empty>}
            columns={{
              When: (entry) => <Time at={entry.when} />,
              User: (entry) => entry.owner,
              Event: (entry) => <code className="nowrap">{entry.event}</code>,
              DAG: ({ dag_id, run_id, task_id }) =>
                dag_id && (
                  <Link href={dagPath(dag_id, { dag_run_id: run_id, task_id })}>
                    {dag_id}
                    {task_id && ` › ${task_id}`}
                  </Link>
                ),
              Details: ({ extra }) => extra && <Details json={extra} />,
            }}
          />
        )}
      </Loaded>
    </Page>
  );
}

const routine = ["address", "request_id", "token", "body"];

/** Says in a line what the request named, and opens to all that was recorded. */
function Details({ json }: { json: string }): ReactNode {
  const entry = JSON.parse(json) as { address?: string; body?: object };
  const named = Object.entries({ ...entry, ...entry.body })
    .filter(([key]) => !routine.includes(key))
    .map(([key, value]) => `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`);
  return (
    <details className="long">
      <summary>{named.join(", ") || `From ${entry.address ?? "the server"}`}</summary>
      <Value of={entry} />
    </details>
  );
}
