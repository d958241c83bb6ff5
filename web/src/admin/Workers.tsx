import type { Schemas } from "baram-client";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useGet } from "../api/queries";
import { dagPath } from "../ui/address";
import { Empty, Loaded } from "../ui/feedback";
import { Meter, Page } from "../ui/layout";
import { State } from "../ui/State";
import { Table, usePage } from "../ui/Table";
import { Ago, Duration } from "../ui/time";
import { instanceName } from "../ui/words";

const looks = { running: "running", draining: "up_for_reschedule", disconnected: "up_for_retry", lost: "failed" };

export function Workers(): ReactNode {
  return (
    <Page title="Workers" about="The machines that take tasks from queues, and what waits for them.">
      <Queues />
      <Loaded query={useGet("/workers", { query: usePage() }, { keep: true, poll: true })}>
        {(page) => (
          <Table
            rows={page.workers}
            total={page.total_entries}
            id={(worker) => worker.worker_id}
            empty={
              <Empty title="No workers">
                Only the <code>queue</code> executor needs them. Start one with <code>baram worker</code>.
              </Empty>
            }
            columns={{
              Worker: (worker) => (
                <>
                  <b>{worker.hostname}</b>
                  <small className="clip">
                    {worker.worker_id} · {worker.version}
                  </small>
                </>
              ),
              State: ({ state }) => <State state={looks[state]}>{state}</State>,
              Queues: ({ queues }) => (
                <span className="row">
                  {queues.map((queue) => (
                    <span key={queue} className="tag">
                      {queue}
                    </span>
                  ))}
                </span>
              ),
              "Slots in use": ({ tasks, concurrency }) => (
                <span className="row">
                  <Meter parts={{ running: tasks.length }} total={concurrency} />
                  {tasks.length} of {concurrency}
                </span>
              ),
              Tasks: ({ tasks }) => (tasks.length === 0 ? null : <Tasks tasks={tasks} />),
              "Last seen": (worker) => <Ago at={worker.last_seen_at} />,
            }}
          />
        )}
      </Loaded>
    </Page>
  );
}

function Queues(): ReactNode {
  return (
    <Loaded query={useGet("/queues", { query: { limit: 1000 } }, { poll: true })}>
      {({ queues }) =>
        queues.length > 0 && (
          <Table
            rows={queues}
            id={(queue) => queue.name}
            empty={null}
            columns={{
              Queue: (queue) => <b>{queue.name}</b>,
              Workers: ({ workers, queued }) =>
                workers === 0 && queued > 0 ? <span className="tag error">no worker takes its tasks</span> : workers,
              Running: (queue) => queue.running,
              Waiting: (queue) => queue.queued,
              "Longest wait": (queue) => <Duration of={{ start_date: queue.oldest_queued_at }} />,
            }}
          />
        )
      }
    </Loaded>
  );
}

function Tasks({ tasks }: { tasks: Schemas["WorkerTask"][] }): ReactNode {
  return (
    <div className="few">
      {tasks.map((task) => (
        <div key={`${task.dag_id} ${task.dag_run_id} ${instanceName(task)}`}>
          <Link href={dagPath(task.dag_id, task)}>
            {task.dag_id} › {instanceName(task)}
          </Link>{" "}
          <small>
            <Duration of={task} />
          </small>
        </div>
      ))}
    </div>
  );
}
