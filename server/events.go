package server

import (
	"context"
	"slices"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/models"
)

// GetEvents streams changes of state.
func (s *Server) GetEvents(ctx context.Context, r api.GetEventsRequestObject) (api.GetEventsResponseObject, error) {
	hub, p := s.cfg.Hub, r.Params
	wanted := func(e event) bool {
		return valOr(p.DagID, e.dagID) == e.dagID && valOr(p.DagRunID, e.runID) == e.runID &&
			(p.Type == nil || slices.Contains(*p.Type, e.kind())) && mayAccessDAG(ctx, e.dagID)
	}
	place, known := hub.resume(val(p.LastEventID))
	return stream(func(out *eventWriter) error {
		// A bare id is no event, but it gives the client a place to resume from even if nothing happens meanwhile.
		out.pending.WriteString("id: " + hub.id(place) + "\n\n")
		missed := !known && val(p.LastEventID) != ""
		for {
			events, first, more := hub.read(place)
			if missed || first != place {
				if err := out.add(hub.id(first), "reset", struct{}{}); err != nil {
					return err
				}
			}
			place, missed = first, false
			for _, e := range events {
				if place++; !wanted(e) {
					continue
				}
				if err := out.add(hub.id(place), string(e.kind()), eventOf(e)); err != nil {
					return err
				}
			}
			err := out.flush()
			if err == nil && len(events) == 0 {
				err = out.sleep(ctx, hub, more, nil)
			}
			if err != nil {
				return err
			}
		}
	}), nil
}

func eventOf(e event) api.Event {
	out := api.Event{Type: e.kind(), Timestamp: api.At(e.at), DagID: e.dagID, DagRunID: orNull(e.runID), TaskID: orNull(e.taskID)}
	if e.state != string(models.None) {
		out.State = &e.state
	}
	if e.taskID != "" {
		out.MapIndex, out.TryNumber = &e.mapIndex, &e.tryNumber
	}
	return out
}
