import type { ReactNode } from "react";
import { useGet } from "../api/queries";
import { Empty, Loaded } from "../ui/feedback";
import { Value } from "../ui/layout";
import { Table, usePage } from "../ui/Table";
import { type Instance, instanceRoute } from "./instance";

export function XComs({ task }: { task: Instance }): ReactNode {
  const { dag_id, dag_run_id, task_id, map_index } = task;
  const entries = useGet(`${instanceRoute}/xcomEntries`, { path: { dag_id, dag_run_id, task_id }, query: { ...usePage(), map_index } });
  return (
    <div className="body stack">
      <Loaded query={entries}>
        {(page) => (
          <Table
            rows={page.xcom_entries}
            total={page.total_entries}
            id={({ key, timestamp }) => `${key} ${timestamp}`}
            empty={<Empty title="No XComs">A task's result, and whatever it pushes, appears here.</Empty>}
            columns={{ Key: ({ key }) => <code className="nowrap">{key}</code>, Value: ({ key }) => <XComValue task={task} name={key} /> }}
          />
        )}
      </Loaded>
    </div>
  );
}

function XComValue({ task: { dag_id, dag_run_id, task_id, map_index }, name }: { task: Instance; name: string }): ReactNode {
  // A value can be large, so it is read again only when its row is replaced, which a new timestamp does.
  const entry = useGet(
    `${instanceRoute}/xcomEntries/{xcom_key}`,
    { path: { dag_id, dag_run_id, task_id, xcom_key: name }, query: { map_index, stringify: false } },
    { staleOn: () => false },
  );
  return <Loaded query={entry}>{({ value }) => <Value of={value} />}</Loaded>;
}
