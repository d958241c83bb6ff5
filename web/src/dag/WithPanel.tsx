import type { ReactNode } from "react";
import { RunPanel } from "../run/RunPanel";
import { TaskPanel } from "../task/TaskPanel";
import { useAddress } from "../ui/address";

/** Puts the selected task, or with `showsRun` the selected run, beside a view of a DAG. */
export function WithPanel({ dagId, showsRun, children }: { dagId: string; showsRun?: boolean; children: ReactNode }): ReactNode {
  const { dag_run_id, task_id, map_index, wide } = useAddress();
  const run = dag_run_id === undefined ? undefined : { dag_id: dagId, dag_run_id };
  const panel =
    run &&
    (task_id ? (
      <TaskPanel key={`${dag_run_id} ${task_id} ${map_index}`} path={{ ...run, task_id }} mapIndex={Number(map_index ?? -1)} />
    ) : (
      showsRun && <RunPanel key={dag_run_id} path={run} />
    ));
  return (
    <div className="split">
      <div className="canvas" hidden={Boolean(panel && wide)}>
        {children}
      </div>
      {panel && <aside className="panel">{panel}</aside>}
    </div>
  );
}
