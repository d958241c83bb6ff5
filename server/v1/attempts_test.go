package v1

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/baram-dev/baram/executors"
	"github.com/baram-dev/baram/executors/host"
	"github.com/baram-dev/baram/executors/worker"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/remote"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/testkit/testdb"
)

// idleQueue is a queue executor that tells nobody, so that a test can claim its launches.
type idleQueue struct{}

func (idleQueue) Name() string                { return executors.QueueName }
func (idleQueue) Slots() int                  { return executors.Unlimited }
func (idleQueue) Reset([]executors.Launch)    {}
func (idleQueue) Tell(executors.Launch)       {}
func (idleQueue) Waiting(protocol.Ref) string { return "It waits for the test." }

// offer starts a DAG whose one task runs its uploaded script on the queue executor, and returns the run and the launch.
func (h *harness) offer(dagID, script string) (run string, ref protocol.Ref) {
	h.t.Helper()
	h.sendFiles("", "job.sh", script, "dag.yaml", fmt.Sprintf(
		`{dag_id: %s, tasks: [{task_id: %[1]s, operator: bash, executor: queue, bash_command: 'bash "$BARAM_FILES/job.sh";'}]}`, dagID)).want(200)
	run = h.start(dagID, "one", 1)
	h.until(run+"/taskInstances/"+dagID, "state", "queued").has("executor", "CeleryExecutor")
	var attempt record.Attempt
	if err := h.cfg.Store.Read(h.t.Context()).Where("task_id = ?", dagID).Take(&attempt).Error; err != nil {
		h.t.Fatal(err)
	}
	return run, protocol.Ref{AttemptID: attempt.ID, Round: attempt.Round}
}

func (h *harness) workerClient() *remote.Client {
	token := h.post("/tokens", `{"name": "w", "role": "Worker"}`).want(200).at("token")
	client := remote.NewClient(h.url, token, nil)
	h.t.Cleanup(client.Close)
	return client
}

func launchPath(ref protocol.Ref) string {
	return fmt.Sprintf("/attempts/%s/rounds/%d", ref.AttemptID, ref.Round)
}

func wantError(t *testing.T, what string, err, kind error) {
	t.Helper()
	if !errors.Is(err, kind) {
		t.Fatalf("%s: got %v, want %v", what, err, kind)
	}
}

func TestAttemptTokenServesOneLaunchUntilItIsOver(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		ctx, client := t.Context(), h.workerClient()
		run, ref := h.offer("mine", "echo mine")
		_, otherRef := h.offer("other", "echo other")
		entries := h.get("/eventLogs").at("total_entries")

		grant, err := client.Claim(ctx, ref, "first", "w1")
		wantError(t, "claim", err, nil)
		_, err = client.Claim(ctx, ref, "first", "w1")
		wantError(t, "the same claim again", err, nil)
		_, err = client.Claim(ctx, ref, "second", "w2")
		wantError(t, "another claim", err, protocol.ErrOver)
		other, err := client.Claim(ctx, otherRef, "third", "w1")
		wantError(t, "the other claim", err, nil)

		b := client.Backend(grant)
		for hash, want := range map[string]error{
			grant.Assignment.Document: nil, record.Hash([]byte("echo mine")): nil,
			other.Assignment.Document: protocol.ErrNotFound, record.Hash([]byte("echo other")): protocol.ErrNotFound,
		} {
			_, err = b.Blob(ctx, hash)
			wantError(t, "blob", err, want)
		}
		_, err = b.Files(ctx, other.Assignment.Fileset)
		wantError(t, "another's files", err, protocol.ErrNotFound)
		own := h.bearer(grant.Token)
		own.get("/dags").want(401)
		own.post(launchPath(otherRef)+"/calls/heartbeat", "{}").want(401)
		own.post(launchPath(protocol.Ref{AttemptID: ref.AttemptID, Round: 2})+"/calls/heartbeat", "{}").want(401)
		own.post(launchPath(ref)+"/calls/dance", "{}").want(400, "no call")

		wantError(t, "set", b.SetVariable(ctx, ref, "colour", "파랑", ""), nil)
		if value, err := b.Variable(ctx, "colour"); value != "파랑" {
			t.Errorf("the variable is %q (%v)", value, err)
		}
		_, err = b.Variable(ctx, "missing")
		wantError(t, "a missing variable", err, protocol.ErrNotFound)
		_, err = b.TriggerRun(ctx, ref, protocol.TriggerRequest{DagID: "other", RunID: "one"})
		wantError(t, "a run that exists", err, protocol.ErrRunExists)
		wantError(t, "a bad result", b.Finish(ctx, ref, protocol.Result{Status: "fine"}), protocol.ErrRefused)

		const value = `{"z":9007199254740993,"a":1.0}`
		wantError(t, "xcom", b.PutXCom(ctx, ref, "k", json.RawMessage(value)), nil)
		wantError(t, "finish", b.Finish(ctx, ref, protocol.Result{Status: protocol.Succeeded}), nil)
		h.ends(run, "success")
		h.get(run+"/taskInstances/mine/xcomEntries/k?stringify=false").has("value", value)
		h.get("/eventLogs").has("total_entries", entries)

		own.get(launchPath(ref) + "/blobs/" + grant.Assignment.Document).want(410)
		for call := range strings.FieldsSeq(`heartbeat append_log put_xcom set_variable delete_variable trigger_run
			files connection variable xcoms previous_run dataset_events observe`) {
			own.post(launchPath(ref)+"/calls/"+call, `{"key": "colour", "value": 1}`).want(410)
		}
	})
}

func TestPodRunsItsLaunchWithATokenMadeInAdvance(t *testing.T) {
	h := startServer(t, testdb.SQLite(t))
	run, ref := h.offer("job", "echo from the script")
	_, otherRef := h.offer("other", "true")
	token, err := h.cfg.Auth.AttemptToken(ref)
	wantError(t, "token", err, nil)
	h.bearer(token).post(launchPath(ref)+"/calls/variable", `{"key": "k"}`).want(403, "claim it first")

	cfg := worker.Attempt{Round: 1}
	cfg.Host = host.Options{DataDir: t.TempDir(), Python: "python3", KillGrace: 5 * time.Second}
	cfg.Server, cfg.AttemptID, cfg.TokenFile = h.url, otherRef.AttemptID, filepath.Join(t.TempDir(), "token")
	wantError(t, "write", os.WriteFile(cfg.TokenFile, []byte(token+"\n"), 0o600), nil)
	log := slog.New(slog.DiscardHandler)
	wantError(t, "another's launch", worker.RunAttempt(t.Context(), cfg, log), remote.ErrDenied)
	cfg.AttemptID = ref.AttemptID
	for range 2 {
		wantError(t, "run", worker.RunAttempt(t.Context(), cfg, log), nil)
	}
	h.ends(run, "success")
	if text := h.get(run + "/taskInstances/job/logs/1").body; strings.Count(text, "from the script") != 1 {
		t.Errorf("the log is %q", text)
	}
}
