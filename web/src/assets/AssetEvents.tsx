import { unwrap } from "baram-client";
import { Plus } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { Link } from "wouter";
import { parseObject } from "../api/json";
import { useGet } from "../api/queries";
import { baram } from "../api/session";
import { dagPath, hereWith } from "../ui/address";
import { DialogButton } from "../ui/Dialog";
import { Empty, Loaded } from "../ui/feedback";
import { Form, TextField } from "../ui/Form";
import { Facts, Value } from "../ui/layout";
import { State } from "../ui/State";
import { Table, usePage } from "../ui/Table";
import { Time } from "../ui/time";
import { aliasesOf, type Asset, nameOf } from "./names";

/** The updates of one asset, or of all. */
export function AssetEvents({ assets, asset }: { assets: Asset[]; asset?: Asset }): ReactNode {
  const names = useMemo(() => new Map(assets.map((each) => [each.id, nameOf(each)])), [assets]);
  const events = useGet("/datasets/events", { query: { ...usePage(), dataset_id: asset?.id, order_by: "-timestamp" } }, { keep: true });
  return (
    <>
      <div className="row">
        <h2>{asset ? `Updates of ${nameOf(asset)}` : "Updates"}</h2>
        {asset && <Link href={hereWith({ uri: null, page: null })}>Show all</Link>}
        <span className="grow" />
        {asset && (
          <DialogButton
            icon={<Plus />}
            label="Record an update"
            title={`Record an update of ${nameOf(asset)}`}
            needs="create_dataset_event"
          >
            <Form
              submit="Record"
              action={({ extra }) =>
                unwrap(baram.api.POST("/datasets/events", { body: { dataset_uri: asset.uri, extra: parseObject("Extra", extra) } }))
              }
            >
              <TextField label="Extra" name="extra" className="mono" placeholder="{}" hint="DAGs that wait for this asset may start." />
            </Form>
          </DialogButton>
        )}
      </div>
      {asset && <About asset={asset} />}
      <Loaded query={events}>
        {(page) => (
          <Table
            rows={page.dataset_events}
            total={page.total_entries}
            id={(event) => event.id}
            empty={<Empty title="No updates yet" />}
            columns={{
              When: (event) => <Time at={event.timestamp} />,
              Asset: (event) => (
                <Link href={hereWith({ uri: event.dataset_uri, page: null })}>{names.get(event.dataset_id) ?? event.dataset_uri}</Link>
              ),
              By: ({ source_dag_id: dag, source_run_id: dag_run_id, source_task_id: task_id, source_map_index: map_index }) =>
                dag ? (
                  <Link href={dagPath(dag, { dag_run_id, task_id, map_index })}>
                    {dag} › {task_id}
                  </Link>
                ) : (
                  "The API"
                ),
              Started: ({ created_dagruns: runs }) =>
                runs.length === 0 ? null : (
                  <span className="row">
                    {runs.map((run) => (
                      <Link key={run.dag_id} href={dagPath(run.dag_id, run)}>
                        <State state={run.state}>{run.dag_id}</State>
                      </Link>
                    ))}
                  </span>
                ),
              Extra: ({ extra }) => (Object.keys(extra).length === 0 ? null : <code className="clip">{JSON.stringify(extra)}</code>),
            }}
          />
        )}
      </Loaded>
    </>
  );
}

function About({ asset }: { asset: Asset }): ReactNode {
  return (
    <section className="card padded">
      <Facts
        of={{
          URI: <code>{asset.uri}</code>,
          Group: asset.group,
          Aliases: aliasesOf(asset).join(", ") || undefined,
          Extra: Object.keys(asset.extra).length > 0 ? <Value of={asset.extra} /> : undefined,
        }}
      />
    </section>
  );
}
