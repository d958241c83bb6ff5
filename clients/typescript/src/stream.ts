import { type EventSourceMessage, EventSourceParserStream } from "eventsource-parser/stream";
import { type Answer, unwrap } from "./errors.js";
import { isOutage, type Patience, persist, retryDelay, sleep } from "./patience.js";

type Open = (header: { "Last-Event-ID"?: string }) => Promise<Answer<ReadableStream<BufferSource> | null>>;

/**
 * Yields server-sent events for ever, reconnecting where it left off. A connection that starts afresh rather than
 * resuming yields an event named "start" first. The browser's EventSource will not do: it cannot send a token.
 */
export async function* follow(patience: Patience, open: Open): AsyncGenerator<EventSourceMessage, never> {
  let lastId: string | undefined;
  for (;;) {
    const body = await persist(patience, () => unwrap(open({ "Last-Event-ID": lastId })));
    const events = body!.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).getReader();
    try {
      if (lastId === undefined) yield { event: "start", data: "" };
      for (let next = await events.read(); !next.done; next = await events.read()) {
        lastId = next.value.id ?? lastId;
        yield next.value;
      }
    } catch (error) {
      if (!isOutage(error)) throw error;
    } finally {
      await events.cancel().catch(() => {}); // A broken stream refuses, and is closed already.
    }
    await sleep(retryDelay, patience.signal);
  }
}
