package v1

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
	"github.com/baram-dev/baram/server/resources"
)

// logPoll is how often a followed log is read again. Output does not pass through the scheduler, so the hub knows
// only when the try starts and ends.
const logPoll = 250 * time.Millisecond

// GetLog reads or follows the log of a try.
func (s *Server) GetLog(ctx context.Context, r api.GetLogRequestObject) (api.GetLogResponseObject, error) {
	p := r.Params
	try := resources.LogName{
		DagID: r.DagID, RunID: r.DagRunID, TaskID: r.TaskID, MapIndex: conv.ValOr(p.MapIndex, -1), Try: r.TaskTryNumber,
	}
	log, err := s.resources.OpenLog(ctx, try, conv.ValOr(p.LastEventID, conv.Val(p.Token)))
	if err != nil {
		return nil, err
	}
	if conv.Val(p.Follow) {
		return stream(func(out *server.EventWriter) error { return s.followLog(ctx, log, out) }), nil
	}
	// As in Airflow: text for */*, which curl sends, and JSON when there is no Accept header or it fits neither.
	if server.RequestHeader(ctx).Get("Accept") != "" && server.Negotiate(ctx, server.MediaText, server.MediaJSON) == server.MediaText {
		return textLog(func() ([]byte, bool, error) { return log.Read(ctx) }), nil
	}
	var content []byte
	for {
		text, drained, err := log.Read(ctx)
		if err != nil {
			return nil, err
		}
		content = append(content, text...)
		if drained || !conv.Val(p.FullContent) {
			return api.GetLog200JSONResponse{
				Content: string(content), ContinuationToken: log.Token(), EndOfLog: drained && log.IsOver,
			}, nil
		}
	}
}

// textLog sends a log page by page, so that a large one is never whole in memory.
type textLog func() (text []byte, drained bool, err error)

func (read textLog) VisitGetLogResponse(w http.ResponseWriter) error {
	w.Header().Set("Content-Type", server.MediaText+"; charset=utf-8")
	for {
		text, drained, err := read()
		if err == nil {
			_, err = w.Write(text)
		}
		if err != nil || drained {
			return err
		}
	}
}

func (s *Server) followLog(ctx context.Context, log *resources.Log, out *server.EventWriter) error {
	changed, stop := s.cfg.Hub.Watch(server.Subject{DagID: log.DagID, RunID: log.RunID, TaskID: log.TaskID})
	defer stop()
	poll := time.NewTicker(logPoll)
	defer poll.Stop()
	out.AddLine(": following")
	for {
		err := log.Refresh(ctx)
		if server.IsRefused(err) || errors.Is(err, refusal.ErrNotFound) {
			log.IsOver = true // The task was skipped before the try began, or its run was deleted.
		} else if err != nil {
			return err
		}
		text, drained, err := log.Read(ctx)
		if err == nil && len(text) > 0 {
			err = out.Add(log.Token(), "log", api.LogChunk{Content: string(text)})
		}
		switch {
		case err != nil:
		case !drained:
			err = out.Flush()
		case log.IsOver:
			return out.Add(log.Token(), "end", struct{}{})
		default:
			err = out.Sleep(ctx, s.cfg.Hub, changed, poll.C)
		}
		if err != nil {
			return err
		}
	}
}
