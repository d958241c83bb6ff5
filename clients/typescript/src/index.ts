export { Baram } from "./client.js";
export type { BaramOptions, Change, Files, TaskTry, TriggerOptions, WaitOptions } from "./client.js";
export { BaramError, PausedError, unwrap } from "./errors.js";
export { paginate } from "./paging.js";
export type { Patience } from "./patience.js";
export type { components, operations, paths } from "./schema.gen.js";
export type { Query, Schemas } from "./types.js";
