package core

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models/record"
)

// TestStories plays the files in testdata. testdata/README.md has their language.
func TestStories(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatal("no stories", err)
	}
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		firstLine := 1
		for story := range strings.SplitSeq(string(content), "\n\n") {
			lines := strings.Split(story, "\n")
			t.Run(fmt.Sprintf("%s:%d", filepath.Base(file), firstLine), func(t *testing.T) { newStage(t).play(lines) })
			firstLine += len(lines) + 1
		}
	}
}

// stage drives a Core as the scheduler's loop does. It is the clock, the database and the executor.
type stage struct {
	t      *testing.T
	memory *memory
	core   *Core
	agenda *Agenda
	now    time.Time
	slots  int
	starts int // of the server
	ids    int
	// launches are those that have yet to report, by the name of their instance.
	launches map[string]protocol.Ref
	// remarks are what a step has shown beside changes of state.
	remarks []string
	// questions are those that a timetable class has yet to answer.
	questions []ScheduleQuestion
}

func newStage(t *testing.T) *stage {
	s := &stage{t: t, memory: newMemory(), now: time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC), slots: 32}
	s.restart()
	return s
}

func (s *stage) Find(string) (string, ExecutorKind) { return "LocalExecutor", LocalExecutor }

func (s *stage) Slots(string) int { return s.slots }

func (s *stage) Waiting(string, protocol.Ref) string { return "" }

func (s *stage) play(lines []string) {
	for _, line := range lines {
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		step, want, _ := strings.Cut(line, "=>")
		verb, rest, _ := strings.Cut(strings.TrimSpace(step), " ")
		before := s.states()
		s.remarks = nil
		s.do(verb, strings.TrimSpace(rest))
		got := strings.Join(append(changesBetween(before, s.states()), s.remarks...), ", ")
		if got != strings.TrimSpace(want) {
			s.t.Fatalf("%s\n got: %s\nwant: %s", strings.TrimSpace(step), got, strings.TrimSpace(want))
		}
	}
}

func (s *stage) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *stage) config() Config {
	return Config{
		History: s.memory, Executors: s, Replica: fmt.Sprint("node.", s.starts),
		HeartbeatTimeout: 30 * time.Second, MaxActiveRuns: 16, MaxActiveTasks: 16, MaxMapLength: 5,
		CheckSize: func(string, int) error { return nil },
		NewID: func() string {
			s.ids++
			return fmt.Sprintf("%06d", s.ids)
		},
	}
}

// restart is a crash: the memory and the running tasks are gone.
func (s *stage) restart() {
	s.starts++
	s.launches = map[string]protocol.Ref{}
	s.core, s.agenda = New(s.config()), &Agenda{}
	_, err := s.agenda.Load(s.core, s.now, Stored{Live: s.memory.live(), Started: func(protocol.Ref) bool { return false }}, s.store)
	s.check(err)
	s.rest()
}

func (s *stage) store(plan *Plan) error {
	s.memory.save(&plan.Changes)
	s.questions = append(s.questions, plan.Questions...)
	for _, start := range plan.Starts {
		name := instanceName(start.Run.RunID, start.TaskID, start.MapIndex)
		s.launches[name] = start.Ref
		if start.Trigger != nil {
			s.remarks = append(s.remarks, "trigger "+name)
		}
		if start.Event != nil {
			s.remarks = append(s.remarks, fmt.Sprintf("try %d hears %s", start.TryNumber, eventName(start.Event)))
		}
	}
	for _, stop := range plan.Stops {
		for _, name := range slices.Sorted(maps.Keys(s.launches)) {
			if s.launches[name] == stop.Ref {
				s.remarks = append(s.remarks, "stop "+name)
			}
		}
	}
	for _, delivery := range plan.Changes.Deliveries {
		s.remarks = append(s.remarks, describeDelivery(delivery))
	}
	return nil
}

func describeDelivery(d record.Delivery) string {
	switch {
	case d.Late == nil:
		return strings.TrimSpace("call " + d.Type + " " + d.TaskID)
	case d.Email != nil:
		return fmt.Sprintf("mail %s to %s", strings.Join(d.Late.SLATasks, "+"), strings.Join(d.Email, "+"))
	case d.Late.SLATasks != nil:
		return "call sla_miss " + instanceName(d.RunID, strings.Join(d.Late.SLATasks, "+"), -1)
	}
	return fmt.Sprintf("call %s %s while %s", d.Type, instanceName(d.RunID, cmp.Or(d.TaskID, "*"), -1), d.SubjectState)
}

// eventName is the text of a trigger's event, or the option that an answer has chosen.
func eventName(event json.RawMessage) string {
	var answer protocol.Answer
	if json.Unmarshal(event, &answer) == nil {
		return answer.Chosen[0]
	}
	return strings.Trim(string(event), `"`)
}

// rest ends the batch, and runs more until no timer is due.
func (s *stage) rest() {
	for {
		s.check(s.agenda.FireTimers(s.core, s.now, 100, s.store))
		s.check(s.agenda.Finish(s.core, s.now, s.store))
		s.core.Committed()
		due, ok := s.agenda.NextDue()
		if !ok || due.After(s.now) {
			return
		}
	}
}

// command applies one command in a batch of its own. A refusal is remarked with its kind.
func command[R any](s *stage, cmd Command[R]) R {
	s.t.Helper()
	answer, plan, err := Apply(s.core, s.now, cmd)
	if plan == nil {
		s.t.Fatal(err)
	}
	if refused, ok := err.(*refusal.Error); ok { //nolint:errorlint // The core wraps no refusal.
		s.remarks = append(s.remarks, "refused as "+refused.Kind.Error())
	}
	s.agenda.Note(plan)
	s.check(s.store(plan))
	s.rest()
	return answer
}

// runName shortens the ids that Baram makes to the day and the hour of their date.
func runName(runID string) string {
	_, date, isMade := strings.Cut(runID, "__")
	if !isMade {
		return runID
	}
	return strings.TrimSuffix(date[len("2026-"):len("2026-03-01T12")], "T00")
}

// instanceName leaves out the run if that is the usual one.
func instanceName(runID, taskID string, mapIndex int) string {
	name := taskID
	if mapIndex >= 0 {
		name += fmt.Sprintf("[%d]", mapIndex)
	}
	if runID != usualRun {
		name = runName(runID) + "/" + name
	}
	return name
}

// namedState is the state of a DAG, a backfill, a run or a task instance.
type namedState struct{ name, state string }

// states lists all that is stored: DAGs, each run followed by its instances, and backfills.
func (s *stage) states() (states []namedState) {
	for _, id := range slices.Sorted(maps.Keys(s.memory.dags)) {
		if s.memory.dags[id].IsPaused {
			states = append(states, namedState{"dag " + id, "paused"})
		}
	}
	for _, pk := range slices.Sorted(maps.Keys(s.memory.runs)) {
		run := s.memory.runs[pk]
		states = append(states, namedState{strings.TrimSuffix("run "+runName(run.RunID), " "+usualRun), string(run.State)})
		instances, _ := s.memory.Instances(pk)
		for _, i := range instances {
			state := string(i.State)
			if i.Cancelled() {
				state = "cancelled"
			}
			states = append(states, namedState{instanceName(run.RunID, i.TaskID, i.MapIndex), state})
		}
	}
	for _, backfill := range s.memory.backfills {
		states = append(states, namedState{"backfill", backfill.State})
	}
	return states
}

// changesBetween lists what has another state than before. A new instance that has no state yet is not worth a word.
func changesBetween(before, after []namedState) (changes []string) {
	for _, now := range after {
		existed := slices.ContainsFunc(before, func(earlier namedState) bool { return earlier.name == now.name })
		if !slices.Contains(before, now) && (existed || now.state != string(record.None)) {
			changes = append(changes, now.name+" "+now.state)
		}
	}
	return changes
}
