import { type ReactNode, useEffect, useState } from "react";
import { Stored, useStored } from "../api/stored";

export type Zone = "utc" | "local";
export const zone = new Stored<Zone>("baram:zone", "utc");

/** Writes a time as 2026-01-31 06:00:00. */
export function formatTime(time: string | number, where: Zone): string {
  const date = new Date(time);
  const shift = where === "utc" ? 0 : date.getTimezoneOffset() * 60_000;
  return new Date(date.getTime() - shift).toISOString().slice(0, 19).replace("T", " ");
}

/** Reads the value of a datetime-local field in the zone that the page shows. */
export function readTime(value: string): string {
  return new Date(zone.get() === "utc" ? `${value}Z` : value).toISOString();
}

export function formatDuration(seconds: number): string {
  if (seconds < 0.9995) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 59.95) return `${Number(seconds.toFixed(1))} s`;
  const whole = Math.round(seconds);
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}

export interface Span {
  start_date?: string | null;
  end_date?: string | null;
}

/** How long something took, or has taken so far. */
export function secondsOf({ start_date, end_date }: Span, now: number): number {
  return start_date ? Math.max(0, ((end_date ? Date.parse(end_date) : now) - Date.parse(start_date)) / 1000) : 0;
}

/** The present time, which moves on every so many milliseconds unless that is false. */
export function useNow(every: number | false): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (!every) return;
    const timer = setInterval(() => setNow(Date.now()), every);
    return () => clearInterval(timer);
  }, [every]);
  return now;
}

export const nothing = <span className="muted">–</span>;

export function Time({ at }: { at?: string | null }): ReactNode {
  const where = useStored(zone);
  return at ? (
    <time dateTime={at} title={at}>
      {formatTime(at, where)}
    </time>
  ) : (
    nothing
  );
}

const relative = new Intl.RelativeTimeFormat("en");

/** Shows a time as its distance from now, as in "5 minutes ago". */
export function Ago({ at }: { at?: string | null }): ReactNode {
  const where = useStored(zone);
  const now = useNow(20_000);
  if (!at) return nothing;
  const minutes = (Date.parse(at) - now) / 60_000;
  const far = Math.abs(minutes);
  const [size, unit] = far < 60 ? ([1, "minute"] as const) : far < 2880 ? ([60, "hour"] as const) : ([1440, "day"] as const);
  return (
    <time dateTime={at} title={formatTime(at, where)}>
      {far < 1 ? "just now" : relative.format(Math.round(minutes / size), unit)}
    </time>
  );
}

export function Duration({ of }: { of: Span }): ReactNode {
  const now = useNow(Boolean(of.start_date) && !of.end_date && 1000);
  return of.start_date ? <span className="nowrap">{formatDuration(secondsOf(of, now))}</span> : nothing;
}
