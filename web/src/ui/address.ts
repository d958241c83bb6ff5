import { useMemo } from "react";
// The router's own useSearch decodes once too often, which would break a run id that holds a percent sign.
import { navigate, useSearch } from "wouter/use-browser-location";

type Values = Record<string, string | number | null | undefined>;

function withValues(search: string, values: Values): string {
  const query = new URLSearchParams(search);
  for (const [name, value] of Object.entries(values)) {
    if (value === undefined || value === null || value === "") query.delete(name);
    else query.set(name, String(value));
  }
  return query.size > 0 ? `?${query}` : "";
}

/** Reads the query of the page's address, where every view keeps what it shows. */
export function useAddress(): Partial<Record<string, string>> {
  const search = useSearch();
  return useMemo(() => Object.fromEntries(new URLSearchParams(search)), [search]);
}

/** Changes some values of the query. With `replace`, the Back button skips the change. */
export function setAddress(values: Values, replace = false): void {
  navigate(location.pathname + withValues(location.search, values), { replace });
}

/** The present address with some values changed, for a `Link`. */
export function hereWith(values: Values): string {
  return `~${location.pathname}${withValues(location.search, values)}`;
}

export function pathWith(path: string, values: Values): string {
  return path + withValues("", values);
}

export interface Selection {
  dag_run_id?: string | null;
  task_id?: string | null;
  map_index?: number | null;
  try_number?: number | null;
}

/** The values that select a run or a task, and drop what belonged to the last selection. */
export function selecting({ dag_run_id, task_id, map_index, try_number }: Selection): Values {
  return { dag_run_id, task_id, map_index: map_index === -1 ? null : map_index, try_number: try_number || null, page: null, find: null };
}

/** The page of a DAG, a run or a task. Package weblink writes the same address for `log_url`. */
export function dagPath(dagId: string, selection: Selection = {}, view = "grid"): string {
  return pathWith(`/dags/${encodeURIComponent(dagId)}/${view}`, selecting(selection));
}
