package scheduler

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/baram-dev/baram/executors"
	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/dag/load"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/cluster"
	"github.com/baram-dev/baram/scheduler/core"
	"github.com/baram-dev/baram/testkit/testdb"
)

// rig drives the real loop on a real database, one batch at a time. The test is its clock and its runners.
type rig struct {
	t     *testing.T
	store *models.Store
	now   time.Time
	*leader
	slots    int
	remotes  []executors.Remote
	launches []*launch // those that have yet to report
	onStart  func(*launch)
}

type launch struct {
	protocol.Assignment
	stopped string
}

func (g *rig) Name() string { return executors.LocalName }

func (g *rig) Slots() int { return g.slots }

func (g *rig) Start(assignment protocol.Assignment) {
	l := &launch{Assignment: assignment}
	g.launches = append(g.launches, l)
	if g.onStart != nil {
		g.onStart(l)
	}
}

func (g *rig) Stop(ref protocol.Ref, reason string) {
	for _, l := range g.launches {
		if l.Ref == ref {
			l.stopped = reason
		}
	}
}

func story(t *testing.T, tell func(g *rig)) {
	t.Parallel()
	testdb.Each(t, func(t *testing.T, store *models.Store) { tell(newRig(t, store)) })
}

var rigStart = at("2026-03-01T12:00:30Z")

func newRig(t *testing.T, store *models.Store) *rig {
	g := &rig{t: t, store: store, now: rigStart, slots: 32}
	g.crash()
	return g
}

func at(text string) time.Time {
	if len(text) == len(time.DateOnly) {
		text += "T00:00:00Z"
	}
	parsed, err := time.Parse(time.RFC3339, text)
	if err != nil {
		panic(err)
	}
	return parsed
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// crash starts the server again, with nothing in memory and no task running.
func (g *rig) crash() {
	g.t.Helper()
	g.launches = nil
	g.takeLead(New(g.config("node", g)))
	g.rest()
}

func (g *rig) config(node string, local executors.Local) Config {
	return Config{
		Store: g.store, Local: local, Remotes: g.remotes, Node: node, Now: func() time.Time { return g.now },
		MaxMapLength: 100, Logger: slog.New(slog.DiscardHandler),
	}
}

// takeLead makes a scheduler the leader, which loads its state at its first batch.
func (g *rig) takeLead(s *Scheduler) {
	g.t.Helper()
	lease, err := g.store.Lease(g.t.Context())
	check(g.t, err)
	epoch, _, err := g.store.TakeLead(g.t.Context(), lease, s.replica.ID)
	check(g.t, err)
	g.leader = newLeader(s, epoch)
}

// rest runs batches until no timer is due.
func (g *rig) rest() {
	g.t.Helper()
	for g.loop == nil || g.hasDueTimer() {
		check(g.t, g.handle(g.t.Context(), nil))
	}
}

func (g *rig) hasDueTimer() bool {
	due, ok := g.loop.agenda.NextDue()
	return ok && !due.After(g.now)
}

func (g *rig) usage(pool string) models.PoolUsage {
	g.t.Helper()
	usage, err := models.ReadPoolUsage(g.store.Read(g.t.Context()))
	check(g.t, err)
	return usage[pool]
}

// pass moves the clock on in one jump, with the runners keeping their attempts alive.
func (g *rig) pass(duration time.Duration) {
	g.t.Helper()
	g.now = g.now.Add(duration)
	for _, l := range slices.Clone(g.launches) {
		_, _ = try(g, core.Heartbeat{Ref: l.Ref})
	}
	g.rest()
}

func try[R any](g *rig, command core.Command[R]) (answer R, err error) {
	g.t.Helper()
	if isDryRun(command) {
		return Do(g.t.Context(), g.Scheduler, command)
	}
	r := cluster.NewRequest(command)
	check(g.t, g.handle(g.t.Context(), []*cluster.Request{r}))
	g.rest()
	if r.Err != nil {
		return answer, r.Err
	}
	return r.Answer.(R), nil
}

func do[R any](g *rig, command core.Command[R]) R {
	g.t.Helper()
	answer, err := try(g, command)
	check(g.t, err)
	return answer
}

func refused[R any](g *rig, command core.Command[R], kind error, words string) {
	g.t.Helper()
	if _, err := try(g, command); !errors.Is(err, kind) || !strings.Contains(err.Error(), words) {
		g.t.Fatalf("%+v: got %v, want %v with %q", command, err, kind, words)
	}
}

func (g *rig) compile(source string) core.UploadedDAG {
	g.t.Helper()
	document, _, err := load.Document("dag.yaml", []byte(strings.ReplaceAll(source, "\t", "")), load.Options{})
	check(g.t, err)
	content := dag.Encode(document)
	check(g.t, g.store.PutBlobs(g.t.Context(), content))
	return core.UploadedDAG{DagID: document.ID, Document: record.Hash(content), Content: content}
}

// upload takes the tasks of a DAG in a short form: each is an id and then its other fields, and is a bash task.
func (g *rig) upload(dagID, fields string, tasks ...string) {
	g.t.Helper()
	do(g, core.Upload{Bundle: "default", DAGs: []core.UploadedDAG{g.compile(document(dagID, fields, tasks...))}})
}

func document(dagID, fields string, tasks ...string) string {
	var list []string
	for _, task := range tasks {
		id, rest, _ := strings.Cut(task, " ")
		if !strings.Contains(rest, "operator:") {
			rest = "operator: bash, bash_command: work, " + rest
		}
		list = append(list, fmt.Sprintf("{task_id: %s, %s}", id, rest))
	}
	return fmt.Sprintf("{dag_id: %s, tasks: [%s], %s}", dagID, strings.Join(list, ", "), fields)
}

// trigger starts a run whose id no other DAG's run has, so that the other helpers need only that.
func (g *rig) trigger(dagID, runID string) {
	g.t.Helper()
	do(g, core.Trigger{DagID: dagID, RunID: runID})
}

func name(taskID string, mapIndex int) string {
	if mapIndex < 0 {
		return taskID
	}
	return fmt.Sprintf("%s[%d]", taskID, mapIndex)
}

func (g *rig) launch(runID, task string) *launch {
	g.t.Helper()
	for _, l := range g.launches {
		if l.Run.RunID == runID && name(l.TaskID, l.MapIndex) == task {
			return l
		}
	}
	g.t.Fatalf("%s of %s is not running; the run is %s", task, runID, g.show(runID))
	return nil
}

func (g *rig) report(l *launch, result protocol.Result) {
	g.t.Helper()
	g.launches = slices.DeleteFunc(g.launches, func(other *launch) bool { return other == l })
	do(g, core.Finish{Ref: l.Ref, Result: result})
}

// succeed ends a task, with a return value if one is given.
func (g *rig) succeed(runID, task string, value ...string) {
	g.t.Helper()
	result := protocol.Result{Status: protocol.Succeeded}
	for _, v := range value {
		result.XComs = []protocol.XCom{{Key: protocol.ReturnValue, Value: json.RawMessage(v)}}
	}
	g.report(g.launch(runID, task), result)
}

func (g *rig) failTask(runID, task string) {
	g.t.Helper()
	g.report(g.launch(runID, task), protocol.Result{Status: protocol.Failed, Error: "it broke"})
}

func (g *rig) succeedAll() {
	g.t.Helper()
	for len(g.launches) > 0 {
		g.report(g.launches[0], protocol.Result{Status: protocol.Succeeded})
	}
}

func rows[T any](g *rig, order, condition string, args ...any) (found []T) {
	g.t.Helper()
	check(g.t, g.store.Read(g.t.Context()).Where(cmp.Or(condition, "1 = 1"), args...).Order(order).Find(&found).Error)
	return found
}

func (g *rig) run(runID string) record.Run {
	g.t.Helper()
	runs := rows[record.Run](g, "id", "run_id = ?", runID)
	if len(runs) != 1 {
		g.t.Fatalf("%d runs have the id %s", len(runs), runID)
	}
	return runs[0]
}

// show gives a run as the database has it: its state, and then each instance's.
func (g *rig) show(runID string) string {
	g.t.Helper()
	run := g.run(runID)
	words := []string{string(run.State) + ":"}
	for _, i := range rows[record.TaskInstance](g, "task_id, map_index", "run_pk = ?", run.ID) {
		words = append(words, name(i.TaskID, i.MapIndex)+"="+string(i.State))
	}
	return strings.Join(words, " ")
}

func (g *rig) want(runID, states string) {
	g.t.Helper()
	g.equal(g.show(runID), states)
}

func (g *rig) equal(got, want any) {
	g.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		g.t.Fatalf("\n got %v\nwant %v", got, want)
	}
}

// runs lists a DAG's runs by logical date.
func (g *rig) runs(dagID, layout string) string {
	var words []string
	for _, run := range rows[record.Run](g, "logical_date", "dag_id = ?", dagID) {
		words = append(words, run.LogicalDate.Format(layout)+"="+string(run.State))
	}
	return strings.Join(words, " ")
}

func (g *rig) announced() string {
	var words []string
	for _, d := range rows[record.Delivery](g, "id", "") {
		words = append(words, strings.TrimSuffix(fmt.Sprintf("%s(%s#%d)", d.Type, d.TaskID, d.TryNumber), "(#0)"))
	}
	return strings.Join(words, " ")
}

func (g *rig) explains(runID, taskID, words string) {
	g.t.Helper()
	reasons := do(g, core.Explain{RunKey: core.RunKey{DagID: g.run(runID).DagID, RunID: runID}, TaskID: taskID, MapIndex: -1})
	if len(reasons) != 1 || !strings.Contains(reasons[0].Text, words) {
		g.t.Fatalf("%s waits for %v, want one reason with %q", taskID, reasons, words)
	}
}
