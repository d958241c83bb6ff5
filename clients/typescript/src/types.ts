import type { components, operations } from "./schema.gen.js";

/** The API's models by name, such as `Schemas["DAGRun"]`. */
export type Schemas = components["schemas"];

/** The query parameters of an operation, such as `Query<"get_dags">`. */
export type Query<Operation extends keyof operations> = NonNullable<operations[Operation]["parameters"]["query"]>;
