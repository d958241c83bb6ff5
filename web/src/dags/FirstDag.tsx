import type { ReactNode } from "react";
import { useMay } from "../api/queries";
import { baram } from "../api/session";
import { ActionButton } from "../ui/actions";
import { Empty } from "../ui/feedback";
import { Value } from "../ui/layout";

const example = `dag_id: hello
tasks:
  - task_id: greet
    operator: bash
    bash_command: echo "Hello on {{ ds }}"
  - task_id: count
    operator: bash
    bash_command: seq 3
    upstream: [greet]
`;

export function FirstDag(): ReactNode {
  if (!useMay()("upload_dags")) return <Empty title="No DAGs yet">Someone with the role Op or Admin can upload one.</Empty>;
  return (
    <Empty title="Add your first DAG">
      <div className="stack first-dag">
        <p>Drop a YAML file or an Airflow Python file anywhere on this page, or start with this one.</p>
        <Value of={example} />
        <ActionButton className="primary" needs="upload_dags" action={() => baram.upload({ "hello.yaml": example })}>
          Add this example
        </ActionButton>
        <p>
          From a terminal or a pipeline: <code>baram dags push hello.yaml</code>
        </p>
      </div>
    </Empty>
  );
}
