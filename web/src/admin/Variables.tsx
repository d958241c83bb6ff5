import { type Schemas, unwrap } from "baram-client";
import type { ReactNode } from "react";
import { useGet } from "../api/queries";
import { baram } from "../api/session";
import { DeleteButton } from "../ui/actions";
import { Empty, Loaded } from "../ui/feedback";
import { Field, Form, TextField, type Values } from "../ui/Form";
import { Page } from "../ui/layout";
import { Table, usePage } from "../ui/Table";
import { AddButton, EditButton } from "./buttons";

const route = "/variables/{variable_key}";

export function Variables(): ReactNode {
  return (
    <Page
      title="Variables"
      about="Values that templates and Python code can read. They are encrypted at rest."
      actions={
        <AddButton what="variable" needs="post_variables">
          <VariableForm />
        </AddButton>
      }
    >
      <Loaded query={useGet("/variables", { query: usePage() })}>
        {(page) => (
          <Table
            rows={page.variables}
            total={page.total_entries}
            id={(row) => row.key}
            empty={
              <Empty title="No variables">
                A template reads one as <code>{"{{ var.value.key }}"}</code>.
              </Empty>
            }
            columns={{
              Key: (row) => <b>{row.key}</b>,
              Value: (row) => <code className="clip">{(row.masked_value ?? row.value)?.slice(0, 200)}</code>,
              Description: (row) => row.description,
            }}
            actions={({ key }) => (
              <>
                <EditButton what={key} needs="patch_variable">
                  <EditVariable name={key} />
                </EditButton>
                <DeleteButton
                  what={key}
                  needs="delete_variable"
                  action={() => unwrap(baram.api.DELETE(route, { params: { path: { variable_key: key } } }))}
                >
                  Tasks that read it may fail.
                </DeleteButton>
              </>
            )}
          />
        )}
      </Loaded>
    </Page>
  );
}

function EditVariable({ name }: { name: string }): ReactNode {
  return (
    <Loaded query={useGet(route, { path: { variable_key: name } }, { fresh: true })}>
      {(variable) => <VariableForm stored={variable} />}
    </Loaded>
  );
}

function VariableForm({ stored }: { stored?: Schemas["Variable"] }): ReactNode {
  const save = ({ key, value, description }: Values): Promise<unknown> => {
    // A value that was left alone is not sent, since the form may hold it masked or with other line ends.
    const body = { key, value: value === stored?.value.replace(/\r\n?/g, "\n") ? undefined : value, description: description || null };
    return unwrap(
      stored ? baram.api.PATCH(route, { params: { path: { variable_key: stored.key } }, body }) : baram.api.POST("/variables", { body }),
    );
  };
  return (
    <Form submit="Save" action={save}>
      <Field
        label="Key"
        name="key"
        defaultValue={stored?.key}
        readOnly={Boolean(stored)}
        hint={!stored && "A variable that has this key is replaced."}
        required
      />
      <TextField label="Value" name="value" className="mono" rows={5} defaultValue={stored?.value} />
      <Field label="Description" name="description" defaultValue={stored?.description ?? ""} />
    </Form>
  );
}
