package baram

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"net/http"

	"github.com/tmaxmax/go-sse"

	"github.com/baram-dev/baram/api"
)

// maxEvent leaves room for a page of a log in which JSON escapes every byte.
const maxEvent = 64 << 20

// Reset is the Type of an event which says that changes may have been missed: read the current state again.
const Reset api.EventType = "reset"

// errEnough ends a stream without an error.
var errEnough = errors.New("enough")

// Try names one try of a task. MapIndex is nil or -1 for a task that is not mapped.
type Try struct {
	DagID, RunID, TaskID string
	MapIndex             *int
	Number               int
}

// FollowLog writes a log from its start, as it grows, until the try is over.
func (c *Client) FollowLog(ctx context.Context, of Try, w io.Writer) error {
	const path = "/dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}/logs/{task_try_number}"
	r := request(http.MethodGet, path, of.DagID, of.RunID, of.TaskID, of.Number)
	return c.follow(ctx, r.with(&api.GetLogParams{Follow: new(true), MapIndex: of.MapIndex}), func(event sse.Event) (err error) {
		switch event.Type {
		case "end":
			return errEnough
		case "log":
			var chunk api.LogChunk
			err = json.Unmarshal([]byte(event.Data), &chunk)
			if err == nil {
				_, err = io.WriteString(w, chunk.Content)
			}
		}
		return err
	})
}

// Events yields changes of state until ctx ends. The first is a Reset: state that is read after it misses nothing.
// An error is the last thing that it yields.
func (c *Client) Events(ctx context.Context, params *api.GetEventsParams) iter.Seq2[api.Event, error] {
	return func(yield func(api.Event, error) bool) {
		started := false
		err := c.follow(ctx, request(http.MethodGet, "/events").with(params), func(event sse.Event) error {
			change := api.Event{Type: Reset}
			switch {
			case event.Data == "" && started: // Each connection opens with a bare id.
				return nil
			case event.Data != "":
				if err := json.Unmarshal([]byte(event.Data), &change); err != nil {
					return err
				}
			}
			started = true
			if !yield(change, nil) {
				return errEnough
			}
			return nil
		})
		if err != nil {
			yield(api.Event{}, err)
		}
	}
}

// follow hands each server-sent event to take, and reconnects where it left off, until take returns an error.
func (c *Client) follow(ctx context.Context, r *call, take func(sse.Event) error) error {
	r.header.Set("Accept", "text/event-stream")
	for {
		response, err := Persist(ctx, c, func() (*http.Response, error) { return c.send(ctx, r) })
		if err != nil {
			return err
		}
		for event, broken := range sse.Read(response.Body, &sse.ReadConfig{MaxEventSize: maxEvent}) {
			if broken != nil {
				break
			}
			if event.LastEventID != "" {
				r.header.Set("Last-Event-ID", event.LastEventID)
			}
			err = take(event)
			if err != nil {
				break
			}
		}
		response.Body.Close()
		if errors.Is(err, errEnough) {
			return nil
		}
		if err == nil {
			err = pause(ctx)
		}
		if err != nil {
			return err
		}
	}
}
