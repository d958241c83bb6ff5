import { type TaskTry, unwrap } from "baram-client";
import { ChevronDown, ChevronUp, Download, Search } from "lucide-react";
import { type ReactNode, useDeferredValue, useState } from "react";
import { baram } from "../api/session";
import { type Instance, instanceRoute, pathOf, useTries } from "../task/instance";
import { ActionButton, download } from "../ui/actions";
import { setAddress, useAddress } from "../ui/address";
import { Empty, Problem } from "../ui/feedback";
import { count, words } from "../ui/words";
import { LogLines } from "./LogLines";
import { useLog } from "./useLog";

export function TaskLog({ task }: { task: Instance }): ReactNode {
  const try_number = Number(useAddress().try_number ?? task.try_number);
  const tries = useTries(task).data?.task_instances ?? [];
  if (task.try_number === 0) return <Empty title="No log">This task has not been tried.</Empty>;
  const picker = (
    <select
      aria-label="Try"
      value={try_number}
      onChange={({ target }) => setAddress({ try_number: Number(target.value) === task.try_number ? null : target.value })}
    >
      {tries.map((one) => (
        <option key={one.try_number} value={one.try_number}>
          Try {one.try_number}
          {one.state && `: ${words(one.state)}`}
        </option>
      ))}
    </select>
  );
  // A sensor that is rescheduled adds to the log of the same try, so each new start reads it again.
  return (
    <TryLog
      key={`${try_number} ${try_number === task.try_number && task.queued_when}`}
      of={{ ...pathOf(task), try_number }}
      picker={picker}
    />
  );
}

async function save({ try_number, map_index, ...path }: TaskTry): Promise<void> {
  const params = { path: { ...path, task_try_number: try_number }, query: { map_index, full_content: true } };
  download(
    `${path.dag_id}.${path.task_id}.${try_number}.log`,
    await unwrap(baram.api.GET(`${instanceRoute}/logs/{task_try_number}`, { params, headers: { Accept: "text/plain" }, parseAs: "blob" })),
  );
}

function TryLog({ of, picker }: { of: TaskTry; picker: ReactNode }): ReactNode {
  const { text, ended, error } = useLog(of);
  const typed = useAddress().find ?? "";
  const [step, setStep] = useState(0);
  const search = useDeferredValue(typed);
  const hits = text.find(search);
  const place = Math.min(step, hits.length - 1);
  const move = (by: number): void => setStep((place + by + hits.length) % Math.max(1, hits.length));
  return (
    <>
      <div className="toolbar">
        {picker}
        <label className="search">
          <Search />
          <input
            type="search"
            aria-label="Search the log"
            placeholder="Search the log"
            value={typed}
            onChange={({ target }) => {
              setAddress({ find: target.value }, true);
              setStep(0);
            }}
            onKeyDown={(event) => event.key === "Enter" && move(event.shiftKey ? -1 : 1)}
          />
        </label>
        {search && (
          <span className="joined">
            <button aria-label="Previous match" disabled={hits.length === 0} onClick={() => move(-1)}>
              <ChevronUp />
            </button>
            <button aria-label="Next match" disabled={hits.length === 0} onClick={() => move(1)}>
              <ChevronDown />
            </button>
          </span>
        )}
        <span className="grow" />
        <small>
          {search ? `${place + 1} of ${count(hits.length, "line")}` : count(text.lines.length, "line")}
          {!ended && " so far"}
        </small>
        <ActionButton className="plain" aria-label="Download the log" title="Download the log" needs="get_log" action={() => save(of)}>
          <Download />
        </ActionButton>
      </div>
      <Problem error={error} />
      <LogLines text={text} search={search} target={hits[place]} />
    </>
  );
}
