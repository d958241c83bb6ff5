package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"
)

const (
	// keepAlive is shorter than the idle timeouts that proxies commonly have.
	keepAlive = 15 * time.Second
	// stalled is how long a client may refuse to read before its stream is dropped.
	stalled = time.Minute
	// MediaNDJSON is JSON with one value to a line.
	MediaNDJSON = "application/x-ndjson"
)

// errStreamOver ends a stream whose client has left or whose server is stopping.
var errStreamOver = errors.New("the stream is over")

// Stream is an answer that is sent as it is made. It runs on the request's goroutine, after the handler has returned it.
type Stream func(out *EventWriter) error

// Run sends server-sent events until the stream ends, the client leaves or the server stops.
func (s Stream) Run(w http.ResponseWriter) error { return s.RunAs(w, "text/event-stream") }

// RunAs is Run for another media type, or with "" for none. An error before the first flush is answered as any other.
func (s Stream) RunAs(w http.ResponseWriter, media string) error {
	w.Header()["Content-Type"] = nil // This keeps net/http from guessing one.
	if media != "" {
		w.Header().Set("Content-Type", media)
	}
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("X-Accel-Buffering", "no") // for nginx
	out := &EventWriter{w: w, idle: time.NewTicker(keepAlive)}
	defer out.idle.Stop()
	err := s(out)
	if err == nil {
		err = out.Flush()
	}
	if errors.Is(err, errStreamOver) {
		return nil
	}
	return err
}

// EventWriter writes the events of a Stream.
type EventWriter struct {
	w       http.ResponseWriter
	idle    *time.Ticker
	pending bytes.Buffer
}

// Add queues an event until the next flush. JSON holds no raw line break, so the data needs only one line.
func (e *EventWriter) Add(id, name string, data any) error {
	encoded, err := json.Marshal(data)
	if err == nil {
		fmt.Fprintf(&e.pending, "id: %s\nevent: %s\ndata: %s\n\n", id, name, encoded)
	}
	return err
}

// AddLine queues a block that is no event, such as a comment or a bare id.
func (e *EventWriter) AddLine(line string) { e.pending.WriteString(line + "\n\n") }

// AddText queues text as it is.
func (e *EventWriter) AddText(text string) { e.pending.WriteString(text) }

// Write queues text, and flushes once much is queued.
func (e *EventWriter) Write(text []byte) (int, error) {
	e.pending.Write(text)
	if e.pending.Len() < listingBuffer {
		return len(text), nil
	}
	return len(text), e.Flush()
}

// ReserveNext is Reserve for a stream that holds one large value at a time. It gives back the room of the value before.
func ReserveNext(ctx context.Context, bytes int) error {
	share := &exchangeOf(ctx).share
	share.Release()
	defer share.ReleaseSoon()
	return Reserve(ctx, bytes)
}

// Flush sends what is queued.
func (e *EventWriter) Flush() error {
	if e.pending.Len() == 0 {
		return nil
	}
	control := http.NewResponseController(e.w)
	_ = control.SetWriteDeadline(time.Now().Add(stalled)) // A writer without deadlines merely keeps a stalled client.
	if _, err := e.pending.WriteTo(e.w); err != nil || control.Flush() != nil {
		return errStreamOver
	}
	_ = control.SetWriteDeadline(time.Time{})
	return nil
}

// Sleep flushes, and returns when wake or tick delivers.
func (e *EventWriter) Sleep(ctx context.Context, hub *Hub, wake <-chan struct{}, tick <-chan time.Time) error {
	for {
		if err := e.Flush(); err != nil {
			return err
		}
		select {
		case <-wake:
			return nil
		case <-tick:
			return nil
		case <-e.idle.C:
			e.AddLine(": alive")
		case <-hub.closed:
			return errStreamOver
		case <-ctx.Done():
			return errStreamOver
		}
	}
}
