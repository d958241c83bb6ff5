package tasksdk

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/baram-dev/baram/internal/budget"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/taskcontext"
)

// xcomName names the XComs that the instances of one task have under one key.
type xcomName struct {
	DagID  string `json:"dag_id"`
	RunID  string `json:"run_id"`
	TaskID string `json:"task_id"`
	Key    string `json:"key"`
}

// xcomMessage has the fields of any message about XComs.
type xcomMessage struct {
	xcomName
	MapIndex          *int `json:"map_index"`
	IncludePriorDates bool `json:"include_prior_dates"`
	Offset            int  `json:"offset"`
	slice

	Value        json.RawMessage `json:"value"`
	MappedLength *int            `json:"mapped_length"`
}

func (m xcomMessage) mapIndex() int { return max(*cmp.Or(m.MapIndex, new(-1)), -1) }

// listings spares a task that goes through a mapped task's results, one request for each, from listing them each time.
type listings map[xcomName]*taskcontext.Pull

const mostListings = 64

func (s *Session) xcomHandlers() Handlers {
	return Handlers{
		"GetXCom":              Handle(s.getXCom),
		"GetXComCount":         Handle(s.countXComs),
		"GetNumberXComs":       Handle(s.countXComs), // Its name in Airflow 3.1.
		"GetXComSequenceItem":  Handle(s.getXComItem),
		"GetXComSequenceSlice": Handle(s.getXComSlice),
	}
}

func (s *Session) findXComs(ctx context.Context, m xcomMessage, query protocol.XComQuery) (*taskcontext.Pull, error) {
	query.DagID, query.RunID, query.TaskIDs, query.Key = m.DagID, m.RunID, []string{m.TaskID}, m.Key
	if m.IncludePriorDates {
		run, err := s.Source.FindRun(ctx, m.DagID, m.RunID)
		if errors.Is(err, protocol.ErrNotFound) {
			return &taskcontext.Pull{}, nil
		}
		if err != nil {
			return nil, err
		}
		query.Before = new(run.Date())
	}
	pull, err := taskcontext.FindXComs(ctx, s.Source, query)
	if errors.Is(err, protocol.ErrNotFound) {
		return &taskcontext.Pull{}, nil
	}
	return pull, err
}

// take returns a function that hands over one value of a pull, as a reply is written.
func (s *Session) take(ctx context.Context, m xcomMessage, pull *taskcontext.Pull, i int) lazyValue {
	return func(share *budget.Share) (json.RawMessage, error) {
		s.noteRead(m.DagID, cmp.Or(pull.XComs[i].RunID, m.RunID))
		value, err := pull.Take(ctx, i, share)
		return withAirflowsDatetimes(value), err
	}
}

func (s *Session) getXCom(ctx context.Context, m xcomMessage) (Reply, error) {
	pull, err := s.findXComs(ctx, m, protocol.XComQuery{MapIndexes: []int{m.mapIndex()}, Limit: 1})
	reply := Reply{"type": "XComResult", "key": m.Key, "value": nil}
	if err == nil && len(pull.XComs) > 0 {
		reply["value"] = s.take(ctx, m, pull, 0)
	}
	return reply, err
}

func (s *Session) list(ctx context.Context, m xcomMessage) (*taskcontext.Pull, error) {
	pull, err := s.findXComs(ctx, m, protocol.XComQuery{})
	if err != nil {
		return nil, err
	}
	if s.listings == nil || len(s.listings) >= mostListings {
		s.listings = listings{}
	}
	s.listings[m.xcomName] = pull
	return pull, nil
}

func (s *Session) countXComs(ctx context.Context, m xcomMessage) (Reply, error) {
	pull, err := s.list(ctx, m)
	if err != nil {
		return nil, err
	}
	return Reply{"type": cmp.Or(s.dialect.CountType, "XComCountResponse"), "len": len(pull.XComs)}, nil
}

// getXComItem lists anew at either end, where a loop starts and stops, since instances may have ended meanwhile.
func (s *Session) getXComItem(ctx context.Context, m xcomMessage) (Reply, error) {
	pull := s.listings[m.xcomName]
	if pull == nil || m.Offset <= 0 || m.Offset >= len(pull.XComs) {
		var err error
		pull, err = s.list(ctx, m)
		if err != nil {
			return nil, err
		}
	}
	i := m.Offset
	if i < 0 {
		i += len(pull.XComs)
	}
	if i < 0 || i >= len(pull.XComs) {
		return ErrorReply("XCOM_NOT_FOUND", map[string]any{"task_id": m.TaskID, "key": m.Key, "offset": m.Offset}), nil
	}
	return Reply{"type": "XComSequenceIndexResult", "root": s.take(ctx, m, pull.Only(i, s.Source), 0)}, nil
}

// getXComSlice orders by map index, as Airflow does. Within one index, earlier runs come first.
func (s *Session) getXComSlice(ctx context.Context, m xcomMessage) (Reply, error) {
	pull, err := s.findXComs(ctx, m, protocol.XComQuery{})
	if err != nil {
		return nil, err
	}
	if m.IncludePriorDates {
		slices.Reverse(pull.XComs)
		slices.SortStableFunc(pull.XComs, func(a, b protocol.XCom) int { return a.MapIndex - b.MapIndex })
	}
	values := []lazyValue{}
	for _, i := range m.indexes(len(pull.XComs)) {
		if m.IncludePriorDates { // Reading each by itself has the source note every run whose trigger's text may be passed on.
			values = append(values, s.take(ctx, m, pull.Only(i, s.Source), 0))
		} else {
			values = append(values, s.take(ctx, m, pull, i))
		}
	}
	return Reply{"type": "XComSequenceSliceResult", "root": values}, nil
}

// slice is Python's.
type slice struct {
	Start *int `json:"start"`
	Stop  *int `json:"stop"`
	Step  *int `json:"step"`
}

// indexes lists the places that the slice takes of a sequence.
func (s slice) indexes(length int) (places []int) {
	step := cmp.Or(*cmp.Or(s.Step, new(1)), 1)
	step = min(max(step, -length-1), length+1)
	low, high := 0, length
	if step < 0 {
		low, high = -1, length-1
	}
	bound := func(given *int, otherwise int) int {
		switch {
		case given == nil:
			return otherwise
		case *given < 0:
			return max(*given+length, low)
		}
		return min(*given, high)
	}
	start, stop := bound(s.Start, low), bound(s.Stop, high)
	if step < 0 {
		start, stop = bound(s.Start, high), bound(s.Stop, low)
	}
	for i := start; step > 0 && i < stop || step < 0 && i > stop; i += step {
		places = append(places, i)
	}
	return places
}

func (s *Session) ownXComKeys(ctx context.Context) ([]string, error) {
	found, err := s.Source.XComs(ctx, protocol.XComQuery{
		DagID: s.DagID, RunID: s.Run.RunID, TaskIDs: []string{s.TaskID}, MapIndexes: []int{s.MapIndex}, MaxBytes: 1,
	})
	keys := make([]string, len(found))
	for i, xcom := range found {
		keys[i] = xcom.Key
	}
	return keys, err
}
