package process

import (
	"bytes"
	"encoding/binary"
	"log/slog"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"
)

const (
	// headerSize is the room, at the start of the file, for the name of the boot that the pids belong to.
	headerSize = 128
	recordSize = 24
	// seenInterval is how often a running group's record is renewed.
	seenInterval = 2 * time.Second
	// starting is the ID of a group whose leader has no pid yet.
	starting = -1
)

// record marks a running group. An ID of 0 is a free slot.
type record struct {
	ID int64 // the leader's pid
	// Started is a moment just after the leader began, and Seen the latest at which the ID was known to be ours.
	Started, Seen time.Duration
}

// mark is the entry in their environment by which the processes of a starting group are found.
func (r record) mark() string { return "_TASK_MARK=" + strconv.FormatInt(int64(r.Started), 36) }

// owns tells our group from a stranger's that has since been given the same id. If the leader lives, its start time
// decides. Otherwise some member must date from when the id was ours, since an id is not reused while a member lives.
func (r record) owns(found []member) bool {
	if i := slices.IndexFunc(found, func(m member) bool { return int64(m.pid) == r.ID }); i >= 0 {
		return found[i].started <= r.Started
	}
	return slices.ContainsFunc(found, func(m member) bool { return m.started <= r.Seen+seenInterval })
}

// ledger is one file that lists the running groups. A group costs it three small writes and no sync: the page cache
// survives the death of a process, and after the death of the machine there is nothing left to kill.
type ledger struct {
	file *os.File

	mu    sync.Mutex
	slots int
	free  []int
}

func (l *ledger) take() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	if last := len(l.free) - 1; last >= 0 {
		slot := l.free[last]
		l.free = l.free[:last]
		return slot
	}
	l.slots++
	return l.slots - 1
}

// write does not fail the task: on a full disk, a task that runs unrecorded is better than none.
func (l *ledger) write(slot int, r record) {
	data, _ := binary.Append(make([]byte, 0, recordSize), binary.LittleEndian, []int64{r.ID, int64(r.Started), int64(r.Seen)})
	if _, err := l.file.WriteAt(data, int64(headerSize+slot*recordSize)); err != nil {
		slog.Warn("cannot record a task's processes, so a restart after a crash would miss them", "error", err)
	}
}

func (l *ledger) release(slot int) {
	l.write(slot, record{})
	l.mu.Lock()
	defer l.mu.Unlock()
	l.free = append(l.free, slot)
}

func header() []byte {
	padded := make([]byte, headerSize)
	copy(padded, bootID())
	return padded
}

// killRecorded kills the groups that a dead supervisor's ledger lists.
func killRecorded(content []byte) {
	content, sameBoot := bytes.CutPrefix(content, header())
	if !sameBoot {
		return
	}
	records := make([]record, len(content)/recordSize)
	_, _ = binary.Decode(content, binary.LittleEndian, records)
	for _, r := range records {
		if r.ID == starting {
			for _, id := range sessionsWith(r.mark()) {
				kill(id)
			}
		}
		if r.ID > 1 && r.owns(members(int(r.ID))) {
			slog.Info("killing the processes that a task left before the restart", "group", r.ID)
			kill(int(r.ID))
		}
	}
}
