package runner

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/internal/task/protocol"
)

const (
	chunkSize = 256 << 10
	// flushDelay is how long output waits for more. A task that ends sooner ships its whole log in one call.
	flushDelay = 500 * time.Millisecond
)

// taskLog masks a launch's output and ships it in chunks. It ships under its lock, so a server that falls behind slows
// the task down and memory stays flat.
type taskLog struct {
	mu      sync.Mutex
	masked  *mask.Writer // writes to keep
	echo    io.Writer    // may be nil
	midLine bool
	closed  bool

	send    func(seq int, chunk []byte) error
	seq     int
	pending []byte
	timer   *time.Timer // set while pending waits
	lost    bool        // the server takes no more

	headSize int
	room     int // how much more of the log's start is kept
	tail     tail
}

type writerFunc func(p []byte)

func (f writerFunc) Write(p []byte) (int, error) {
	f(p)
	return len(p), nil
}

func newLog(secrets *mask.Masker, headSize, tailSize int, dir string, send func(seq int, chunk []byte) error) *taskLog {
	l := &taskLog{send: send, headSize: headSize, room: headSize, tail: tail{dir: dir, size: int64(tailSize)}}
	l.masked = secrets.Writer(writerFunc(l.keep))
	return l
}

func (l *taskLog) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.write(p)
	return len(p), nil
}

func (l *taskLog) write(p []byte) {
	if l.closed || len(p) == 0 {
		return
	}
	l.midLine = p[len(p)-1] != '\n'
	_, _ = l.masked.Write(p)
}

func (l *taskLog) Line(level, message string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.midLine {
		l.write([]byte("\n"))
	}
	l.write(line(level, message))
}

func line(level, message string) []byte {
	return fmt.Appendf(nil, "[%s] %s - %s\n", time.Now().UTC().Format("2006-01-02T15:04:05.000-0700"), level, message)
}

// keep sends masked text to the server while there is room, and after that to the tail.
func (l *taskLog) keep(p []byte) {
	if l.echo != nil {
		_, _ = l.echo.Write(p)
	}
	head := p[:min(len(p), l.room)]
	l.room -= len(head)
	l.queue(head)
	if rest := p[len(head):]; len(rest) > 0 {
		if l.tail.written == 0 {
			l.queue([]byte("\n"))
			l.queue(line("WARNING", fmt.Sprintf(
				"The log has reached %d bytes. Its last %d bytes follow when the task ends.", l.headSize, l.tail.size)))
		}
		l.tail.write(rest)
	}
}

func (l *taskLog) queue(p []byte) {
	for len(p) > 0 {
		n := min(len(p), chunkSize-len(l.pending))
		l.pending, p = append(l.pending, p[:n]...), p[n:]
		if len(l.pending) == chunkSize {
			l.flush(whole(l.pending))
		}
	}
	if len(l.pending) > 0 && l.timer == nil && !l.closed {
		l.timer = time.AfterFunc(flushDelay, func() {
			l.mu.Lock()
			defer l.mu.Unlock()
			l.timer = nil
			l.flush(whole(l.pending))
		})
	}
}

// whole is the length of text without a last character whose remaining bytes have yet to come.
func whole(text []byte) int {
	for i := len(text) - 1; i >= max(0, len(text)-utf8.UTFMax); i-- {
		if utf8.RuneStart(text[i]) && !utf8.FullRune(text[i:]) {
			return i
		}
	}
	return len(text)
}

// flush ships the first n pending bytes.
func (l *taskLog) flush(n int) {
	if n > 0 && !l.lost {
		err := l.send(l.seq, bytes.ToValidUTF8(l.pending[:n], []byte("\uFFFD")))
		l.lost = err != nil
		if l.lost && !errors.Is(err, protocol.ErrOver) {
			slog.Error("cannot store a task's log, so the rest of it is lost", "error", err)
		}
		l.seq++
	}
	l.pending = append(l.pending[:0], l.pending[n:]...)
}

// close ships all that is left. Later writes are dropped.
func (l *taskLog) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	_ = l.masked.Flush()
	if dropped := l.tail.written - l.tail.size; dropped > 0 {
		l.queue(line("WARNING", fmt.Sprintf("%d bytes of the log are dropped here.", dropped)))
	}
	if err := l.tail.drain(writerFunc(l.queue)); err != nil {
		l.queue(line("ERROR", "The end of the log is lost: "+err.Error()))
	}
	if l.timer != nil {
		l.timer.Stop()
	}
	l.flush(len(l.pending))
}

// tail keeps the last bytes of a stream in a ring on disk. The file is made at the first write and has no name.
type tail struct {
	dir           string
	size, written int64
	file          *os.File
	err           error
}

func (t *tail) write(p []byte) {
	if t.written == 0 {
		t.file, t.err = os.CreateTemp(t.dir, "log-")
		if t.err == nil {
			t.err = os.Remove(t.file.Name())
		}
	}
	for len(p) > 0 {
		at := t.written % t.size
		n := min(int64(len(p)), t.size-at)
		if t.err == nil {
			_, t.err = t.file.WriteAt(p[:n], at)
		}
		p, t.written = p[n:], t.written+n
	}
}

func (t *tail) drain(w io.Writer) error {
	if t.file == nil {
		return t.err
	}
	defer t.file.Close()
	if t.err != nil {
		return t.err
	}
	at, kept := t.written%t.size, min(t.written, t.size)
	_, err := io.Copy(w, io.MultiReader(io.NewSectionReader(t.file, at, kept-at), io.NewSectionReader(t.file, 0, at)))
	return err
}
