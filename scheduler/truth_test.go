package scheduler

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/core"
	"github.com/baram-dev/baram/testkit/testdb"
)

// history is a seeded sequence of triggers, cancels, clears, marks, uploads and results. Its DAGs have no branch, its
// tasks never skip themselves, and nothing is marked skipped. So every task is meant to run, and whatever is skipped
// was stopped.
type history struct {
	*rig
	*rand.Rand
	runIDs []string
	// excused holds the instances that need no successful try to be a success, since a user has said so.
	excused map[string]bool
}

func TestAGreenRunHasDoneItsWorkAndADryRunTellsTheTruth(t *testing.T) {
	t.Parallel()
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			store := testdb.Database{DataDir: t.TempDir()}.Open(t)
			h := &history{rig: newRig(t, store), Rand: rand.New(rand.NewPCG(seed, 1)), excused: map[string]bool{}}
			h.onStart = h.checkTeardownStart
			h.upload()
			h.triggerOne()
			for range 150 {
				h.step()
				h.checkGreenRuns()
			}
			h.finishByDefaultClears()
		})
	}
}

func (h *history) step() {
	key := core.RunKey{DagID: "d", RunID: h.runIDs[len(h.runIDs)-1-h.IntN(min(len(h.runIDs), 3))]}
	switch h.IntN(24) {
	case 0:
		h.triggerOne()
	case 1, 2:
		_, _ = try(h.rig, core.CancelRun{RunKey: key}) // It is refused if the run has ended.
	case 3, 4, 5:
		h.clear(core.Clear{Selection: h.selection(key), OnlyFailed: h.IntN(2) == 0, KeepVersion: h.IntN(3) == 0, ResetRuns: true})
	case 6, 7:
		h.mark(core.MarkTasks{Selection: h.selection(key), State: []record.State{record.Success, record.Failed}[h.IntN(2)]})
	case 8:
		h.markRun(key, []record.State{record.Success, record.Failed, record.Queued}[h.IntN(3)])
	case 9:
		h.upload()
	case 10:
		h.pass(time.Duration(h.IntN(80)) * time.Minute)
	case 11:
		h.crash()
	default:
		if len(h.launches) > 0 {
			h.finish(h.launches[h.IntN(len(h.launches))], h.IntN(5) > 0)
		}
	}
}

func (h *history) triggerOne() {
	h.runIDs = append(h.runIDs, fmt.Sprint("run", len(h.runIDs)))
	h.trigger("d", h.runIDs[len(h.runIDs)-1])
}

func (h *history) finish(l *launch, succeeds bool) {
	result := protocol.Result{Status: protocol.Failed, Error: "it broke"}
	if succeeds {
		result = protocol.Result{Status: protocol.Succeeded, XComs: []protocol.XCom{{Key: protocol.ReturnValue, Value: json.RawMessage("[1, 2]")}}}
	}
	h.report(l, result)
}

// upload makes a DAG with some of the tasks t0 to t5, of which some may lie between a setup and a teardown.
func (h *history) upload() {
	fields := []string{"", "dagrun_timeout: 1h", "fail_fast: true"}[h.IntN(3)]
	rules := []string{"all_success", "all_success", "all_done", "none_failed"}
	if fields == "fail_fast: true" {
		rules = rules[:1]
	}
	hasSetup := h.IntN(2) == 0
	var tasks, ids []string
	for n := range 6 {
		if n > 0 && h.IntN(4) == 0 {
			continue
		}
		upstream := slices.DeleteFunc(slices.Clone(ids), func(string) bool { return h.IntN(2) == 0 })
		rule := rules[h.IntN(len(rules))]
		if hasSetup && n == 0 {
			upstream, rule = []string{"setup"}, "all_success"
		}
		mapping := []string{"", "", "", "expand: {cwd: [a, b]}"}[h.IntN(4)]
		tasks = append(tasks, fmt.Sprintf("t%d upstream: [%s], trigger_rule: %s, retries: %d, retry_delay: 5m, %s",
			n, strings.Join(upstream, ", "), rule, h.IntN(2), mapping))
		ids = append(ids, fmt.Sprint("t", n))
	}
	if hasSetup {
		tasks = append(tasks, "setup is_setup: true", "teardown is_teardown: true, upstream: [setup, "+ids[len(ids)-1]+"]")
	}
	upload := core.Upload{Bundle: "default", DAGs: []core.UploadedDAG{h.compile(document("d", fields, tasks...))}, DryRun: true}
	foretold := do(h.rig, upload).DAGs[0]
	upload.DryRun = false
	done := do(h.rig, upload).DAGs[0]
	h.equal([]any{done.Changed, done.Version}, []any{foretold.Changed, foretold.Version})
	h.equal(rows[record.DAG](h.rig, "dag_id", "")[0].Version, foretold.Version)
}

func (h *history) selection(key core.RunKey) core.Selection {
	s := core.Selection{DagID: "d", RunID: key.RunID, Downstream: h.IntN(2) == 0, Upstream: h.IntN(5) == 0, Past: h.IntN(5) == 0}
	if h.IntN(4) > 0 {
		s.TaskIDs = []string{fmt.Sprint("t", h.IntN(6))}
	}
	if len(s.TaskIDs) > 0 && h.IntN(4) == 0 {
		s.MapIndexes = []int{h.IntN(2)}
	}
	return s
}

// instances reads all task instances from the database, by run and name.
func (h *history) instances() map[string]record.TaskInstance {
	runIDs := map[int64]string{}
	for _, run := range rows[record.Run](h.rig, "id", "") {
		runIDs[run.ID] = run.RunID
	}
	found := map[string]record.TaskInstance{}
	for _, i := range rows[record.TaskInstance](h.rig, "run_pk", "") {
		found[runIDs[i.RunPK]+"."+name(i.TaskID, i.MapIndex)] = i
	}
	return found
}

func (h *history) clear(command core.Clear) {
	h.compareWithDryRun("", func(dry bool) ([]core.Affected, error) {
		command.DryRun = dry
		return try(h.rig, command)
	})
}

func (h *history) mark(command core.MarkTasks) {
	h.compareWithDryRun(command.State, func(dry bool) ([]core.Affected, error) {
		command.DryRun = dry
		return try(h.rig, command)
	})
}

// compareWithDryRun holds a dry run to what the real call changes in the database. The DAG is paused meanwhile, so that
// the tasks which the change lets start are not taken for part of it.
func (h *history) compareWithDryRun(markAs record.State, send func(dry bool) ([]core.Affected, error)) {
	do(h.rig, core.SetPaused{DagIDs: []string{"d"}, Paused: true})
	before := h.instances()
	foretold, dryErr := send(true)
	h.equal(h.states(h.instances()), h.states(before))
	answered, err := send(false)
	h.equal([]any{answered, err}, []any{foretold, dryErr})

	listed := map[string]core.Action{}
	for _, a := range foretold {
		listed[a.RunID+"."+name(a.TaskID, a.MapIndex)] = a.Action
	}
	changed := map[string]core.Action{}
	for id, after := range h.instances() {
		earlier, existed := before[id]
		wasThere, isThere := existed && earlier.State != record.Removed, after.State != record.Removed
		switch {
		case isThere && !wasThere:
			changed[id] = core.Added
		case wasThere && !isThere:
			changed[id] = core.Removed
		case after.Clears != earlier.Clears:
			changed[id] = core.Cleared
		case earlier.State == record.Scheduled && after.State == record.None: // It waits as before, for its rule to be judged again.
		case after.State != earlier.State:
			h.equal(after.State, markAs)
			changed[id] = core.Marked
		}
		if action, ok := changed[id]; ok {
			h.excused[id] = action == core.Marked
		}
	}
	h.equal(changed, listed)
	do(h.rig, core.SetPaused{DagIDs: []string{"d"}, Paused: false})
}

func (h *history) states(instances map[string]record.TaskInstance) map[string]string {
	states := map[string]string{}
	for id, i := range instances {
		states[id] = fmt.Sprint(i.State, i.Clears)
	}
	return states
}

func (h *history) markRun(key core.RunKey, state record.State) {
	do(h.rig, core.MarkRun{RunKey: key, State: state})
	for id, i := range h.instances() {
		if state == record.Success && strings.HasPrefix(id, key.RunID+".") && i.State.Final() {
			h.excused[id] = true
		}
	}
}

// checkGreenRuns allows a green run only tasks that ran, that a user marked, or that a real failure kept from running.
func (h *history) checkGreenRuns() {
	attempts := map[string]record.Attempt{}
	for _, a := range rows[record.Attempt](h.rig, "id", "") {
		attempts[a.ID] = a
	}
	green := map[int64]bool{}
	for _, run := range rows[record.Run](h.rig, "id", "state = ?", record.Success) {
		green[run.ID] = true
	}
	for id, i := range h.instances() {
		last := attempts[i.AttemptID]
		failedByItself := last.Error == "it broke" || last.Error == "the server was restarted while the task ran"
		switch {
		case !green[i.RunPK], h.excused[id], i.State == record.Removed, i.State == record.UpstreamFailed:
		case i.State == record.Success && last.State == record.Success, i.State == record.Failed && failedByItself:
		default:
			h.t.Fatalf("%s is %s (%s) in a green run", id, i.State, last.Error)
		}
	}
}

// checkTeardownStart is called as a launch starts.
func (h *history) checkTeardownStart(started *launch) {
	for _, l := range h.launches {
		if started.TaskID == "teardown" && l.Run.RunID == started.Run.RunID && l.stopped != "" {
			h.t.Errorf("the teardown of %s started while %s was still stopping", l.Run.RunID, l.TaskID)
		}
	}
}

// finishByDefaultClears shows that whatever has happened, one clear of the failed tasks leaves no work undone.
func (h *history) finishByDefaultClears() {
	finishAll := func() {
		for range 50 {
			h.succeedAll()
			if h.loop.core.Size().Runs == 0 {
				return
			}
			h.pass(5 * time.Minute)
		}
		h.t.Fatal("the runs never end")
	}
	finishAll()
	h.clear(core.Clear{Selection: core.Selection{DagID: "d"}, OnlyFailed: true, ResetRuns: true, KeepVersion: true})
	finishAll()
	h.checkGreenRuns()
	for id, i := range h.instances() {
		if i.State != record.Success && i.State != record.Removed {
			h.t.Errorf("%s is left %s", id, i.State)
		}
	}
}
