const stamped = /^\[(\d{4}-\d\d-\d\dT[\d:.]+[+-]\d\d:?\d\d)\] /;
// eslint-disable-next-line no-control-regex -- These are a terminal's colours and cursor moves.
const escapes = /\x1b\[[0-9;?]*[A-Za-z]/g;
const alarming = /\b(ERROR|CRITICAL|FATAL|Traceback)\b|(Error|Exception):|^(error|fatal|panic)\b/;

export function levelOf(line: string): "error" | "warning" | undefined {
  return alarming.test(line) ? "error" : /\bWARN(ING)?\b/.test(line) ? "warning" : undefined;
}

/** Matches a text as it is, in any case. */
export function patternFor(text: string, flags = "i"): RegExp {
  return new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), flags);
}

/** A log as lines, wrapped into rows and searched. It only grows, and each step looks only at what is new. */
export class LogText {
  readonly lines: string[] = [];
  /** When each line was written, or an empty string. */
  readonly times: string[] = [];
  /** The line that is still being written. It is also the last of `lines`, unless it is empty. */
  private open = "";
  /** How many lines will not change any more. */
  private closed = 0;
  private wrapping = { columns: 0, done: 0, starts: [0] };
  private search = { text: "", done: 0, hits: [] as number[] };

  append(chunk: string): void {
    const parts = (this.open + chunk).split("\n");
    this.open = parts.pop()!;
    this.lines.length = this.times.length = this.closed;
    for (const part of parts) this.add(part);
    this.closed = this.lines.length;
    if (this.open) this.add(this.open);
  }

  private add(raw: string): void {
    const stamp = stamped.exec(raw);
    let line = stamp ? raw.slice(stamp[0].length) : raw;
    if (line.includes("\x1b")) line = line.replace(escapes, "");
    if (line.includes("\t") || line.includes("\r")) line = line.replaceAll("\t", "    ").replaceAll("\r", " ");
    this.lines.push(line);
    this.times.push(stamp?.[1] ?? "");
  }

  /** The first row of each line when rows hold so many characters, and after them the number of rows. */
  rowStarts(columns: number): number[] {
    if (columns !== this.wrapping.columns) this.wrapping = { columns, done: 0, starts: [0] };
    const { starts, done } = this.wrapping;
    for (let i = done; i < this.lines.length; i++) starts[i + 1] = starts[i]! + Math.max(1, Math.ceil(this.lines[i]!.length / columns));
    this.wrapping.done = this.closed;
    return starts;
  }

  /** The lines that contain a text. */
  find(text: string): number[] {
    if (text !== this.search.text) this.search = { text, done: 0, hits: [] };
    const { hits, done } = this.search;
    if (text === "") return hits;
    while ((hits.at(-1) ?? -1) >= done) hits.pop();
    const pattern = patternFor(text);
    for (let i = done; i < this.lines.length; i++) if (pattern.test(this.lines[i]!)) hits.push(i);
    this.search.done = this.closed;
    return hits;
  }
}

/** The line that a row belongs to. */
export function lineAt(starts: number[], row: number): number {
  let [low, high] = [0, starts.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (starts[middle]! <= row) low = middle;
    else high = middle;
  }
  return low;
}
