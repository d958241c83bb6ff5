package flow

import (
	"fmt"
	"math"
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/models/record"
)

// expand sizes a mapped task once its sequences are known, or concludes it if they never will be.
func (s *settling) expand(n *node) error {
	p := &s.tasks[n.index]
	verdict := s.verdict(n, -1)
	if verdict.Final() {
		s.concludePending(n, verdict)
		return nil
	}
	// A task waits for its own rule, but the members of a group expand together, whatever each waits for.
	if verdict == wait && n.group == nil || !p.heard[source].done() {
		return nil
	}
	for _, l := range n.alignedTo {
		if other := &s.tasks[l.node.index]; other.pending > 0 && !other.sized {
			return nil
		}
	}
	count, missing, err := s.length(n)
	switch {
	case err != nil:
		return err
	case missing != nil:
		state := record.UpstreamFailed
		if from := s.Find(missing.XCom, -1); from != nil && from.State == record.Skipped {
			state = record.Skipped
		} else if from != nil && from.State == record.Success {
			s.Problems = append(s.Problems, fmt.Sprintf("task %q expands over XCom %q of task %q, which holds no list or object",
				n.task.ID, missing.Key, missing.XCom))
		}
		s.concludePending(n, state)
	case count > s.facts.MaxMapLength():
		s.Problems = append(s.Problems, fmt.Sprintf("task %q would expand into %d instances, and the limit is %d",
			n.task.ID, count, s.facts.MaxMapLength()))
		s.concludePending(n, record.Failed)
	default:
		s.Concluded = append(s.Concluded, s.resize(n, count, s.now)...)
	}
	return nil
}

func (s *settling) concludePending(n *node, state record.State) {
	for i := range s.tasks[n.index].all() {
		if i.pending() {
			s.conclude(i, state)
		}
	}
}

// resize makes a task's instances match a count, and returns those that it removed. With none, the task is skipped.
func (r *Run) resize(n *node, count int, now time.Time) (removed []*Instance) {
	p := &r.tasks[n.index]
	for index := range max(count, len(p.items)) {
		switch {
		case index >= len(p.items):
			r.create(n, index, now)
		case index < count && p.items[index].State == record.Removed:
			r.Reset(p.items[index], record.None, now)
		case index >= count && p.items[index].State != record.Removed:
			r.Set(p.items[index], record.Removed, now)
			p.items[index].WipeXComs = true
			removed = append(removed, p.items[index])
		}
	}
	switch {
	case count == 0:
		if p.whole == nil {
			r.create(n, -1, now)
		}
		r.Set(p.whole, record.Skipped, now)
	case p.whole != nil:
		r.Set(p.whole, record.Removed, now)
		removed = append(removed, p.whole)
		if p.whole.TryNumber > 0 {
			p.retired, p.whole.WipeXComs = p.whole, true
		} else {
			r.dropped, p.whole.changed = append(r.dropped, p.whole), false
		}
		p.whole = nil
	}
	p.sized = true
	for _, l := range n.listeners {
		r.examineTaskLater(l.node)
	}
	return removed
}

// length returns the size of the cross product of a task's sequences, or the XCom that it cannot do without.
func (s *settling) length(n *node) (count int, missing *dag.Source, err error) {
	count = product(n.sources, func(xcom dag.Source) int {
		from := s.graph.byID[xcom.XCom]
		length := -1
		// A mapped task that never expanded has no values, rather than zero of them.
		if whole := s.tasks[from.index].whole; err == nil && (whole == nil || whole.State == record.Success) {
			length, err = s.facts.Length(xcom.XCom, xcom.Key, len(from.sources) > 0)
		}
		if length < 0 && (missing == nil || s.failed(from)) {
			missing = &xcom
		}
		return max(length, 0)
	})
	return count, missing, err
}

func (r *Run) failed(n *node) bool {
	whole := r.tasks[n.index].whole
	return whole != nil && (whole.State == record.Failed || whole.State == record.UpstreamFailed)
}

// literalLength returns the size of a mapping that needs no XCom.
func literalLength(sources []dag.Source) (count int, known bool) {
	known = len(sources) > 0
	count = product(sources, func(dag.Source) int {
		known = false
		return 0
	})
	return count, known
}

func product(sources []dag.Source, xcomLength func(dag.Source) int) int {
	count := 1
	for _, sequence := range sources {
		count = min(count*sequenceLength(sequence, xcomLength), math.MaxInt32)
	}
	return count
}

func sequenceLength(sequence dag.Source, xcomLength func(dag.Source) int) int {
	if sequence.XCom != "" {
		return xcomLength(sequence)
	}
	length := len(sequence.Items)
	for _, part := range sequence.Concat {
		length += sequenceLength(part, xcomLength)
	}
	for i, part := range sequence.Zip {
		if other := sequenceLength(part, xcomLength); i == 0 || sequence.Longest == (other > length) {
			length = other
		}
	}
	return length
}
