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

	"github.com/baram-dev/baram/internal/protocol"
	"github.com/baram-dev/baram/internal/testdb"
	"github.com/baram-dev/baram/models"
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
	acknowledged map[RunKey]bool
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
				started: map[protocol.Ref]bool{}, acknowledged: map[RunKey]bool{}, disturbed: map[string]bool{"timed": true, "wild": true},
			}
			s.slots, s.onStart = 2+s.IntN(6), s.checkStart
			do(s.rig, CreatePool{models.Pool{Name: "small", Slots: simulatedPool}})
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

func (s *simulation) randomUpload(dagID string) Upload {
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
	return Upload{Bundle: "default", DAGs: []UploadedDAG{s.compile(document(dagID, fields, tasks...))}}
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
	var requests []*request
	for _, l := range s.launches {
		if s.IntN(3) == 0 {
			requests = append(requests, newRequest(Finish{Ref: l.Ref, Result: s.randomResult()}))
		} else {
			requests = append(requests, newRequest(Heartbeat{Ref: l.Ref}))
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
		switch command := r.command.(type) {
		case Finish: // Without an answer, the runner will report again.
			s.launches = slices.DeleteFunc(s.launches, func(l *launch) bool { return r.err == nil && l.Ref == command.Ref })
		case Trigger:
			s.acknowledged[RunKey{command.DagID, command.RunID}] = r.err == nil
		}
	}
	for _, r := range requests {
		if command, ok := r.command.(DeleteRun); ok {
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

func (s *simulation) randomCommand() *request {
	dagID := pick(s, "timed", "wild", "wild")
	runs := rows[models.Run](s.rig, "id", "dag_id = ?", dagID)
	if len(runs) == 0 || s.IntN(5) == 0 {
		s.triggers++
		return newRequest(Trigger{DagID: pick(s, "calm", "wild"), RunID: fmt.Sprint("run", s.triggers)})
	}
	// Recent runs are more often under way.
	key := RunKey{dagID, pick(s, runs[max(len(runs)-2-s.IntN(8), 0):]...).RunID}
	selection := Selection{DagID: dagID, RunID: key.RunID, TaskIDs: []string{fmt.Sprint("t", s.IntN(4))}, Downstream: s.IntN(2) == 0}
	switch s.IntN(14) {
	case 0, 1, 2:
		return newRequest(Clear{Selection: selection, ResetRuns: s.IntN(5) > 0, KeepVersion: s.IntN(3) == 0})
	case 3, 4:
		return newRequest(MarkTasks{Selection: selection, State: pick(s, models.Success, models.Failed, models.Skipped)})
	case 5:
		return newRequest(CancelRun{key})
	case 6:
		return newRequest(MarkRun{key, pick(s, models.Success, models.Failed, models.Queued)})
	case 7:
		return newRequest(DeleteRun{RunKey{"wild", key.RunID}})
	case 8:
		return newRequest(s.randomUpload(dagID))
	case 9, 10:
		return newRequest(SetPaused{[]string{pick(s, s.dagIDs...)}, s.IntN(4) == 0})
	case 11:
		return newRequest(CreateBackfill{Backfill: models.Backfill{
			DagID: "timed", FromDate: at("2026-03-01T05:00:00Z"), ToDate: at("2026-03-01T09:00:00Z"), MaxActiveRuns: 2,
			Reprocess: pick(s, models.ReprocessNone, models.ReprocessFailed, models.ReprocessAll),
		}})
	case 12:
		return newRequest(SetBackfillState{int64(1 + s.IntN(4)), pick(s, models.BackfillPaused, models.BackfillRunning, models.BackfillCancelled)})
	}
	return newRequest(Explain{RunKey: key, TaskID: selection.TaskIDs[0], MapIndex: -1})
}

// windDown stops the faults, and lets every task succeed until nothing is left to do.
func (s *simulation) windDown() {
	s.commit = (*models.Tx).Commit
	do(s.rig, SetPaused{s.dagIDs, false})
	for _, b := range rows[models.Backfill](s.rig, "id", "state = ?", models.BackfillPaused) {
		do(s.rig, SetBackfillState{b.ID, models.BackfillRunning})
	}
	for range 400 {
		for len(s.launches) > 0 {
			s.report(s.launches[0], protocol.Result{Status: protocol.Succeeded})
		}
		if s.loop.timers.Len() == 0 {
			return
		}
		s.pass(max(s.loop.timers.Peek().at.Sub(s.now), 0))
		s.checkLimits()
	}
	s.t.Fatal("the timers never come to rest")
}
