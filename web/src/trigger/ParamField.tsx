import type { ReactNode } from "react";
import { pretty } from "../api/json";
import { Check, Choice, Field, TextField } from "../ui/Form";
import { fieldName, initialText, type Param } from "./params";

export function ParamField({ param }: { param: Param }): ReactNode {
  const { schema, kind, nullable } = param;
  const field = { label: schema.title ?? param.name, name: fieldName(param), hint: schema.description, defaultValue: initialText(param) };
  const required = !nullable && (kind !== "string" || param.value === null);
  switch (kind) {
    case "boolean":
      return (
        <div className="field">
          <Check label={field.label} name={field.name} defaultChecked={param.value === true} />
          {field.hint && <small>{field.hint}</small>}
        </div>
      );
    case "choice": {
      const options = schema
        .enum!.filter((option) => option !== null)
        .map((option): [string, string] => [JSON.stringify(option), pretty(option)]);
      return <Choice {...field} required={required} options={nullable || param.value === null ? [["", "None"], ...options] : options} />;
    }
    case "integer":
    case "number":
      return (
        <Field
          {...field}
          required={required}
          type="number"
          step={kind === "integer" ? 1 : "any"}
          min={schema.minimum}
          max={schema.maximum}
        />
      );
    case "string":
      if (schema.format === "multiline" || field.defaultValue.includes("\n")) return <TextField {...field} required={required} />;
      return (
        <Field
          {...field}
          required={required}
          type={schema.format === "date" ? "date" : "text"}
          minLength={schema.minLength}
          maxLength={schema.maxLength}
        />
      );
    case "json":
      return <TextField {...field} required={required} className="mono" hint={field.hint ?? "As JSON."} />;
  }
}
