import type { TaskTry } from "baram-client";
import { useEffect, useState } from "react";
import { useVisible } from "../api/live";
import { baram } from "../api/session";
import { LogText } from "./LogText";

interface Log {
  text: LogText;
  ended: boolean;
  error: Error | null;
}

/** Reads the log of a try as it is written. The page is drawn ten times a second at most, however fast that is. */
export function useLog({ dag_id, dag_run_id, task_id, map_index, try_number }: TaskTry): Log {
  const [log, setLog] = useState<Log>(() => ({ text: new LogText(), ended: false, error: null }));
  const reading = useVisible() && !log.ended;
  useEffect(() => {
    if (!reading) return;
    const stop = new AbortController();
    const text = new LogText();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const show = (ended: boolean, error: Error | null = null): void => {
      clearTimeout(timer);
      timer = undefined;
      if (!stop.signal.aborted) setLog({ text, ended, error });
    };
    const read = async (): Promise<void> => {
      for await (const chunk of baram.followLog(
        { dag_id, dag_run_id, task_id, map_index, try_number },
        { signal: stop.signal, maxOutage: Infinity },
      )) {
        text.append(chunk);
        timer ??= setTimeout(() => show(false), 100);
      }
    };
    read().then(
      () => show(true),
      (error: Error) => show(true, error),
    );
    return () => stop.abort();
  }, [dag_id, dag_run_id, task_id, map_index, try_number, reading]);
  return log;
}
