import type { ReactNode } from "react";
import { words } from "./words";

interface Props {
  state?: string | null;
}

/** A state as a colour and a symbol, so that it does not rest on colour alone. */
export function StateMark({ state }: Props): ReactNode {
  const name = words(state ?? "none");
  return <i className="mark" data-state={state ?? "none"} role="img" aria-label={name} title={name} />;
}

export function State({ state, children }: Props & { children?: ReactNode }): ReactNode {
  return (
    <span className="state">
      <i className="mark" data-state={state ?? "none"} />
      {children ?? (state && state !== "none" ? words(state) : "no state")}
    </span>
  );
}

export function Legend(): ReactNode {
  const states = [
    "success",
    "failed",
    "upstream_failed",
    "running",
    "queued",
    "up_for_retry",
    "up_for_reschedule",
    "deferred",
    "skipped",
    "none",
  ];
  return (
    <div className="legend">
      {states.map((state) => (
        <State key={state} state={state} />
      ))}
    </div>
  );
}
