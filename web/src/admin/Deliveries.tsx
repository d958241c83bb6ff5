import { type Schemas, unwrap } from "baram-client";
import { Send } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useGet } from "../api/queries";
import { baram } from "../api/session";
import { ActionButton } from "../ui/actions";
import { dagPath, useAddress } from "../ui/address";
import { Empty, Loaded } from "../ui/feedback";
import { ChoiceFilter, SearchFilter } from "../ui/layout";
import { State } from "../ui/State";
import { Table, usePage } from "../ui/Table";
import { Time } from "../ui/time";

const looks = { pending: "queued", delivered: "success", failed: "failed" };

export function Deliveries(): ReactNode {
  const { state, dag_id } = useAddress();
  const query = { ...usePage(), dag_id, state: state as Schemas["DeliveryState"] | undefined };
  return (
    <>
      <div className="row">
        <SearchFilter name="dag_id" label="DAG id" />
        <ChoiceFilter
          name="state"
          label="State"
          options={[
            ["", "Any state"],
            ["failed", "Failed"],
            ["pending", "Pending"],
            ["delivered", "Delivered"],
          ]}
        />
      </div>
      <Loaded query={useGet("/webhookDeliveries", { query }, { keep: true, poll: true })}>
        {(page) => (
          <Table
            rows={page.deliveries}
            total={page.total_entries}
            id={(row) => row.delivery_id}
            empty={<Empty title="No deliveries to show">Callbacks of DAGs and subscriptions leave their history here.</Empty>}
            columns={{
              State: (row) => <State state={looks[row.state]}>{row.state}</State>,
              When: (row) => <Time at={row.created_at} />,
              Event: (row) => <code className="nowrap">{row.type}</code>,
              Of: (row) => (
                <Link href={dagPath(row.dag_id, row)}>
                  {row.dag_id}
                  {row.task_id && ` › ${row.task_id}`}
                </Link>
              ),
              Target: (row) => row.target,
              Tries: (row) => row.tries,
              Answer: (row) => (
                <>
                  {row.last_error ?? row.last_status}
                  {row.state === "pending" && (
                    <small className="clip">
                      Next try <Time at={row.next_try_at} />
                    </small>
                  )}
                </>
              ),
            }}
            actions={({ delivery_id }) => (
              <ActionButton
                className="plain"
                title="Send again"
                aria-label="Send again"
                needs="redeliver_webhook_delivery"
                action={() => unwrap(baram.api.POST("/webhookDeliveries/{delivery_id}/redeliver", { params: { path: { delivery_id } } }))}
              >
                <Send />
              </ActionButton>
            )}
          />
        )}
      </Loaded>
    </>
  );
}
