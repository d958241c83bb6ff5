package triggerer

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/baram-dev/baram/internal/task/python"
)

// How a trigger that blocks or crashes is found, and kept from the others.

const (
	// sampleTime lies between two looks at what a process is doing.
	sampleTime = 250 * time.Millisecond
	// longestHold is how long in all a trigger may keep its process from the others, in steps that outlast a sample.
	longestHold = 5 * time.Second
	// loadingAllowance is how many times longer the import of a trigger's class may take.
	loadingAllowance = 12
	// mostLoners is how many triggers of one file get a process each. Further ones share one with the rest of their class.
	mostLoners = 4
	// mostCrashes is how often a trigger may bring its process down before it fails.
	mostCrashes = 3
	// restartPause keeps a process that dies at once from being started in a tight loop.
	restartPause = 500 * time.Millisecond
)

// group holds the processes of one Code, by lane. All triggers are in the lane "" unless one has misbehaved.
type group struct {
	Code
	lanes           map[string]*shared
	members, loners int
	slowClasses     map[string]bool
}

// place is what a trigger's past says of where it runs.
type place struct {
	isAlone bool
	// half narrows down which trigger is behind a crash that none was seen to cause. Each such crash adds a digit.
	half    string
	held    time.Duration
	crashes int
}

func (g *group) laneOf(m *member) string {
	switch {
	case m.isAlone:
		return fmt.Sprint("trigger ", m.id)
	case g.slowClasses[m.Class]:
		return "class " + m.Class + m.half
	}
	return m.half
}

// isolate has a trigger run apart from now on.
func (g *group) isolate(m *member) {
	switch {
	case m.isAlone:
	case g.loners < mostLoners:
		g.loners++
		m.isAlone = true
	default:
		g.slowClasses[m.Class] = true
	}
}

// step is what a process is doing. It keeps that in a mapped file, which can be read even while it holds Python's lock, or is dead.
type step struct {
	// Trigger is 0 between steps.
	Trigger, Count, IsLoading uint64
}

type stepFile struct{ *os.File }

func openSteps(dir string) (stepFile, error) {
	file, err := os.Create(filepath.Join(dir, ".baram-steps"))
	if err != nil {
		return stepFile{}, err
	}
	if err := file.Truncate(int64(binary.Size(step{}))); err != nil {
		return stepFile{}, errors.Join(err, file.Close())
	}
	return stepFile{file}, nil
}

// read returns the zero step if the file cannot be read, which blames nobody.
func (f stepFile) read() (current step) {
	content := make([]byte, binary.Size(current))
	if _, err := f.ReadAt(content, 0); err == nil {
		_, _ = binary.Decode(content, binary.NativeEndian, &current)
	}
	return current
}

// watch charges each trigger for the time in which it keeps the others waiting.
func (s *shared) watch(ctx context.Context, steps stepFile) {
	ticker := time.NewTicker(sampleTime)
	defer ticker.Stop()
	var before step
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		now := steps.read()
		if now == before && now.Trigger != 0 && s.serving.Load() == 0 {
			s.charge(now)
		}
		before = now
	}
}

// blocked is the cause of ending a process that a trigger has held for too long.
type blocked struct{ *member }

func (b blocked) Error() string {
	return fmt.Sprintf("the trigger %s of %s has kept it busy for %s without an await", b.Class, b.Owner, longestHold)
}

func (s *shared) charge(long step) {
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	m := s.members[long.Trigger]
	if m == nil { // It has had its event, and blocks as it cleans up.
		s.orphanHeld += sampleTime
		if s.orphanHeld >= longestHold && len(s.members) > 0 {
			s.kill(errors.New("a trigger has blocked it after its event"))
		}
		return
	}
	if m.isAlone || strings.HasPrefix(s.lane, "class ") {
		return
	}
	if long.IsLoading != 0 {
		m.held += sampleTime / loadingAllowance
	} else {
		m.held += sampleTime
	}
	if m.held >= longestHold && len(s.members) > 1 {
		s.group.isolate(m)
		s.retire()
		s.kill(blocked{m})
	}
}

// fate is why a process has ended.
type fate struct {
	cause string
	// culprit is the trigger that is to blame, or nil.
	culprit *member
	// pause comes before its triggers start again.
	pause time.Duration
}

// judge lays a process's end on the trigger that has caused it. killedFor is nil unless the pool has ended it. It needs the
// pool's lock.
func (s *shared) judge(last step, failure, killedFor error) fate {
	if blocker, ok := errors.AsType[blocked](killedFor); ok {
		slog.Warn("a trigger blocks the others, and is moved to another process", "trigger", blocker.Class, "of", blocker.Owner)
		return fate{cause: killedFor.Error(), culprit: blocker.member}
	}
	if killedFor != nil {
		return fate{cause: killedFor.Error()}
	}
	verdict := fate{cause: s.secrets.String(failure.Error()), culprit: s.members[last.Trigger], pause: restartPause}
	switch {
	case verdict.culprit != nil:
	case s.greeting == nil: // It could not even start, which is as bad for one trigger as for another.
		for _, m := range s.members {
			m.crashes++
		}
	case isFromOutside(failure):
	case len(s.members) == 1:
		verdict.culprit = slices.Collect(maps.Values(s.members))[0]
	default:
		s.halve()
	}
	if m := verdict.culprit; m != nil {
		slog.Warn("a trigger has brought its process down", "trigger", m.Class, "of", m.Owner, "cause", verdict.cause)
		verdict.cause += fmt.Sprintf(", in the trigger %s of %s", m.Class, m.Owner)
		m.crashes++
		s.group.isolate(m)
	}
	return verdict
}

// isFromOutside is true for a signal that no fault of the process sends, and for the loss of the warm interpreter.
func isFromOutside(failure error) bool {
	death, ok := errors.AsType[python.Death](failure)
	return !ok || death.Signal == syscall.SIGKILL || death.Signal == syscall.SIGTERM
}

// halve sends the triggers to two new lanes.
func (s *shared) halve() {
	for n, id := range slices.Sorted(maps.Keys(s.members)) {
		s.members[id].half += fmt.Sprint(n % 2)
	}
}

// explainTo tells a trigger's log why it starts again.
func (s *shared) explainTo(m *member) {
	m.Log.Line("WARNING", "The trigger's process has ended: "+s.fate.cause)
	if s.fate.culprit == m || s.greeting == nil {
		_, _ = fmt.Fprint(m.Log, s.secrets.String(string(s.stray)))
	}
	select {
	case <-m.ended: // That was said by the process that is gone.
	default:
	}
}
