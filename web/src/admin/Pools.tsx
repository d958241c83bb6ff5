import { type Schemas, unwrap } from "baram-client";
import type { ReactNode } from "react";
import { useGet } from "../api/queries";
import { baram } from "../api/session";
import { DeleteButton } from "../ui/actions";
import { Empty, Loaded } from "../ui/feedback";
import { Field, Form, type Values } from "../ui/Form";
import { Meter, Page } from "../ui/layout";
import { Table, usePage } from "../ui/Table";
import { AddButton, EditButton } from "./buttons";

const route = "/pools/{pool_name}";

export function Pools(): ReactNode {
  return (
    <Page
      title="Pools"
      about="Limits on how many tasks run at once, across all DAGs."
      actions={
        <AddButton what="pool" needs="post_pool">
          <PoolForm />
        </AddButton>
      }
    >
      <Loaded query={useGet("/pools", { query: usePage() })}>
        {(page) => (
          <Table
            rows={page.pools}
            total={page.total_entries}
            id={(pool) => pool.name}
            empty={<Empty title="No pools on this page" />}
            columns={{
              Name: (pool) => <b>{pool.name}</b>,
              "Slots in use": ({ slots, occupied_slots, running_slots, queued_slots, deferred_slots, include_deferred }) =>
                slots < 0 ? (
                  `${occupied_slots}, with no limit`
                ) : (
                  <span className="row">
                    <Meter
                      parts={{ running: running_slots, queued: queued_slots, deferred: include_deferred ? deferred_slots : 0 }}
                      total={slots}
                    />
                    {occupied_slots} of {slots}
                  </span>
                ),
              Running: (pool) => pool.running_slots,
              Queued: (pool) => pool.queued_slots,
              Deferred: (pool) => pool.deferred_slots,
              Waiting: (pool) => pool.scheduled_slots,
              Description: (pool) => pool.description,
            }}
            actions={(pool) => (
              <>
                <EditButton what={pool.name} needs="patch_pool">
                  <PoolForm stored={pool} />
                </EditButton>
                {pool.name !== "default_pool" && (
                  <DeleteButton
                    what={pool.name}
                    needs="delete_pool"
                    action={() => unwrap(baram.api.DELETE(route, { params: { path: { pool_name: pool.name } } }))}
                  >
                    Tasks that name it will not start.
                  </DeleteButton>
                )}
              </>
            )}
          />
        )}
      </Loaded>
    </Page>
  );
}

function PoolForm({ stored }: { stored?: Schemas["Pool"] }): ReactNode {
  const save = ({ name, slots, description }: Values): Promise<unknown> => {
    const body = { name, slots: Number(slots), description: description || null };
    return unwrap(
      stored ? baram.api.PATCH(route, { params: { path: { pool_name: stored.name } }, body }) : baram.api.POST("/pools", { body }),
    );
  };
  return (
    <Form submit="Save" action={save}>
      <Field half label="Name" name="name" defaultValue={stored?.name} readOnly={Boolean(stored)} required />
      <Field half label="Slots" name="slots" type="number" min={-1} defaultValue={stored?.slots} hint="-1 means no limit." required />
      <Field label="Description" name="description" defaultValue={stored?.description ?? ""} />
    </Form>
  );
}
