import { Pencil } from "lucide-react";
import type { ReactNode } from "react";
import type { Operation } from "../api/queries";
import { DialogButton } from "./Dialog";
import { Form, TextField } from "./Form";

export function Note({
  text,
  needs,
  save,
}: {
  text?: string | null;
  needs: Operation;
  save: (note: string | null) => Promise<unknown>;
}): ReactNode {
  return (
    <div className="note">
      <span className={text ? "" : "muted"}>{text || "–"}</span>
      <DialogButton icon={<Pencil />} title="Edit the note" needs={needs}>
        <Form submit="Save" action={({ note }) => save(note || null)}>
          <TextField label="Note" name="note" rows={5} defaultValue={text ?? ""} />
        </Form>
      </DialogButton>
    </div>
  );
}
