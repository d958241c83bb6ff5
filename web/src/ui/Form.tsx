import { type ComponentProps, type ReactNode, useId } from "react";
import { useChange } from "../api/queries";
import { useStored } from "../api/stored";
import { useCloseDialog } from "./Dialog";
import { Problem } from "./feedback";
import { zone } from "./time";

/** What a form's fields hold, by name. A box that is not ticked is absent. */
export type Values = Partial<Record<string, string>>;

export function valuesOf(form: HTMLFormElement): Values {
  return Object.fromEntries(new FormData(form)) as Values;
}

interface FormProps {
  submit: string;
  action: (values: Values) => Promise<unknown>;
  onChange?: (values: Values) => void;
  danger?: boolean;
  disabled?: boolean;
  /** Leaves the dialog open after the action, for it to show a result. */
  stay?: boolean;
  extra?: ReactNode;
  children?: ReactNode;
}

/** The form of a dialog. If the server refuses, it says why and keeps what was typed. */
export function Form({ submit, action, onChange, danger, disabled, stay, extra, children }: FormProps): ReactNode {
  const close = useCloseDialog();
  const change = useChange(action);
  return (
    <form
      onChange={(event) => onChange?.(valuesOf(event.currentTarget))}
      onSubmit={(event) => {
        event.preventDefault();
        change.mutate(valuesOf(event.currentTarget), { onSuccess: stay ? undefined : close });
      }}
    >
      <div className="fields">{children}</div>
      <Problem error={change.error} />
      <footer>
        {extra}
        <span className="grow" />
        <button type="button" onClick={close}>
          Cancel
        </button>
        <button className={danger ? "danger" : "primary"} disabled={disabled || change.isPending}>
          {submit}
        </button>
      </footer>
    </form>
  );
}

interface Labelled {
  label: string;
  hint?: ReactNode;
  /** Shares its row with the next field. */
  half?: boolean;
}

function Labelling({
  label,
  hint,
  half,
  control,
}: Labelled & { control: (ids: { id: string; "aria-describedby": string }) => ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className={half ? "field half" : "field"}>
      <label htmlFor={id}>{label}</label>
      {control({ id, "aria-describedby": `${id}hint` })}
      {hint && <small id={`${id}hint`}>{hint}</small>}
    </div>
  );
}

export function Field({ label, hint, half, ...input }: Labelled & ComponentProps<"input">): ReactNode {
  return <Labelling {...{ label, hint, half }} control={(ids) => <input autoComplete="off" {...ids} {...input} />} />;
}

/** A date and time in the zone that the page shows, which `readTime` reads. */
export function TimeField(field: Labelled & ComponentProps<"input">): ReactNode {
  return <Field type="datetime-local" max="9999-12-31T23:59" hint={useStored(zone) === "utc" ? "In UTC." : "In local time."} {...field} />;
}

export function TextField({ label, hint, ...area }: Labelled & ComponentProps<"textarea">): ReactNode {
  return <Labelling {...{ label, hint }} control={(ids) => <textarea rows={3} spellCheck={false} {...ids} {...area} />} />;
}

export function Choice({
  label,
  hint,
  half,
  options,
  ...select
}: Labelled & ComponentProps<"select"> & { options: [value: string, text: string][] }): ReactNode {
  const items = options.map(([value, text]) => (
    <option key={value} value={value}>
      {text}
    </option>
  ));
  return (
    <Labelling
      {...{ label, hint, half }}
      control={(ids) => (
        <select {...ids} {...select}>
          {items}
        </select>
      )}
    />
  );
}

export function Check({ label, ...input }: { label: string } & ComponentProps<"input">): ReactNode {
  return (
    <label className="check">
      <input type="checkbox" {...input} />
      {label}
    </label>
  );
}
