import type { UseQueryResult } from "@tanstack/react-query";
import { BaramError, type Schemas } from "baram-client";
import { CircleAlert, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

const icons = { error: CircleAlert, warning: TriangleAlert, info: Info };

export function Notice({ kind, children, action }: { kind: keyof typeof icons; children: ReactNode; action?: ReactNode }): ReactNode {
  const Icon = icons[kind];
  return (
    <div className={`notice ${kind}`} role={kind === "error" ? "alert" : "status"}>
      <Icon />
      <div className="grow">{children}</div>
      {action}
    </div>
  );
}

export function Findings({ findings }: { findings: Schemas["Finding"][] }): ReactNode {
  return (
    <ul className="findings">
      {findings.map(({ file, line, column, message }, i) => (
        <li key={i}>
          <code>{[file, line, column].filter(Boolean).join(":")}</code> {message}
        </li>
      ))}
    </ul>
  );
}

export function Problem({ error }: { error: Error | null }): ReactNode {
  if (!error) return null;
  if (error instanceof BaramError && error.findings.length > 0)
    return (
      <Notice kind="error">
        <Findings findings={error.findings} />
      </Notice>
    );
  // A TypeError is all that fetch tells about a failed connection.
  return <Notice kind="error">{error instanceof TypeError ? `The server cannot be reached (${error.message}).` : error.message}</Notice>;
}

export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <h3>{title}</h3>
      {children && <div>{children}</div>}
    </div>
  );
}

/** Shows an answer once it is there. During an outage the last one stays; a refusal replaces it. */
export function Loaded<Data>({ query, children }: { query: UseQueryResult<Data>; children: (data: Data) => ReactNode }): ReactNode {
  const refused = query.error instanceof BaramError && query.error.status < 500;
  if (query.data !== undefined && !refused) return children(query.data);
  return query.error ? (
    <div className="padded">
      <Problem error={query.error} />
    </div>
  ) : (
    <div className="loading" role="status" aria-label="Loading" />
  );
}
