import type { Schemas } from "baram-client";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useGet } from "../api/queries";
import { TriggerButton } from "../trigger/TriggerButton";
import { dagPath, setAddress, useAddress } from "../ui/address";
import { Empty, Loaded } from "../ui/feedback";
import { ChoiceFilter, Page, SearchFilter } from "../ui/layout";
import { Table, usePage } from "../ui/Table";
import { Ago } from "../ui/time";
import { count } from "../ui/words";
import { FirstDag } from "./FirstDag";
import { ImportErrors } from "./ImportErrors";
import { NextRun, PauseSwitch, scheduleOf, Tags } from "./parts";
import { RecentFailures } from "./RecentFailures";
import { RecentRuns } from "./RecentRuns";
import { UploadButton } from "./Upload";

const filters = {
  "": { label: "All DAGs", query: {} },
  active: { label: "Active", query: { paused: false } },
  paused: { label: "Paused", query: { paused: true } },
  running: { label: "Last run is running", query: { last_run_state: "running" } },
  failed: { label: "Last run failed", query: { last_run_state: "failed" } },
  inactive: { label: "With deactivated DAGs", query: { only_active: false } },
} as const;

export function DagList(): ReactNode {
  const { search, tag, show = "" } = useAddress();
  const filter = filters[show as keyof typeof filters] ?? filters[""];
  const dags = useGet(
    "/dags",
    { query: { ...usePage(), ...filter.query, dag_id_pattern: search, tags: tag ? [tag] : undefined } },
    { keep: true },
  );
  const dag_ids = dags.data?.dags.map((dag) => dag.dag_id).join(",") ?? "";
  const stats = useGet("/dagStats", { query: { dag_ids, recent_runs: 12 } }, { enabled: dag_ids !== "", keep: true });
  const runsOf = (dag: Schemas["DAG"]): Schemas["BasicDAGRun"][] =>
    stats.data?.dags.find(({ dag_id }) => dag_id === dag.dag_id)?.recent_runs ?? [];
  const filtered = Boolean(search || tag || show);
  return (
    <Page title="DAGs" actions={<UploadButton />}>
      <ImportErrors />
      <RecentFailures />
      <div className="row">
        <SearchFilter name="search" label="Search DAGs" />
        <ChoiceFilter name="show" label="Show" options={Object.entries(filters).map(([name, { label }]) => [name, label])} />
        {tag && (
          <button aria-label={`Stop filtering by the tag ${tag}`} onClick={() => setAddress({ tag: null, page: null })}>
            Tag: {tag}
            <X />
          </button>
        )}
        <span className="grow" />
        {dags.data && <span className="muted">{count(dags.data.total_entries, "DAG")}</span>}
      </div>
      <Loaded query={dags}>
        {(page) => (
          <Table
            rows={page.dags}
            total={page.total_entries}
            id={(dag) => dag.dag_id!}
            empty={
              filtered ? (
                <Empty title="No DAG matches">
                  <Link href="/">Show all DAGs</Link>
                </Empty>
              ) : (
                <FirstDag />
              )
            }
            columns={{
              DAG: (dag) => (
                <div className="dag-name">
                  <PauseSwitch dag={dag} />
                  <div>
                    <div className="row">
                      <Link className="strong" href={dagPath(dag.dag_id!)}>
                        {dag.dag_display_name}
                      </Link>
                      <Tags dag={dag} />
                    </div>
                    {dag.description && (
                      <small className="clip" title={dag.description}>
                        {dag.description}
                      </small>
                    )}
                  </div>
                </div>
              ),
              Schedule: scheduleOf,
              "Recent runs": (dag) => <RecentRuns runs={runsOf(dag)} />,
              "Last run": (dag) => <Ago at={runsOf(dag)[0]?.start_date} />,
              "Next run": (dag) => <NextRun dag={dag} />,
            }}
            actions={(dag) => <TriggerButton dag={dag} compact />}
          />
        )}
      </Loaded>
    </Page>
  );
}
