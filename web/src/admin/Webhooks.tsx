import { type Schemas, unwrap } from "baram-client";
import type { ReactNode } from "react";
import { useGet, useMay } from "../api/queries";
import { baram } from "../api/session";
import { DeleteButton } from "../ui/actions";
import { hereWith, useAddress } from "../ui/address";
import { Empty, Loaded } from "../ui/feedback";
import { Check, Choice, Field, Form, type Values } from "../ui/Form";
import { Page, Tabs } from "../ui/layout";
import { Table, usePage } from "../ui/Table";
import { listOf } from "../ui/words";
import { AddButton } from "./buttons";
import { Deliveries } from "./Deliveries";

export function Webhooks(): ReactNode {
  const { tab = "deliveries" } = useAddress();
  const tabs = { deliveries: "Deliveries", ...(useMay()("get_webhooks") && { subscriptions: "Subscriptions" }) };
  return (
    <Page
      title="Webhooks"
      about="What was sent when tasks and runs ended, and who hears of every DAG."
      actions={
        <AddButton what="subscription" needs="post_webhook">
          <SubscriptionForm />
        </AddButton>
      }
    >
      <Tabs label="Views of webhooks" tabs={tabs} current={tab} href={(tab) => hereWith({ tab, page: null })} />
      {tab === "subscriptions" ? <Subscriptions /> : <Deliveries />}
    </Page>
  );
}

function Subscriptions(): ReactNode {
  return (
    <Loaded query={useGet("/webhooks", { query: usePage() })}>
      {(page) => (
        <Table
          rows={page.webhooks}
          total={page.total_entries}
          id={(hook) => hook.webhook_id}
          empty={<Empty title="No subscriptions">A subscription hears of events without a change to any DAG.</Empty>}
          columns={{
            Target: (hook) => <b>{hook.url ?? hook.conn_id}</b>,
            Events: (hook) => hook.types.join(", ") || "All",
            DAGs: (hook) => hook.dags.join(", ") || "All",
            Format: (hook) => hook.format ?? (hook.body ? "template" : "standard"),
            Description: (hook) => hook.description,
          }}
          actions={({ webhook_id }) => (
            <DeleteButton
              what="the subscription"
              needs="delete_webhook"
              action={() => unwrap(baram.api.DELETE("/webhooks/{webhook_id}", { params: { path: { webhook_id } } }))}
            >
              Its target hears of no more events.
            </DeleteButton>
          )}
        />
      )}
    </Loaded>
  );
}

const types: Schemas["WebhookType"][] = [
  "dag_run.failed",
  "dag_run.late",
  "dag_run.succeeded",
  "task.awaiting_input",
  "task.failed",
  "task.late",
  "task.retrying",
  "task.succeeded",
];

function SubscriptionForm(): ReactNode {
  const save = (values: Values): Promise<unknown> => {
    const target = values.target!.includes("://") ? { url: values.target } : { conn_id: values.target };
    const body = {
      ...target,
      types: types.filter((type) => values[type]),
      dags: listOf(values.dags),
      format: values.format || null,
      description: values.description || null,
    };
    return unwrap(baram.api.POST("/webhooks", { body }));
  };
  return (
    <Form submit="Save" action={save}>
      <Field label="Target" name="target" hint="A URL, or the id of a connection." required />
      <fieldset className="row">
        <legend>Events (all, if none is ticked)</legend>
        {types.map((type, i) => (
          <Check key={type} name={type} label={type} defaultChecked={i === 0} />
        ))}
      </fieldset>
      <Field half label="DAGs" name="dags" placeholder="All" hint="Globs separated by commas." />
      <Choice
        half
        label="Format"
        name="format"
        options={[
          ["", "Standard Webhooks"],
          ["slack", "Slack message"],
        ]}
      />
      <Field label="Description" name="description" />
    </Form>
  );
}
