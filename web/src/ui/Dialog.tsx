import { X } from "lucide-react";
import { createContext, type ReactNode, useContext, useEffect, useId, useRef, useState } from "react";
import { createPortal } from "react-dom";
import { type Operation, useMay } from "../api/queries";

const Closer = createContext(() => {});

/** Returns what closes the dialog that a component is in. */
export function useCloseDialog(): () => void {
  return useContext(Closer);
}

export function Dialog({ title, onClose, children }: { title: string; onClose: () => void; children: ReactNode }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useEffect(() => dialog.current?.showModal(), []);
  // Closing the element, rather than only removing it, returns the focus to where it was.
  const close = (): void => dialog.current?.close();
  return createPortal(
    <dialog ref={dialog} aria-labelledby={heading} onClose={onClose}>
      <h2 id={heading}>{title}</h2>
      <Closer value={close}>{children}</Closer>
      <button className="plain close" aria-label="Close" onClick={close}>
        <X />
      </button>
    </dialog>,
    document.body,
  );
}

interface ButtonProps {
  /** Without a label the button shows its icon alone, and is named by the title. */
  label?: string;
  icon?: ReactNode;
  title: string;
  /** The button is offered only to those who may use this. */
  needs?: Operation;
  primary?: boolean;
  children: ReactNode;
}

export function DialogButton({ label, icon, title, needs, primary, children }: ButtonProps): ReactNode {
  const [open, setOpen] = useState(false);
  if (!useMay()(needs)) return null;
  return (
    <>
      <button
        className={primary ? "primary" : label ? "" : "plain"}
        title={title}
        aria-label={label ?? title}
        onClick={() => setOpen(true)}
      >
        {icon}
        {label}
      </button>
      {open && (
        <Dialog title={title} onClose={() => setOpen(false)}>
          {children}
        </Dialog>
      )}
    </>
  );
}
