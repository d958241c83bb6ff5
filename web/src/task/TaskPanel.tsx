import type { ReactNode } from "react";
import { Link } from "wouter";
import { useGet } from "../api/queries";
import { PanelHeader } from "../dag/PanelHeader";
import { TaskLog } from "../log/TaskLog";
import { hereWith, selecting, useAddress } from "../ui/address";
import { Empty, Loaded } from "../ui/feedback";
import { Tabs } from "../ui/layout";
import { State } from "../ui/State";
import { Table, usePage } from "../ui/Table";
import { Duration, Time } from "../ui/time";
import { instanceName } from "../ui/words";
import { type Instance, instanceRoute, type TaskPath } from "./instance";
import { RenderedFields, TaskDetails } from "./TaskDetails";
import { TaskActions } from "./TaskActions";
import { Verdict } from "./Verdict";
import { XComs } from "./XComs";

const tabs = { logs: "Log", details: "Details", rendered: "Rendered fields", xcom: "XComs" };
const contents = { logs: TaskLog, details: TaskDetails, rendered: RenderedFields, xcom: XComs };

/** One task instance, or the list of them if the task is mapped and no index is chosen. */
export function TaskPanel({ path, mapIndex }: { path: TaskPath; mapIndex: number }): ReactNode {
  const mapped = useGet(`${instanceRoute}/listMapped`, { path, query: usePage() }, { enabled: mapIndex < 0, keep: true });
  const listing = mapIndex < 0 && Boolean(mapped.data?.total_entries);
  const instance = useGet(
    `${instanceRoute}/{map_index}`,
    { path: { ...path, map_index: mapIndex } },
    { enabled: mapIndex >= 0 || (!mapped.isPending && !listing) },
  );
  const { dag_run_id, task_id } = path;
  const above = (
    <>
      <Link href={hereWith(selecting({ dag_run_id }))}>{dag_run_id}</Link>
      {mapIndex >= 0 && (
        <>
          {" "}
          › <Link href={hereWith(selecting({ dag_run_id, task_id }))}>all of {task_id}</Link>
        </>
      )}
    </>
  );
  const state = listing ? (
    <span className="tag">{mapped.data!.total_entries} mapped</span>
  ) : (
    instance.data && <State state={instance.data.state} />
  );
  return (
    <>
      <PanelHeader above={above} title={instanceName({ task_id, map_index: mapIndex })} state={state}>
        {state && <TaskActions path={path} mapIndex={mapIndex} />}
      </PanelHeader>
      {listing ? (
        <MappedList tasks={mapped.data!.task_instances} total={mapped.data!.total_entries} />
      ) : (
        <Loaded query={instance}>{(task) => <OneInstance task={task} />}</Loaded>
      )}
    </>
  );
}

function OneInstance({ task }: { task: Instance }): ReactNode {
  const asked = useAddress().tab ?? "";
  const tab = Object.hasOwn(tabs, asked) ? (asked as keyof typeof tabs) : "logs";
  const Content = contents[tab];
  return (
    <>
      <Verdict task={task} />
      <Tabs label="Views of the task" tabs={tabs} current={tab} href={(tab) => hereWith({ tab, page: null })} />
      <Content task={task} />
    </>
  );
}

function MappedList({ tasks, total }: { tasks: Instance[]; total: number }): ReactNode {
  return (
    <div className="body stack">
      <Table
        rows={tasks}
        total={total}
        id={(task) => task.map_index}
        empty={<Empty title="No instances on this page" />}
        columns={{
          Instance: (task) => (
            <Link href={hereWith(selecting({ ...task, try_number: null }))}>
              {instanceName(task)} {task.rendered_map_index}
            </Link>
          ),
          State: (task) => <State state={task.state} />,
          Tries: (task) => task.try_number,
          Started: (task) => (task.try_number > 0 ? <Time at={task.start_date} /> : null),
          Duration: (task) => (task.try_number > 0 ? <Duration of={task} /> : null),
        }}
      />
    </div>
  );
}
