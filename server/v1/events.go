package v1

import (
	"context"
	"slices"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/core"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
)

// GetEvents streams changes of state.
func (s *Server) GetEvents(ctx context.Context, r api.GetEventsRequestObject) (api.GetEventsResponseObject, error) {
	hub, p := s.cfg.Hub, r.Params
	wanted := func(e core.Event) bool {
		return conv.ValOr(p.DagID, e.DagID) == e.DagID && conv.ValOr(p.DagRunID, e.RunID) == e.RunID &&
			(p.Type == nil || slices.Contains(*p.Type, kindOf(e))) && server.MayAccessDAG(ctx, e.DagID)
	}
	place, known := hub.Resume(conv.Val(p.LastEventID))
	return stream(func(out *server.EventWriter) error {
		// A bare id is no event, but it gives the client a place to resume from even if nothing happens meanwhile.
		out.AddLine("id: " + hub.ID(place))
		missed := !known && conv.Val(p.LastEventID) != ""
		for {
			events, first, more := hub.Read(place)
			if missed || first != place {
				if err := out.Add(hub.ID(first), "reset", struct{}{}); err != nil {
					return err
				}
			}
			place, missed = first, false
			for _, e := range events {
				place++
				if !wanted(e) {
					continue
				}
				if err := out.Add(hub.ID(place), string(kindOf(e)), eventOf(e)); err != nil {
					return err
				}
			}
			err := out.Flush()
			if err == nil && len(events) == 0 {
				err = out.Sleep(ctx, hub, more, nil)
			}
			if err != nil {
				return err
			}
		}
	}), nil
}

func eventOf(e core.Event) api.Event {
	out := api.Event{
		Type: kindOf(e), Timestamp: api.At(e.At), DagID: e.DagID, DagRunID: conv.OrNull(e.RunID), TaskID: conv.OrNull(e.TaskID),
	}
	if e.State != string(record.None) {
		out.State = new(string(shownState(record.State(e.State))))
	}
	if e.TaskID != "" {
		out.MapIndex, out.TryNumber = &e.MapIndex, &e.TryNumber
	}
	return out
}

func kindOf(e core.Event) api.EventType {
	switch {
	case e.TaskID != "":
		return api.EventTypeTaskInstance
	case e.RunID != "":
		return api.EventTypeDagRun
	}
	return api.EventTypeDag
}
