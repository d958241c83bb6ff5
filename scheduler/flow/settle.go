package flow

import (
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/models/record"
)

// Facts answers what a run cannot know by itself.
type Facts interface {
	// Length returns how many items a task's XCom holds or, for a mapped task, how many of its instances left one.
	// It is -1 if there is no such XCom, or it is neither a list nor an object.
	Length(taskID, key string, mapped bool) (int, error)
	// Past returns why the run before holds back a task that depends on it, or "" if it does not.
	Past(task *dag.Task) (string, error)
	// MaxMapLength is the most instances that a task may expand into.
	MaxMapLength() int
	// Stopping reports whether the processes of a try that was stopped may still be running.
	Stopping() bool
}

// Step is what Settle did beyond changing states.
type Step struct {
	// Ready instances have become scheduled.
	Ready []*Instance
	// Concluded instances were skipped, failed or removed without a further try.
	Concluded []*Instance
	// Problems says why tasks could not expand.
	Problems []string
}

// settling is one call of Settle.
type settling struct {
	*Run
	Step
	now   time.Time
	facts Facts
}

// Settle follows every change since the last call to its end.
func (r *Run) Settle(now time.Time, facts Facts) (Step, error) {
	s := settling{Run: r, now: now, facts: facts}
	for len(r.tasksToExamine)+len(r.instancesToExamine) > 0 {
		var err error
		if len(r.tasksToExamine) > 0 {
			n := r.tasksToExamine[0]
			r.tasksToExamine, r.tasks[n.index].queued = r.tasksToExamine[1:], false
			err = s.examineTask(n)
		} else {
			i := r.instancesToExamine[0]
			r.instancesToExamine = r.instancesToExamine[1:]
			if r.tasks[i.node.index].sized {
				err = s.examine(i)
			} else {
				r.examineTaskLater(i.node)
			}
		}
		if err != nil {
			return s.Step, err
		}
	}
	return s.Step, nil
}

func (r *Run) examineTaskLater(n *node) {
	if p := &r.tasks[n.index]; !p.queued {
		p.queued = true
		r.tasksToExamine = append(r.tasksToExamine, n)
	}
}

func (s *settling) examineTask(n *node) error {
	p := &s.tasks[n.index]
	if p.pending == 0 {
		return nil
	}
	if len(n.sources) > 0 && !p.sized {
		if err := s.expand(n); err != nil || !p.sized {
			return err
		}
	}
	// Without aligned links the instances share one verdict, so a wait costs the same however many there are.
	if len(n.alignedTo) == 0 && n.group == nil && s.verdict(n, -1) == wait {
		return nil
	}
	for i := range p.all() {
		if err := s.examine(i); err != nil {
			return err
		}
	}
	return nil
}

func (s *settling) examine(i *Instance) error {
	if !i.pending() {
		return nil
	}
	if i.AwaitsExits() && s.facts.Stopping() {
		return nil
	}
	verdict := s.verdict(i.node, i.MapIndex)
	if p := &s.tasks[i.node.index]; verdict == start && i.Task.DependsOnPast && !p.pastMet {
		reason, err := s.facts.Past(i.Task)
		if err != nil || reason != "" {
			return err
		}
		p.pastMet = true
	}
	switch verdict {
	case wait:
	case start:
		s.Set(i, start, s.now)
		s.Ready = append(s.Ready, i)
	default:
		s.conclude(i, verdict)
	}
	return nil
}

func (s *settling) conclude(i *Instance, state record.State) {
	if state == record.Skipped && s.followsCancelled(i) {
		s.SetFailing(i, record.Skipped, s.now)
	} else {
		s.Set(i, state, s.now)
	}
	s.Concluded = append(s.Concluded, i)
}

// followsCancelled reports whether an instance that is skipped may be so because of cancelled tasks above it. It is then
// cancelled too, so that the clear which resumes them resumes it.
func (r *Run) followsCancelled(i *Instance) bool {
	heard := r.heard(i.node, i.MapIndex)
	cancelled := heard[upstream].cancelled + heard[setup].cancelled + heard[source].cancelled
	return cancelled > 0 && !r.passedOver(i.node, i.MapIndex)
}

// passedOver reports whether a branch has chosen another way, or the run lies outside the task's own dates.
func (r *Run) passedOver(n *node, mapIndex int) bool {
	task := n.task
	return r.skippedByBranch[instanceKey{task.ID, -1}]+r.skippedByBranch[instanceKey{task.ID, mapIndex}] > 0 ||
		r.logicalDate != nil && !task.RunsOn(*r.logicalDate)
}

// verdict judges one instance of a task, or with index -1 the task as a whole.
func (r *Run) verdict(n *node, mapIndex int) record.State {
	if r.passedOver(n, mapIndex) {
		return record.Skipped
	}
	heard := r.heard(n, mapIndex)
	setups, rule := judge("all_success", heard[setup]), judge(n.task.TriggerRule, heard[upstream])
	switch {
	case setups.Final():
		return setups
	case rule == start && (setups == wait || !heard[work].done()):
		return wait
	}
	return rule
}

// heard completes a task's tallies with its aligned links, for one index.
func (r *Run) heard(n *node, mapIndex int) [relations]tally {
	heard := r.tasks[n.index].heard
	for _, l := range n.alignedTo {
		if other := r.aligned(l.node, mapIndex); other != nil {
			heard[l.relation].addInstance(other, 1)
		} else {
			heard[l.relation].add(record.None, l.node.task.IsSetup, 1)
		}
	}
	return heard
}

// aligned returns the instance of a task in the same mapped group that an index depends on, or nil if there is none yet.
func (r *Run) aligned(n *node, mapIndex int) *Instance {
	p := &r.tasks[n.index]
	if p.whole != nil {
		return p.whole
	}
	if mapIndex >= 0 && mapIndex < len(p.items) {
		return p.items[mapIndex]
	}
	return nil
}
