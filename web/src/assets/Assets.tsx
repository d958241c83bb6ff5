import { Database, Workflow } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { Link } from "wouter";
import { useAllAssets } from "../api/everything";
import { Diagram } from "../graph/Diagram";
import { layOut } from "../graph/layout";
import { dagPath, hereWith, useAddress } from "../ui/address";
import { Empty, Loaded } from "../ui/feedback";
import { Page, SearchFilter } from "../ui/layout";
import { AssetEvents } from "./AssetEvents";
import { type Asset, nameOf, searchText } from "./names";

export function Assets(): ReactNode {
  const { uri } = useAddress();
  return (
    <Page
      title="Assets"
      about="What tasks update, and the DAGs that start when they do."
      actions={<SearchFilter name="search" label="Search assets" />}
    >
      <Loaded query={useAllAssets()}>
        {(assets) =>
          assets.length === 0 ? (
            <div className="card">
              <Empty title="No assets">
                Name one in a task's <code>outlets</code>, or in a DAG's <code>schedule</code>.
              </Empty>
            </div>
          ) : (
            <>
              <Lineage assets={assets} />
              <AssetEvents assets={assets} asset={assets.find((asset) => asset.uri === uri)} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function Lineage({ assets }: { assets: Asset[] }): ReactNode {
  const { uri, search = "" } = useAddress();
  const { layout, labels } = useMemo(() => {
    const labels = new Map<string, string>();
    const node = (kind: string, key: string, label = key): string => {
      labels.set(`${kind}:${key}`, label);
      return `${kind}:${key}`;
    };
    const edges = assets
      .filter((asset) => searchText(asset).includes(search.toLowerCase()))
      .flatMap((asset) => {
        const producers = [...new Set(asset.producing_tasks.map(({ dag_id }) => node("dag", dag_id)))];
        const id = node("asset", asset.uri, nameOf(asset));
        return [
          ...producers.map((dag): [string, string] => [dag, id]),
          ...asset.consuming_dags.map(({ dag_id }): [string, string] => [id, node("dag", dag_id)]),
        ];
      });
    return { labels, layout: layOut({ nodes: [...labels].map(([id, label]) => ({ id, label })), frames: [], edges }) };
  }, [assets, search]);
  const render = (id: string): ReactNode => {
    const label = labels.get(id)!;
    const isDag = id.startsWith("dag:");
    const key = id.slice(id.indexOf(":") + 1);
    return (
      <Link
        className={isDag ? "node" : "node asset"}
        title={key}
        draggable={false}
        href={isDag ? dagPath(key) : hereWith({ uri: key, page: null })}
        aria-current={!isDag && key === uri}
      >
        {isDag ? <Workflow /> : <Database />}
        <span>
          <b className="clip">{label}</b>
          <small>{isDag ? "DAG" : "Asset"}</small>
        </span>
      </Link>
    );
  };
  return (
    <div className="card lineage">
      {labels.size > 0 ? (
        <Diagram label="Graph of assets and DAGs" layout={layout} selected={`asset:${uri}`} render={render} />
      ) : (
        <Empty title="No asset matches" />
      )}
    </div>
  );
}
