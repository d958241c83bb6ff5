import { useMutation } from "@tanstack/react-query";
import type { Schemas } from "baram-client";
import { Upload } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useLocation } from "wouter";
import { baram } from "../api/session";
import { Diff } from "../dag/Listing";
import { dagPath } from "../ui/address";
import { DialogButton } from "../ui/Dialog";
import { Findings, Notice, Problem } from "../ui/feedback";
import { Field, Form } from "../ui/Form";
import { Time } from "../ui/time";
import { count } from "../ui/words";
import { byName, droppedFiles, type Picked } from "./droppedFiles";

export function UploadButton(): ReactNode {
  return (
    <DialogButton primary icon={<Upload />} label="Upload" title="Upload DAGs" needs="upload_dags">
      <UploadForm />
    </DialogButton>
  );
}

/** Checks files with a dry run, shows what they would change, and then uploads them. */
export function UploadForm({ initial = {} }: { initial?: Picked }): ReactNode {
  const [files, setFiles] = useState(initial);
  const [bundle, setBundle] = useState<string>();
  const [unreadable, setUnreadable] = useState<Error | null>(null);
  const [, navigate] = useLocation();
  const names = Object.keys(files);
  const { mutate: check, data: plan, error, isPending } = useMutation({ mutationFn: () => baram.upload(files, { bundle, dry_run: true }) });
  useEffect(() => {
    if (Object.keys(files).length === 0) return;
    const timer = setTimeout(check, bundle ? 400 : 0);
    return () => clearTimeout(timer);
  }, [files, bundle, check]);
  const upload = async (): Promise<void> => {
    const { dags } = await baram.upload(files, { bundle });
    navigate(dags.length === 1 ? dagPath(dags[0]!.dag_id) : "/");
  };
  return (
    <Form submit="Upload" action={upload} disabled={!plan}>
      <label className="dropzone" onDrop={(event) => void droppedFiles(event.dataTransfer).then(setFiles, setUnreadable)}>
        <Upload />
        <b>
          {names.length === 0
            ? "Drop files or a folder here, or choose files"
            : names.length > 3
              ? count(names.length, "file")
              : names.join(", ")}
        </b>
        <small>YAML, JSON or Python, with the files they use, or one zip or tar.gz</small>
        <input
          type="file"
          multiple
          className="unseen"
          aria-label="Files"
          onChange={({ target }) => {
            setFiles(byName(target.files ?? []));
            target.value = ""; // So that the same file can be chosen again once it is mended.
          }}
        />
      </label>
      <Field
        label="Bundle"
        placeholder="default"
        hint="The set of DAGs that these belong to."
        onChange={(event) => setBundle(event.target.value || undefined)}
      />
      {isPending && <div className="loading" role="status" aria-label="Checking" />}
      <Problem error={error ?? unreadable} />
      {plan && plan.warnings.length > 0 && (
        <Notice kind="warning">
          <Findings findings={plan.warnings} />
        </Notice>
      )}
      {plan?.dags.map((dag) => (
        <Planned key={dag.dag_id} dag={dag} />
      ))}
    </Form>
  );
}

function Planned({ dag }: { dag: Schemas["UploadedDAG"] }): ReactNode {
  const next = dag.next_runs?.[0];
  return (
    <div className="stack tight">
      <div className="row">
        <b>{dag.dag_id}</b>
        <span className="tag">{!dag.changed ? "unchanged" : dag.version === 1 ? "new" : `version ${dag.version}`}</span>
        {dag.is_paused && <span className="tag warning">paused</span>}
        {Boolean(dag.catchup_runs) && <span className="tag warning">{count(dag.catchup_runs!, "run")} already due</span>}
        {next && (
          <span className="muted">
            next run <Time at={next.run_after} />
          </span>
        )}
      </div>
      {dag.moves && <Notice kind="warning">{dag.moves}</Notice>}
      {dag.diff && dag.version > 1 && <Diff text={dag.diff} />}
    </div>
  );
}
