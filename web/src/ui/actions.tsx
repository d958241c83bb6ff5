import { Trash2 } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { type Operation, useChange, useMay } from "../api/queries";
import { Dialog, DialogButton } from "./Dialog";
import { Problem } from "./feedback";
import { Form } from "./Form";

interface ActionProps extends Omit<ComponentProps<"button">, "onClick"> {
  needs?: Operation;
  action: () => Promise<unknown>;
}

/** A button that acts at once. It is offered only to those who may use the operation. */
export function ActionButton({ needs, action, ...button }: ActionProps): ReactNode {
  const change = useChange(action);
  if (!useMay()(needs)) return null;
  return (
    <>
      <button {...button} aria-busy={change.isPending} onClick={() => change.isPending || change.mutate()} />
      {change.error && (
        <Dialog title="That did not work" onClose={change.reset}>
          <div className="padded">
            <Problem error={change.error} />
          </div>
        </Dialog>
      )}
    </>
  );
}

interface DeleteProps {
  what: string;
  verb?: string;
  needs: Operation;
  action: () => Promise<unknown>;
  children?: ReactNode;
}

export function DeleteButton({ what, verb = "Delete", needs, action, children }: DeleteProps): ReactNode {
  return (
    <DialogButton icon={<Trash2 />} title={`${verb} ${what}`} needs={needs}>
      <Form submit={verb} danger action={action}>
        <p>{children} This cannot be undone.</p>
      </Form>
    </DialogButton>
  );
}

/** Hands a file to the browser to save. */
export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
