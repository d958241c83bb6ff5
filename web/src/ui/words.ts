/** Counts things, as in "1 task" and "2,000 tasks". */
export function count(n: number, noun: string): string {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

/** Turns a name of the API, such as upstream_failed, into words. */
export function words(name: string): string {
  return name.replaceAll("_", " ");
}

export function instanceName({ task_id, map_index }: { task_id: string; map_index?: number | null }): string {
  return (map_index ?? -1) >= 0 ? `${task_id} [${map_index}]` : task_id;
}

/** Splits a field that holds a list separated by commas. */
export function listOf(text = ""): string[] {
  return text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
}

/** The API has Airflow 2's word for a run that assets have started. */
export function runTypeName(type: string): string {
  return words(type === "dataset_triggered" ? "asset_triggered" : type);
}
