import type { Schemas } from "./types.js";

/** A refusal or a failure. Its message is the server's `detail`, which names the cause and the remedy. */
export class BaramError extends Error {
  override readonly name = "BaramError";
  readonly status: number;
  /** Every problem of a refused upload. */
  readonly findings: Schemas["Finding"][];

  constructor(response: Response, body: unknown) {
    // A proxy in front of the server answers with a page of its own.
    const problem: Partial<Schemas["Error"]> = typeof body === "object" && body !== null ? body : {};
    super(problem.detail ?? `${response.url} answered with status ${response.status}`);
    this.status = response.status;
    this.findings = problem.errors ?? [];
  }
}

/** Ends the wait for a run whose DAG is paused. The run stays, and goes on once the DAG is unpaused. */
export class PausedError extends Error {
  override readonly name = "PausedError";

  constructor(readonly run: Schemas["DAGRun"]) {
    super(`the DAG ${run.dag_id} is paused, so its run ${run.dag_run_id} is held: unpause the DAG`);
  }
}

/** What a method of `Baram.api` resolves to. */
export interface Answer<Data> {
  data?: Data;
  error?: unknown;
  response: Response;
}

/** Returns the data of a call, or throws its refusal as a `BaramError`. */
export async function unwrap<Data>(call: Promise<Answer<Data>>): Promise<Data> {
  const { data, error, response } = await call;
  if (!response.ok) throw new BaramError(response, error);
  return data as Data;
}
