import { useMutation } from "@tanstack/react-query";
import { type Schemas, unwrap } from "baram-client";
import type { ReactNode } from "react";
import { useGet } from "../api/queries";
import { baram } from "../api/session";
import { DeleteButton } from "../ui/actions";
import { Empty, Loaded, Notice, Problem } from "../ui/feedback";
import { Field, Form, TextField, type Values, valuesOf } from "../ui/Form";
import { Page } from "../ui/layout";
import { Table, usePage } from "../ui/Table";
import { AddButton, EditButton } from "./buttons";

const route = "/connections/{connection_id}";

export function Connections(): ReactNode {
  return (
    <Page
      title="Connections"
      about="Addresses and credentials that tasks use. Passwords are encrypted, and never shown again."
      actions={
        <AddButton what="connection" needs="post_connection">
          <ConnectionForm />
        </AddButton>
      }
    >
      <Loaded query={useGet("/connections", { query: usePage() })}>
        {(page) => (
          <Table
            rows={page.connections}
            total={page.total_entries}
            id={(row) => row.connection_id}
            empty={
              <Empty title="No connections">
                A task names one by its <code>conn_id</code>.
              </Empty>
            }
            columns={{
              Id: (row) => <b>{row.connection_id}</b>,
              Type: (row) => <span className="tag">{row.conn_type}</span>,
              Host: ({ host, port }) => (host && port ? `${host}:${port}` : host),
              Login: (row) => row.login,
              Description: (row) => row.description,
            }}
            actions={({ connection_id }) => (
              <>
                <EditButton what={connection_id} needs="patch_connection">
                  <EditConnection id={connection_id} />
                </EditButton>
                <DeleteButton
                  what={connection_id}
                  needs="delete_connection"
                  action={() => unwrap(baram.api.DELETE(route, { params: { path: { connection_id } } }))}
                >
                  Tasks that use it will fail.
                </DeleteButton>
              </>
            )}
          />
        )}
      </Loaded>
    </Page>
  );
}

function EditConnection({ id }: { id: string }): ReactNode {
  const stored = useGet(route, { path: { connection_id: id } }, { fresh: true });
  return <Loaded query={stored}>{(connection) => <ConnectionForm stored={connection} />}</Loaded>;
}

function bodyOf({ connection_id, conn_type, host, port, login, password, schema, extra, description }: Values): Schemas["ConnectionInput"] {
  const optional = {
    host: host || null,
    login: login || null,
    schema: schema || null,
    extra: extra || null,
    description: description || null,
  };
  return { connection_id, conn_type, ...optional, port: port ? Number(port) : null, password: password || undefined };
}

function ConnectionForm({ stored }: { stored?: Schemas["Connection"] }): ReactNode {
  const test = useMutation({
    mutationFn: (values: Values) => {
      const body = bodyOf(values);
      // Without a password, the server would use that of a stored connection with the same id.
      const password = stored ? body.password : (body.password ?? "");
      return unwrap(baram.api.POST("/connections/test", { body: { ...body, password } }));
    },
  });
  const save = (values: Values): Promise<unknown> => {
    const body = bodyOf(values);
    return unwrap(
      stored
        ? baram.api.PATCH(route, { params: { path: { connection_id: stored.connection_id } }, body })
        : baram.api.POST("/connections", { body }),
    );
  };
  const testButton = (
    <button
      type="button"
      disabled={test.isPending}
      onClick={({ currentTarget: { form } }) => form!.reportValidity() && test.mutate(valuesOf(form!))}
    >
      Test
    </button>
  );
  return (
    <Form submit="Save" action={save} extra={testButton}>
      <Field half label="Id" name="connection_id" defaultValue={stored?.connection_id} readOnly={Boolean(stored)} required />
      <Field half label="Type" name="conn_type" defaultValue={stored?.conn_type} list="connection-types" required />
      <datalist id="connection-types">
        {["http", "postgres", "mysql", "sqlite", "smtp", "grpc", "spark", "kubernetes", "fs", "generic"].map((type) => (
          <option key={type} value={type} />
        ))}
      </datalist>
      <Field half label="Host" name="host" defaultValue={stored?.host ?? ""} />
      <Field half label="Port" name="port" type="number" min={0} max={65535} defaultValue={stored?.port ?? ""} />
      <Field half label="Login" name="login" defaultValue={stored?.login ?? ""} />
      <Field half label="Password" name="password" type="password" autoComplete="new-password" placeholder={stored && "Unchanged"} />
      <Field half label="Schema or database" name="schema" defaultValue={stored?.schema ?? ""} />
      <Field half label="Description" name="description" defaultValue={stored?.description ?? ""} />
      <TextField
        label="Extra"
        name="extra"
        className="mono"
        placeholder="{}"
        defaultValue={stored?.extra ?? ""}
        hint={stored && "A masked value stays as it is unless you replace it. Test uses the stored secrets only at the stored address."}
      />
      {test.data && <Notice kind={test.data.status ? "info" : "error"}>{test.data.message}</Notice>}
      <Problem error={test.error} />
    </Form>
  );
}
