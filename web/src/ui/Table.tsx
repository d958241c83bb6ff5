import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { setAddress, useAddress } from "./address";
import { nothing } from "./time";

const pageSize = 50;

/** The page of a list that the address asks for. */
export function usePage(): { limit: number; offset: number } {
  const page = Math.max(1, Math.trunc(Number(useAddress().page)) || 1);
  return { limit: pageSize, offset: (page - 1) * pageSize };
}

function Pager({ total }: { total: number }): ReactNode {
  const { limit, offset } = usePage();
  const page = offset / limit + 1;
  if (total <= limit && page === 1) return null;
  return (
    <nav className="pager" aria-label="Pages">
      {Math.min(offset + 1, total)}–{Math.min(offset + limit, total)} of {total.toLocaleString("en")}
      <button aria-label="Previous page" disabled={page === 1} onClick={() => setAddress({ page: page - 1 })}>
        <ChevronLeft />
      </button>
      <button aria-label="Next page" disabled={offset + limit >= total} onClick={() => setAddress({ page: page + 1 })}>
        <ChevronRight />
      </button>
    </nav>
  );
}

interface Props<Row> {
  rows: Row[];
  id: (row: Row) => string | number;
  /** The cells of a row by heading. */
  columns: Record<string, (row: Row) => ReactNode>;
  actions?: (row: Row) => ReactNode;
  /** With the size of the whole list, the table has a pager. */
  total?: number;
  empty: ReactNode;
}

export function Table<Row>({ rows, id, columns, actions, total, empty }: Props<Row>): ReactNode {
  return (
    <>
      <div className="card table">
        {rows.length === 0 ? (
          empty
        ) : (
          <table>
            <thead>
              <tr>
                {Object.keys(columns).map((heading) => (
                  <th key={heading}>{heading}</th>
                ))}
                {actions && <th aria-label="Actions" />}
              </tr>
            </thead>
            <tbody>
              {rows.map((row) => (
                <tr key={id(row)}>
                  {Object.entries(columns).map(([heading, cell]) => (
                    <td key={heading}>{cell(row) ?? nothing}</td>
                  ))}
                  {actions && (
                    <td className="actions">
                      <div>{actions(row)}</div>
                    </td>
                  )}
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </div>
      {total !== undefined && <Pager total={total} />}
    </>
  );
}
