import createClient, { type Client, createQuerySerializer } from "openapi-fetch";
import { PausedError, unwrap } from "./errors.js";
import { type Patience, persist, retryDelay, sleep } from "./patience.js";
import type { paths } from "./schema.gen.js";
import { follow } from "./stream.js";
import type { Query, Schemas } from "./types.js";

export interface BaramOptions {
  /** The server's address, with its path prefix but without `/api/v1`. In a browser it may be relative to the page. */
  server: string;
  token?: string;
  fetch?: (request: Request) => Promise<Response>;
}

/** The contents of an upload by relative path. */
export type Files = Record<string, BlobPart>;

export interface WaitOptions extends Patience {
  /** The tasks whose values the ended run has in `results`. A trigger makes no run if the DAG lacks one of them. */
  result?: string[];
}

export interface TriggerOptions extends WaitOptions {
  /** A second trigger with this key answers with the first run. A random key is used unless it is set. */
  idempotencyKey?: string;
}

/** Names one try of a task. A `TaskInstance` is one, for its latest try. */
export type TaskTry = Pick<Schemas["TaskInstance"], "dag_id" | "dag_run_id" | "task_id" | "try_number"> & {
  map_index?: number;
};

/** What `Baram.events` yields. "reset" means that changes may have been missed: read the current state again. */
export type Change = Schemas["Event"] | { type: "reset" };

// Shorter than the idle timeouts that proxies commonly have.
const waitSeconds = 25;

const serializeQuery = createQuerySerializer<Record<string, unknown>>();

/** A connection to one Baram server. */
export class Baram {
  /** Every operation, typed by its path: `baram.api.GET("/dags/{dag_id}", { params: { path: { dag_id } } })`. */
  readonly api: Client<paths>;
  /** Sent with each request. `login` sets it. */
  token: string | undefined;

  constructor({ server, token, fetch }: BaramOptions) {
    this.token = token;
    this.api = createClient<paths>({
      baseUrl: new URL(`${server.replace(/\/+$/, "")}/api/v1`, globalThis.location?.href).href,
      fetch,
      // The one list that is separated by commas rather than repeated.
      querySerializer: (query: { update_mask?: string[] }) => serializeQuery({ ...query, update_mask: query.update_mask?.join(",") }),
    });
    this.api.use({
      onRequest: ({ request }) => {
        if (this.token) request.headers.set("Authorization", `Bearer ${this.token}`);
      },
    });
  }

  /** Exchanges a password for a token, and uses it from now on. */
  async login(username: string, password: string): Promise<Schemas["AccessToken"]> {
    const session = await unwrap(this.api.POST("/auth/token", { body: { username, password } }));
    this.token = session.access_token;
    return session;
  }

  /** Uploads DAG files and their helpers, or one archive. All or nothing: a `BaramError` lists every problem. */
  upload(files: Files, query?: Query<"upload_dags">): Promise<Schemas["UploadResult"]> {
    const file = Object.entries(files).map(([path, content]) => new File([content], path));
    const form = new FormData();
    for (const part of file) form.append("file", part);
    return unwrap(this.api.POST("/dags", { params: { query }, body: { file }, bodySerializer: () => form }));
  }

  /** Returns the files of a version as a tar.gz. Uploading it makes the same version on another server. */
  download(dag_id: string, version: number): Promise<Blob> {
    return unwrap(this.api.GET("/dags/{dag_id}/versions/{version}/files", { params: { path: { dag_id, version } }, parseAs: "blob" }));
  }

  /** Starts a run, exactly once even if the request has to be repeated. */
  trigger(dag_id: string, body: Schemas["TriggerDAGRun"] = {}, options: TriggerOptions = {}): Promise<Schemas["DAGRun"]> {
    // Browsers offer randomUUID only over HTTPS.
    const key = options.idempotencyKey ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
    const params = { path: { dag_id }, query: { wait: 0, result: options.result }, header: { "Idempotency-Key": key } };
    return persist(options, () => unwrap(this.api.POST("/dags/{dag_id}/dagRuns", { params, body, signal: options.signal })));
  }

  /** Returns a run once its state is "success" or "failed". Throws a `PausedError` if its DAG is paused. */
  async wait(dag_id: string, dag_run_id: string, options: WaitOptions = {}): Promise<Schemas["DAGRun"]> {
    const { result, ...patience } = options;
    const { signal } = patience;
    for (;;) {
      let timeout = waitSeconds;
      const run = await persist(patience, () => {
        const params = { path: { dag_id, dag_run_id }, query: { timeout, result } };
        timeout = 0; // A repeat is answered at once, which tells that the server is back.
        return unwrap(this.api.GET("/dags/{dag_id}/dagRuns/{dag_run_id}/wait", { params, signal }));
      });
      if (run.state === "success" || run.state === "failed") return run;
      const dag = await persist(patience, () => unwrap(this.api.GET("/dags/{dag_id}", { params: { path: { dag_id } }, signal })));
      if (dag.is_paused) throw new PausedError(run);
      await sleep(retryDelay, signal);
    }
  }

  /** Starts a run and waits for its end. A failed run is returned, not thrown: check its `state`. */
  async triggerAndWait(dag_id: string, body?: Schemas["TriggerDAGRun"], options?: TriggerOptions): Promise<Schemas["DAGRun"]> {
    const run = await this.trigger(dag_id, body, options);
    return this.wait(dag_id, run.dag_run_id!, options);
  }

  /** Yields the text of a log from its start, as it is written, until the try is over. */
  async *followLog(of: TaskTry, patience: Patience = {}): AsyncGenerator<string, void> {
    const { dag_id, dag_run_id, task_id, try_number, map_index } = of;
    const events = follow(patience, (header) =>
      this.api.GET("/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}/logs/{task_try_number}", {
        params: { path: { dag_id, dag_run_id, task_id, task_try_number: try_number }, query: { follow: true, map_index }, header },
        parseAs: "stream",
        signal: patience.signal,
      }),
    );
    for await (const { event, data } of events) {
      if (event === "end") return;
      if (event === "log") yield (JSON.parse(data) as Schemas["LogChunk"]).content;
    }
  }

  /** Yields changes of state until it is stopped. The first is a "reset": state that is read after it misses nothing. */
  async *events(query?: Query<"get_events">, patience: Patience = {}): AsyncGenerator<Change, void> {
    const events = follow(patience, (header) =>
      this.api.GET("/events", { params: { query, header }, parseAs: "stream", signal: patience.signal }),
    );
    for await (const { event, data } of events) {
      yield event === "start" || event === "reset" ? { type: "reset" } : (JSON.parse(data) as Schemas["Event"]);
    }
  }
}
