import { Pencil, Plus } from "lucide-react";
import type { ReactNode } from "react";
import type { Operation } from "../api/queries";
import { DialogButton } from "../ui/Dialog";

interface Props {
  what: string;
  needs: Operation;
  children: ReactNode;
}

export function AddButton({ what, ...rest }: Props): ReactNode {
  return <DialogButton primary icon={<Plus />} label={`Add ${what}`} title={`Add a ${what}`} {...rest} />;
}

export function EditButton({ what, ...rest }: Props): ReactNode {
  return <DialogButton icon={<Pencil />} title={`Edit ${what}`} {...rest} />;
}
