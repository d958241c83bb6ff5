import type { Schemas } from "baram-client";
import { parseField, pretty } from "../api/json";
import type { Values } from "../ui/Form";

/** The part of JSON Schema that shapes a field. The server checks all of it. */
interface Schema {
  type?: string | string[];
  title?: string;
  description?: string;
  enum?: unknown[];
  format?: string;
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
}

export interface Param {
  name: string;
  value: unknown;
  schema: Schema;
  kind: "choice" | "boolean" | "integer" | "number" | "string" | "json";
  nullable: boolean;
}

export function paramsOf(dag: Schemas["DAGDetail"]): Param[] {
  return Object.entries((dag.params ?? {}) as Record<string, { value: unknown; schema: Schema }>).map(([name, { value, schema }]) => {
    const declared = [schema.type ?? []].flat();
    const types = declared.length > 0 ? declared.filter((type) => type !== "null") : [value === null ? "string" : typeof value];
    const simple = (["boolean", "integer", "number", "string"] as const).find((type) => types.length === 1 && types[0] === type);
    return {
      name,
      value,
      schema,
      kind: schema.enum ? "choice" : (simple ?? "json"),
      nullable: declared.includes("null") || (declared.length === 0 && value === null),
    };
  });
}

export const fieldName = (param: Param): string => `param:${param.name}`;

/** What a param's field holds before it is touched. */
export function initialText({ kind, value }: Param): string {
  if (value === null) return "";
  return kind === "json" ? JSON.stringify(value, null, 2) : kind === "choice" ? JSON.stringify(value) : pretty(value);
}

/** The conf that a form stands for. It holds only what was changed, so that the other params keep their defaults. */
export function confOf(params: Param[], values: Values): Record<string, unknown> {
  const changed = params.flatMap((param): [string, unknown][] => {
    const typed = values[fieldName(param)];
    const text = param.kind === "boolean" ? String(typed !== undefined) : (typed ?? "");
    if (text === initialText(param) || (text === "false" && param.kind === "boolean" && param.value === null && param.nullable)) return [];
    if (text === "" && (param.nullable || param.kind !== "string")) return [[param.name, null]];
    return [[param.name, param.kind === "string" ? text : parseField(param.name, text)]];
  });
  return Object.fromEntries(changed);
}
