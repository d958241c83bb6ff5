import type { Schemas } from "baram-client";
import { Database, Workflow } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { Link } from "wouter";
import { useAllDatasets } from "../api/everything";
import { Diagram } from "../graph/Diagram";
import { layOut } from "../graph/layout";
import { dagPath, hereWith, useAddress } from "../ui/address";
import { Empty, Loaded } from "../ui/feedback";
import { Page, SearchFilter } from "../ui/layout";
import { DatasetEvents } from "./DatasetEvents";

type Dataset = Schemas["Dataset"];

export function Datasets(): ReactNode {
  const { uri } = useAddress();
  return (
    <Page
      title="Datasets"
      about="What tasks update, and the DAGs that start when they do."
      actions={<SearchFilter name="search" label="Search datasets" />}
    >
      <Loaded query={useAllDatasets()}>
        {(datasets) =>
          datasets.length === 0 ? (
            <div className="card">
              <Empty title="No datasets">
                Name one in a task's <code>outlets</code>, or in a DAG's <code>schedule</code>.
              </Empty>
            </div>
          ) : (
            <>
              <Lineage datasets={datasets} />
              <DatasetEvents dataset={datasets.find((dataset) => dataset.uri === uri)} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function Lineage({ datasets }: { datasets: Dataset[] }): ReactNode {
  const { uri, search = "" } = useAddress();
  const { layout, labels } = useMemo(() => {
    const labels = new Map<string, string>();
    const node = (kind: string, label: string): string => {
      labels.set(`${kind}:${label}`, label);
      return `${kind}:${label}`;
    };
    const edges = datasets
      .filter((dataset) => dataset.uri.toLowerCase().includes(search.toLowerCase()))
      .flatMap((dataset) => {
        const producers = [...new Set(dataset.producing_tasks.map(({ dag_id }) => node("dag", dag_id)))];
        const id = node("dataset", dataset.uri);
        return [
          ...producers.map((dag): [string, string] => [dag, id]),
          ...dataset.consuming_dags.map(({ dag_id }): [string, string] => [id, node("dag", dag_id)]),
        ];
      });
    return { labels, layout: layOut({ nodes: [...labels].map(([id, label]) => ({ id, label })), frames: [], edges }) };
  }, [datasets, search]);
  const render = (id: string): ReactNode => {
    const label = labels.get(id)!;
    const isDag = id.startsWith("dag:");
    return (
      <Link
        className={isDag ? "node" : "node dataset"}
        title={label}
        draggable={false}
        href={isDag ? dagPath(label) : hereWith({ uri: label, page: null })}
        aria-current={!isDag && label === uri}
      >
        {isDag ? <Workflow /> : <Database />}
        <span>
          <b className="clip">{label}</b>
          <small>{isDag ? "DAG" : "Dataset"}</small>
        </span>
      </Link>
    );
  };
  return (
    <div className="card lineage">
      {labels.size > 0 ? (
        <Diagram label="Graph of datasets and DAGs" layout={layout} selected={`dataset:${uri}`} render={render} />
      ) : (
        <Empty title="No dataset matches" />
      )}
    </div>
  );
}
