import type { ReactNode } from "react";
import { useGet } from "../api/queries";
import { Notice } from "../ui/feedback";
import { Value } from "../ui/layout";
import { Ago } from "../ui/time";
import { count } from "../ui/words";

export function ImportErrors(): ReactNode {
  const { data } = useGet("/importErrors", {}, { poll: true });
  if (!data?.total_entries) return null;
  return (
    <Notice kind="error">
      <details>
        <summary>{count(data.total_entries, "file")} could not be imported</summary>
        {data.import_errors.map((error) => (
          <div key={error.import_error_id} className="import-error">
            <b>{error.filename}</b>{" "}
            <span className="muted">
              in {error.bundle}, <Ago at={error.timestamp} />
            </span>
            <Value of={error.stack_trace} />
          </div>
        ))}
      </details>
    </Notice>
  );
}
