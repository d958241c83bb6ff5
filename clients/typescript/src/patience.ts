import { BaramError } from "./errors.js";

/** How a long call rides out a server that is away. */
export interface Patience {
  /** Ends the call, which then throws the signal's reason. */
  signal?: AbortSignal;
  /** Seconds for which the server may stay unreachable before the call fails: 300 unless set. It may be `Infinity`. */
  maxOutage?: number;
  /** Called with the cause when the server goes away, and with `null` when it is back. */
  onOutage?: (cause: Error | null) => void;
}

export const retryDelay = 500;

/** Fetch reports a failed or broken connection as a TypeError. */
export function isOutage(error: unknown): error is Error {
  return error instanceof BaramError ? [502, 503, 504].includes(error.status) : error instanceof TypeError;
}

/** Repeats a call that is safe to repeat until the server answers it. */
export async function persist<Result>(patience: Patience, call: () => Promise<Result>): Promise<Result> {
  let deadline: number | undefined;
  for (;;) {
    try {
      const result = await call();
      if (deadline !== undefined) patience.onOutage?.(null);
      return result;
    } catch (error) {
      if (!isOutage(error)) throw error;
      if (deadline === undefined) patience.onOutage?.(error);
      deadline ??= Date.now() + (patience.maxOutage ?? 300) * 1000;
      if (Date.now() >= deadline) throw error;
    }
    await sleep(retryDelay, patience.signal);
  }
}

export async function sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal?.throwIfAborted();
}
