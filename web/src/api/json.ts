declare global {
  interface JSON {
    rawJSON?: (text: string) => unknown;
  }
}

/** Parses JSON so that a number too long for a double, such as a 64-bit id, keeps its digits when written again. */
export function parseExact(text: string): unknown {
  if (!/[:,[\s]-?\d{16}|^-?\d{16}/.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_key, value: unknown, context?: { source?: string }) =>
    Number.isInteger(value) && !Number.isSafeInteger(value) && context?.source && JSON.rawJSON ? JSON.rawJSON(context.source) : value,
  );
}

/** Parses what was typed into a field, and names the field if it is not JSON. */
export function parseField(label: string, text: string): unknown {
  try {
    return parseExact(text);
  } catch (cause) {
    throw new Error(`${label} is not valid JSON: ${(cause as Error).message}`, { cause });
  }
}

/** Parses a field that holds a JSON object, or nothing. */
export function parseObject(label: string, text = ""): Record<string, unknown> {
  const value = parseField(label, text.trim() || "{}");
  if (typeof value !== "object" || value === null || Array.isArray(value))
    throw new Error(`${label} must be a JSON object, such as {"key": "value"}`);
  return value as Record<string, unknown>;
}

/** Shows text as it is, and any other value as JSON. */
export function pretty(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value, null, 2);
}
