import { type Schemas, unwrap } from "baram-client";
import { Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { pretty } from "../api/json";
import { useGet } from "../api/queries";
import { baram } from "../api/session";
import { hereWith, useAddress } from "../ui/address";
import { DialogButton } from "../ui/Dialog";
import { Empty, Loaded } from "../ui/feedback";
import { Form } from "../ui/Form";
import { ChoiceFilter, Tabs } from "../ui/layout";
import { Time } from "../ui/time";
import { Diff, Source } from "./Listing";

interface Version {
  dag_id: string;
  version: number;
}

export function Code({ dag }: { dag: Schemas["DAGDetail"] }): ReactNode {
  const address = useAddress();
  const path = { dag_id: dag.dag_id!, version: Number(address.version ?? dag.version) };
  const versions = useGet("/dags/{dag_id}/versions", { path: { dag_id: path.dag_id }, query: { limit: 1000 } });
  const all = versions.data?.versions ?? [];
  const latest = path.version === dag.version;
  const tabs: Record<string, string> = { ...(latest && { source: "Source" }), changes: "Changes", document: "Compiled document" };
  const tab = address.tab && Object.hasOwn(tabs, address.tab) ? address.tab : Object.keys(tabs)[0]!;
  const others = all
    .filter(({ version }) => version !== path.version)
    .map(({ version }): [string, string] => [String(version), `Since version ${version}`]);
  return (
    <div className="code">
      <nav className="versions" aria-label="Versions">
        {all.map(({ version, uploaded_at, uploaded_by }) => (
          <Link key={version} href={hereWith({ version, from: null })} aria-current={version === path.version ? "page" : undefined}>
            <b>Version {version}</b> {version === dag.version && <span className="tag">current</span>}
            <small className="clip">
              <Time at={uploaded_at} /> · {uploaded_by}
            </small>
          </Link>
        ))}
      </nav>
      <div className="canvas">
        <div className="toolbar">
          <Tabs label="Forms of the code" tabs={tabs} current={tab} href={(tab) => hereWith({ tab })} />
          <span className="grow" />
          {tab === "source" && <code className="muted">{dag.fileloc}</code>}
          {tab === "changes" && <ChoiceFilter name="from" label="Compare with" options={[["", "Since the version before"], ...others]} />}
          {!latest && <RollbackButton path={path} />}
        </div>
        {tab === "source" && <CurrentSource dag={dag} />}
        {tab === "changes" && <Changes path={path} from={address.from ? Number(address.from) : undefined} />}
        {tab === "document" && <Document path={path} />}
      </div>
    </div>
  );
}

function CurrentSource({ dag }: { dag: Schemas["DAGDetail"] }): ReactNode {
  const language = dag.fileloc!.endsWith(".py") ? "python" : dag.fileloc!.endsWith(".json") ? "json" : "yaml";
  return (
    <Loaded query={useGet("/dagSources/{file_token}", { path: { file_token: dag.file_token! } })}>
      {({ content }) => <Source text={content} language={language} />}
    </Loaded>
  );
}

function Document({ path }: { path: Version }): ReactNode {
  return (
    <Loaded query={useGet("/dags/{dag_id}/versions/{version}", { path })}>
      {({ document }) => <Source text={pretty(document)} language="json" />}
    </Loaded>
  );
}

function Changes({ path, from }: { path: Version; from?: number }): ReactNode {
  return (
    <Loaded query={useGet("/dags/{dag_id}/versions/{version}/diff", { path, query: { from_version: from } })}>
      {({ diff, source_diff, files }) => (
        <>
          {files.length > 0 && (
            <div className="toolbar files">
              {files.map((file) => (
                <span key={file.path} className="tag">
                  {file.path} {file.change}
                </span>
              ))}
            </div>
          )}
          {/* A file that is the same can still compile to another document, as when it reads a list of tables. */}
          {source_diff || diff ? <Diff text={source_diff || diff} /> : <Empty title="The DAG's own file is the same" />}
        </>
      )}
    </Loaded>
  );
}

function RollbackButton({ path }: { path: Version }): ReactNode {
  return (
    <DialogButton icon={<Undo2 />} label="Roll back" title={`Roll back to version ${path.version}`} needs="rollback_dag">
      <Form submit="Roll back" action={() => unwrap(baram.api.POST("/dags/{dag_id}/versions/{version}/rollback", { params: { path } }))}>
        <p>New runs will use the code of version {path.version}. Runs that have started keep theirs.</p>
      </Form>
    </DialogButton>
  );
}
