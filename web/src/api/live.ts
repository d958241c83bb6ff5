import type { Query } from "@tanstack/react-query";
import type { Schemas } from "baram-client";
import { useEffect, useState } from "react";
import { applyEvents } from "../grid/applyEvents";
import { cache, type GetOptions } from "./queries";
import { baram } from "./session";

type Event = Schemas["Event"];
type Key = [path: string, params: { path?: Partial<Record<"dag_id" | "dag_run_id", string>>; query?: { dag_id?: string } }];

/** The routes whose answers each kind of event can change. */
const staleAfter: Record<Event["type"], RegExp> = {
  dag: /^\/(dags|dagS|dagWarnings|importErrors|datasets|backfills)/,
  dag_run: /^\/(dags$|dagStats|backfills|datasets\/|webhookDeliveries)|\/(details|grid|dagRuns)/,
  task_instance: /\/(grid|taskInstances|\{dag_run_id\}$)|^\/(pools|queues|workers|datasets\/)/,
};

function concerns(query: Query, event: Event): boolean {
  const custom = query.meta?.staleOn as GetOptions["staleOn"];
  if (custom) return custom(event);
  const [route, params] = query.queryKey as Key;
  const dag = params.path?.dag_id ?? params.query?.dag_id;
  const run = params.path?.dag_run_id;
  const matches = (wanted?: string, actual?: string): boolean => !wanted || wanted === "~" || !actual || wanted === actual;
  return matches(dag, event.dag_id) && matches(run, event.dag_run_id) && staleAfter[event.type].test(route);
}

/** Brings the cache up to date with a batch of events, or with anything at all if some were missed. */
async function refresh(events: Event[], missed: boolean): Promise<void> {
  const predicate = (query: Query): boolean => missed || events.some((event) => concerns(query, event));
  // An answer that is on its way may be older than the events, so it has to land first.
  await cache.refetchQueries({ predicate, fetchStatus: "fetching" }, { cancelRefetch: false });
  const current = new Set<Query>();
  for (const query of missed ? [] : cache.getQueryCache().findAll({ queryKey: ["/dags/{dag_id}/grid"], type: "active", predicate })) {
    const grid = query.state.data as Schemas["Grid"] | undefined;
    const patched =
      grid &&
      applyEvents(
        grid,
        events.filter((event) => concerns(query, event)),
      );
    if (!patched) continue;
    cache.setQueryData(query.queryKey, patched);
    current.add(query);
  }
  await cache.invalidateQueries({ predicate: (query) => !current.has(query) && predicate(query) });
}

const mostPending = 20_000;
const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

async function listen(signal: AbortSignal, setConnected: (connected: boolean) => void): Promise<void> {
  let pending: Event[] = [];
  let missed = false;
  let refreshing = false;
  const drain = async (): Promise<void> => {
    refreshing = true;
    while ((pending.length > 0 || missed) && !signal.aborted) {
      const started = performance.now();
      const done = refresh(pending, missed);
      [pending, missed] = [[], false];
      await done;
      // The slower the server answers, the less often it is asked.
      await pause(Math.min(5000, Math.max(300, 2 * (performance.now() - started))));
    }
    refreshing = false;
  };
  while (!signal.aborted) {
    try {
      // Giving up at the first outage, and starting afresh, makes the first item tell that the server is back.
      for await (const change of baram.events(undefined, { signal, maxOutage: 0 })) {
        setConnected(true);
        if (change.type === "reset" || pending.length >= mostPending) [pending, missed] = [[], true];
        else pending.push(change);
        if (!refreshing) void drain();
      }
    } catch {
      if (!signal.aborted) setConnected(false);
      await pause(2000);
    }
  }
}

/** Keeps every answer on the page current, and returns whether the server can be reached. */
export function useLiveUpdates(enabled: boolean): boolean {
  const [connected, setConnected] = useState(true);
  const visible = useVisible();
  useEffect(() => {
    if (!enabled || !visible) return;
    const stop = new AbortController();
    void listen(stop.signal, setConnected);
    return () => stop.abort();
  }, [enabled, visible]);
  return connected;
}

/** A browser opens six HTTP/1 connections to a host, so tabs in the background must not each hold a stream. */
export function useVisible(): boolean {
  const [visible, setVisible] = useState(!document.hidden);
  useEffect(() => {
    const update = (): void => setVisible(!document.hidden);
    document.addEventListener("visibilitychange", update);
    return () => document.removeEventListener("visibilitychange", update);
  }, []);
  return visible;
}
