package scheduler

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/cluster"
	"github.com/baram-dev/baram/scheduler/core"
	"github.com/baram-dev/baram/testkit/testdb"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed of the simulation")
	seeds     = flag.Uint64("seeds", 12, "how many seeds to simulate")
)

const (
	simulatedSteps = 250
	simulatedPool  = 3
)

// simulation makes random DAGs, commands and faults from a seed. What it checks is in invariants_test.go.
type simulation struct {
	*rig
	*rand.Rand
	dagIDs  []string
	started map[protocol.Ref]bool
	// acknowledged holds the runs whose trigger was answered, and disturbed the DAGs whose runs may end more than once.
	acknowledged map[core.RunKey]bool
	disturbed    map[string]bool
	triggers     int
}

func TestSimulation(t *testing.T) {
	t.Parallel()
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			database := testdb.Database{DataDir: t.TempDir()}
			if seed%6 == 0 {
				database.URL = testdb.PostgresURL(t)
			}
			s := &simulation{
				rig: newRig(t, database.Open(t)), Rand: rand.New(rand.NewPCG(seed, 0)), dagIDs: []string{"calm", "timed", "wild"},
				started: map[protocol.Ref]bool{}, acknowledged: map[core.RunKey]bool{}, disturbed: map[string]bool{"timed": true, "wild": true},
			}
			s.slots, s.onStart = 2+s.IntN(6), s.checkStart
			do(s.rig, core.CreatePool{Pool: record.Pool{Name: "small", Slots: simulatedPool}})
			for _, id := range s.dagIDs {
				do(s.rig, s.randomUpload(id))
			}
			for range simulatedSteps {
				s.step()
				s.checkLimits()
			}
			s.windDown()
			s.checkHistory()
		})
	}
}

func pick[T any](s *simulation, choices ...T) T { return choices[s.IntN(len(choices))] }

func (s *simulation) randomUpload(dagID string) core.Upload {
	fields, tasks := "max_active_runs: 2, max_active_tasks: 4, "+allHooks, []string{}
	if dagID == "timed" {
		fields += ", schedule: '@hourly', catchup: true, start_date: 2026-03-01T08:00:00Z, end_date: 2026-03-02T00:00:00Z, dagrun_timeout: 3h"
	}
	for i := range 2 + s.IntN(6) {
		var upstream []string
		for j := range i {
			if s.IntN(3) == 0 {
				upstream = append(upstream, fmt.Sprint("t", j))
			}
		}
		task := fmt.Sprintf("t%d upstream: [%s], retries: %d, retry_delay: %d, priority_weight: %d, trigger_rule: %s, ",
			i, strings.Join(upstream, ", "), s.IntN(3), 60*s.IntN(3), s.IntN(4),
			pick(s, "all_success", "all_success", "all_done", "none_failed", "one_failed", "one_success"))
		kinds := []string{"", "", "operator: empty", "pool: small", "pool: small, pool_slots: 2", "expand: {cwd: [a, b]}, max_active_tis_per_dag: 1"}
		if i > 0 {
			kinds = append(kinds, "expand: {cwd: {xcom: t0}}")
		} else {
			kinds = kinds[:1]
		}
		if dagID == "timed" {
			kinds = append(kinds, "depends_on_past: true")
		}
		tasks = append(tasks, task+pick(s, kinds...))
	}
	return core.Upload{Bundle: "default", DAGs: []core.UploadedDAG{s.compile(document(dagID, fields, tasks...))}}
}

// step runs one batch of several commands, perhaps with a fault.
func (s *simulation) step() {
	switch s.IntN(40) {
	case 0:
		s.commit = (*models.Tx).Commit
		s.crash()
	case 1, 2:
		s.failNextCommit(true)
	case 3:
		s.failNextCommit(false)
	case 4:
		s.now = s.now.Add(time.Duration(s.IntN(150)-15) * time.Minute)
	case 5:
		if len(s.launches) > 0 { // A runner dies in silence.
			s.launches = s.launches[1:]
		}
	}
	s.now = s.now.Add(time.Duration(s.IntN(12_000)) * time.Millisecond)
	var requests []*cluster.Request
	for _, l := range s.launches {
		if s.IntN(3) == 0 {
			requests = append(requests, cluster.NewRequest(core.Finish{Ref: l.Ref, Result: s.randomResult()}))
		} else {
			requests = append(requests, cluster.NewRequest(core.Heartbeat{Ref: l.Ref}))
		}
	}
	for range s.IntN(3) {
		requests = append(requests, s.randomCommand())
	}
	s.Shuffle(len(requests), func(i, j int) { requests[i], requests[j] = requests[j], requests[i] })
	if err := s.handle(s.t.Context(), requests); err != nil && !errors.Is(err, errInjected) {
		s.t.Fatal(err)
	}
	for _, r := range requests {
		switch command := r.Command.(type) {
		case core.Finish: // Without an answer, the runner will report again.
			s.launches = slices.DeleteFunc(s.launches, func(l *launch) bool { return r.Err == nil && l.Ref == command.Ref })
		case core.Trigger:
			s.acknowledged[core.RunKey{DagID: command.DagID, RunID: command.RunID}] = r.Err == nil
		}
	}
	for _, r := range requests {
		if command, ok := r.Command.(core.DeleteRun); ok {
			delete(s.acknowledged, command.RunKey)
		}
	}
}

func (s *simulation) randomResult() protocol.Result {
	status := pick(s, protocol.Succeeded, protocol.Succeeded, protocol.Succeeded, protocol.Succeeded, protocol.Succeeded,
		protocol.Failed, protocol.Failed, protocol.Skipped, protocol.Waiting)
	return protocol.Result{
		Status: status, Error: "it broke", Wait: &protocol.Wait{Until: s.now.Add(time.Duration(s.IntN(60)) * time.Second)},
		XComs: []protocol.XCom{{Key: protocol.ReturnValue, Value: json.RawMessage(pick(s, "[]", "[1]", "[1,2]", "[1,2,3]", "7"))}},
	}
}

func (s *simulation) randomCommand() *cluster.Request {
	dagID := pick(s, "timed", "wild", "wild")
	runs := rows[record.Run](s.rig, "id", "dag_id = ?", dagID)
	if len(runs) == 0 || s.IntN(5) == 0 {
		s.triggers++
		return cluster.NewRequest(core.Trigger{DagID: pick(s, "calm", "wild"), RunID: fmt.Sprint("run", s.triggers)})
	}
	// Recent runs are more often under way.
	key := core.RunKey{DagID: dagID, RunID: pick(s, runs[max(len(runs)-2-s.IntN(8), 0):]...).RunID}
	selection := core.Selection{DagID: dagID, RunID: key.RunID, TaskIDs: []string{fmt.Sprint("t", s.IntN(4))}, Downstream: s.IntN(2) == 0}
	switch s.IntN(14) {
	case 0, 1, 2:
		return cluster.NewRequest(core.Clear{Selection: selection, ResetRuns: s.IntN(5) > 0, KeepVersion: s.IntN(3) == 0})
	case 3, 4:
		return cluster.NewRequest(core.MarkTasks{Selection: selection, State: pick(s, record.Success, record.Failed, record.Skipped)})
	case 5:
		return cluster.NewRequest(core.CancelRun{RunKey: key})
	case 6:
		return cluster.NewRequest(core.MarkRun{RunKey: key, State: pick(s, record.Success, record.Failed, record.Queued)})
	case 7:
		return cluster.NewRequest(core.DeleteRun{RunKey: core.RunKey{DagID: "wild", RunID: key.RunID}})
	case 8:
		return cluster.NewRequest(s.randomUpload(dagID))
	case 9, 10:
		return cluster.NewRequest(core.SetPaused{DagIDs: []string{pick(s, s.dagIDs...)}, Paused: s.IntN(4) == 0})
	case 11:
		return cluster.NewRequest(core.CreateBackfill{Backfill: record.Backfill{
			DagID: "timed", FromDate: at("2026-03-01T05:00:00Z"), ToDate: at("2026-03-01T09:00:00Z"), MaxActiveRuns: 2,
			Reprocess: pick(s, record.ReprocessNone, record.ReprocessFailed, record.ReprocessAll),
		}})
	case 12:
		return cluster.NewRequest(core.SetBackfillState{ID: int64(1 + s.IntN(4)), State: pick(s, record.BackfillPaused, record.BackfillRunning, record.BackfillCancelled)})
	}
	return cluster.NewRequest(core.Explain{RunKey: key, TaskID: selection.TaskIDs[0], MapIndex: -1})
}

// windDown stops the faults, and lets every task succeed until nothing is left to do.
func (s *simulation) windDown() {
	s.commit = (*models.Tx).Commit
	do(s.rig, core.SetPaused{DagIDs: s.dagIDs, Paused: false})
	for _, b := range rows[record.Backfill](s.rig, "id", "state = ?", record.BackfillPaused) {
		do(s.rig, core.SetBackfillState{ID: b.ID, State: record.BackfillRunning})
	}
	for range 400 {
		for len(s.launches) > 0 {
			s.report(s.launches[0], protocol.Result{Status: protocol.Succeeded})
		}
		due, ok := s.loop.agenda.NextDue()
		if !ok {
			return
		}
		s.pass(max(due.Sub(s.now), 0))
		s.checkLimits()
	}
	s.t.Fatal("the timers never come to rest")
}
