import { unwrap } from "baram-client";
import { type ReactNode, useState } from "react";
import { useCaller, useGet } from "../api/queries";
import { baram } from "../api/session";
import { DeleteButton } from "../ui/actions";
import { Empty, Loaded, Notice } from "../ui/feedback";
import { Choice, Field, Form, TextField, type Values } from "../ui/Form";
import { Page } from "../ui/layout";
import { Table, usePage } from "../ui/Table";
import { Ago, Time } from "../ui/time";
import { listOf } from "../ui/words";
import { AddButton } from "./buttons";
import { roles } from "./Users";

export function Tokens(): ReactNode {
  return (
    <Page
      title="Tokens"
      about="Credentials for pipelines and workers, which can be revoked one by one."
      actions={
        <AddButton what="token" needs="post_token">
          <TokenForm />
        </AddButton>
      }
    >
      <Loaded query={useGet("/tokens", { query: usePage() })}>
        {(page) => (
          <Table
            rows={page.tokens}
            total={page.total_entries}
            id={(token) => token.token_id}
            empty={
              <Empty title="No tokens">
                A program sends one as <code>Authorization: Bearer …</code>
              </Empty>
            }
            columns={{
              Name: (token) => <b>{token.name}</b>,
              Role: (token) => <span className="tag">{token.role}</span>,
              DAGs: (token) => token.dags.join(", ") || "All",
              Created: (token) => (
                <>
                  <Ago at={token.created_at} /> by {token.created_by}
                </>
              ),
              Expires: (token) => (token.expires_at ? <Time at={token.expires_at} /> : "Never"),
            }}
            actions={({ name, token_id }) => (
              <DeleteButton
                verb="Revoke"
                what={name}
                needs="delete_token"
                action={() => unwrap(baram.api.DELETE("/tokens/{token_id}", { params: { path: { token_id } } }))}
              >
                Whatever uses it is refused from now on.
              </DeleteButton>
            )}
          />
        )}
      </Loaded>
    </Page>
  );
}

function TokenForm(): ReactNode {
  const [issued, setIssued] = useState<string>();
  const own = useCaller().data?.role;
  const offered = roles.slice(0, roles.findIndex(([name]) => name === own) + 1);
  if (own === "Admin" || own === "Op") offered.push(["Worker", "Worker: only takes tasks"]);
  const issue = async ({ name = "", role = "", dags, days }: Values): Promise<void> => {
    const body = { name, role, dags: listOf(dags), expires_in: days ? Number(days) * 86_400 : undefined };
    setIssued((await unwrap(baram.api.POST("/tokens", { body }))).token);
  };
  if (issued) {
    return (
      <div className="fields">
        <Notice kind="warning">Copy the token now. It is not shown again.</Notice>
        <TextField label="Token" className="mono" rows={6} value={issued} readOnly autoFocus onFocus={(event) => event.target.select()} />
      </div>
    );
  }
  return (
    <Form submit="Create" action={issue} stay>
      <Field half label="Name" name="name" required />
      <Field half label="Days until it expires" name="days" type="number" min={1} placeholder="Never" />
      <Choice label="Role" name="role" options={offered} />
      <Field label="DAGs" name="dags" placeholder="All" hint="Globs separated by commas, such as sales_*, billing." />
    </Form>
  );
}
