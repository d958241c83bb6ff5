package operators

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/connect/kube"
)

const (
	// A proxy can drop a connection without a word, so a stream of the log is given up after this long with no data.
	// These are the limits while the container runs, for that same stream once the container has ended, and for the last read.
	runningSilence, endedSilence, lastReadSilence = 2 * time.Minute, 2 * time.Second, 30 * time.Second
	// lastReadTries is how often the log of a container that has ended is asked for.
	lastReadTries = 3
	// logOverlap is how far back a new stream starts. The runtime stamps a line before it writes it, so a line that has yet
	// to be copied can be older than one that has been.
	logOverlap = 10 * time.Second
)

var errSilentStream = errors.New("the cluster has stopped sending it")

// podLog copies a container's output to the task's log, each line once, over as many streams as that takes.
type podLog struct {
	l      *Launch
	client *kube.Client
	pod    string

	// last is the line that was copied last, and copied how many bytes of its text were.
	last   logLine
	copied int
	// latest is the highest time among the copied lines.
	latest time.Time
	// tail is the unfinished text at the end of a stream. It is held back, since it may be the kubelet's error.
	tail   string
	warned bool
}

// logLine identifies a line, in whichever stream it comes.
type logLine struct {
	at time.Time
	// repeat counts the lines right before it that have the same time.
	repeat int
}

// copyAll returns when the log is whole or ctx ends. running must end when the container does.
func (p *podLog) copyAll(ctx, running context.Context) {
	for running.Err() == nil {
		err := p.copyStream(ctx, running)
		if kube.Refused(err) && running.Err() == nil {
			p.warn(err)
		}
		pause(running, 2*podPause)
	}

	// A stream ends with the container, but also with its connection. Only a read that starts after the end is sure to be whole.
	err := p.copyStream(ctx, running)
	for try := 1; try < lastReadTries && err != nil && !kube.Refused(err); try++ {
		pause(ctx, podPause)
		err = p.copyStream(ctx, running)
	}
	if p.tail != "" {
		_, _ = io.WriteString(p.l.Log, p.tail+"\n")
	}
	if err != nil && ctx.Err() == nil {
		p.warn(err)
	}
}

func pause(ctx context.Context, length time.Duration) {
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
}

func (p *podLog) warn(err error) {
	if !p.warned {
		p.warned = true
		p.l.Log.Line("WARNING", "Cannot read the pod's log, so lines may be missing: "+err.Error())
	}
}

// copyStream asks for the log once, and follows it if the container runs.
func (p *podLog) copyStream(ctx, running context.Context) error {
	follow := running.Err() == nil
	limit := func() time.Duration {
		switch {
		case !follow:
			return lastReadSilence
		case running.Err() != nil:
			return endedSilence
		}
		return runningSilence
	}
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	silence := time.AfterFunc(limit(), func() { giveUp(errSilentStream) })
	defer silence.Stop()
	stopWatching := context.AfterFunc(running, func() { silence.Reset(limit()) })
	defer stopWatching()

	var since time.Time
	if !p.last.at.IsZero() {
		since = p.last.at.Add(-logOverlap)
	}
	stream, err := p.client.Log(ctx, p.pod, since, follow)
	if err != nil {
		return err
	}
	defer stream.Close()
	return p.copyNewLines(readerFunc(func(buffer []byte) (int, error) {
		silence.Reset(limit())
		defer silence.Stop() // The time that the task's log takes to accept the lines is no silence.
		return stream.Read(buffer)
	}))
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(buffer []byte) (int, error) { return f(buffer) }

// copyNewLines passes over what the task's log has, and copies the rest without the times that the lines begin with.
func (p *podLog) copyNewLines(stream io.Reader) error {
	var (
		pieces   = bufio.NewReader(stream)
		caughtUp = p.last.at.IsZero()
		atStart  = true
		line     logLine
		// offset is how much of the line's text has been read.
		offset int
		// remark is the start of a line that has no time, which is the kubelet's own.
		remark string
	)
	for {
		piece, err := pieces.ReadSlice('\n') // A line of any length passes in pieces.
		text := string(piece)
		if atStart && text != "" {
			stamp, rest, hasText := strings.Cut(text, " ")
			at, notTime := time.Parse(time.RFC3339Nano, stamp)
			switch {
			case notTime != nil || !hasText:
				remark = text
			case at.Equal(line.at):
				line.repeat++
				text, offset, remark = rest, 0, ""
			default:
				line = logLine{at: at.UTC()}
				text, offset, remark = rest, 0, ""
			}
			if !caughtUp && remark == "" {
				caughtUp = p.resumesAt(line)
			}
		}
		finished := err == nil || errors.Is(err, bufio.ErrBufferFull)
		if caughtUp && remark == "" {
			p.copyPiece(line, offset, text, finished)
		}
		offset += len(text)
		atStart = err == nil

		switch {
		case finished:
		case !errors.Is(err, io.EOF):
			return err
		case remark != "":
			return fmt.Errorf("the node says: %s", p.l.excerpt(remark, 300))
		default:
			return nil
		}
	}
}

// resumesAt reports whether a new stream has reached the place where the last one stopped, or has begun beyond it.
func (p *podLog) resumesAt(line logLine) bool {
	if line.at.After(p.latest) {
		p.warn(errors.New("the node has rotated it, and serves only the newest file"))
		return true
	}
	return line == p.last
}

// copyPiece takes the text that stands at offset in a line.
func (p *podLog) copyPiece(line logLine, offset int, text string, finished bool) {
	if line != p.last {
		p.last, p.copied = line, 0
	}
	if line.at.After(p.latest) {
		p.latest = line.at
	}
	text = text[min(len(text), max(0, p.copied-offset)):]
	switch {
	case text == "":
	case finished:
		_, _ = io.WriteString(p.l.Log, text)
		p.copied += len(text)
		p.tail = ""
	default:
		p.tail = text
	}
}
