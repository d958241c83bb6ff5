package tasksdk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// lookup has the fields of any message that asks about runs, instances or DAGs.
type lookup struct {
	DagID        string      `json:"dag_id"`
	RunID        string      `json:"run_id"`
	RunIDs       []string    `json:"run_ids"`
	LogicalDate  *time.Time  `json:"logical_date"`
	LogicalDates []time.Time `json:"logical_dates"`
	TaskID       string      `json:"task_id"`
	TaskIDs      []string    `json:"task_ids"`
	GroupID      string      `json:"task_group_id"`
	MapIndex     *int        `json:"map_index"`
	State        string      `json:"state"`
	States       []string    `json:"states"`
}

func (m lookup) runs() protocol.RunQuery {
	return protocol.RunQuery{DagID: m.DagID, RunIDs: m.RunIDs, LogicalDates: m.LogicalDates, States: m.States}
}

// instances reads a negative map index as any, and the state "null" as none, as Airflow does.
func (m lookup) instances() protocol.InstanceQuery {
	query := protocol.InstanceQuery{RunQuery: m.runs(), TaskIDs: m.TaskIDs, GroupID: m.GroupID}
	if m.MapIndex != nil && *m.MapIndex >= 0 {
		query.MapIndex = m.MapIndex
	}
	if slices.Contains(m.States, "null") {
		query.States = append(query.States, protocol.NoState)
	}
	return query
}

// stateOf gives None for an instance that has no state yet.
func stateOf(i protocol.Instance) any {
	if i.State == protocol.NoState {
		return nil
	}
	return i.State
}

func (s *Session) historyHandlers() Handlers {
	return Handlers{
		"GetDag":                  Handle(s.getDAG),
		"GetDagRun":               Handle(s.getRun),
		"GetPreviousDagRun":       Handle(s.getPreviousRun),
		"GetPrevSuccessfulDagRun": Handle(s.getPreviousSuccess),
		"GetPreviousTI":           Handle(s.getPreviousInstance),
		"GetTaskStates":           Handle(s.getStates),
		"GetTaskBreadcrumbs":      Handle(s.getBreadcrumbs),
		"GetVariableKeys":         Handle(s.getVariableKeys),
		"GetDagRunState": Handle(func(ctx context.Context, m lookup) (Reply, error) {
			run, err := s.Source.FindRun(ctx, m.DagID, m.RunID)
			return Reply{"type": "DagRunStateResult", "state": run.State}, err
		}),
		"GetDRCount": Handle(func(ctx context.Context, m lookup) (Reply, error) {
			count, err := s.Source.CountRuns(ctx, m.runs())
			return Reply{"type": "DRCount", "count": count}, err
		}),
		"GetTICount": Handle(func(ctx context.Context, m lookup) (Reply, error) {
			count, err := s.Source.CountInstances(ctx, m.instances())
			return Reply{"type": "TICount", "count": count}, err
		}),
		"GetTaskRescheduleStartDate": Handle(func(context.Context, lookup) (Reply, error) {
			return Reply{"type": "TaskRescheduleStartDate", "start_date": s.Past.FirstReschedule}, nil
		}),
	}
}

func (s *Session) getDAG(ctx context.Context, m lookup) (Reply, error) {
	found, err := s.Source.FindDAG(ctx, m.DagID)
	return Reply{
		"type": "DagResult", "dag_id": m.DagID, "is_paused": found.IsPaused, "bundle_name": found.Bundle, "bundle_version": nil,
		"relative_fileloc": strings.TrimPrefix(found.Fileloc, "dags/"), "owners": strings.Join(found.Owners, ", "),
		"tags": orEmpty(found.Tags), "next_dagrun": found.NextRun,
	}, err
}

func (s *Session) getRun(ctx context.Context, m lookup) (Reply, error) {
	run, err := s.Source.FindRun(ctx, m.DagID, m.RunID)
	if err != nil {
		return nil, err
	}
	s.noteRead(run.DagID, run.RunID)
	reply, err := s.describeRun(ctx, run)
	reply["type"] = "DagRunResult"
	return reply, err
}

func (s *Session) getPreviousRun(ctx context.Context, m lookup) (Reply, error) {
	reply := Reply{"type": "PreviousDagRunResult"}
	run, err := s.Source.PreviousRun(ctx, m.DagID, *cmp.Or(m.LogicalDate, &time.Time{}), m.State)
	if errors.Is(err, protocol.ErrNotFound) {
		return reply, nil
	}
	if err != nil {
		return nil, err
	}
	s.noteRead(run.DagID, run.RunID)
	reply["dag_run"], err = s.describeRun(ctx, run)
	return reply, err
}

func (s *Session) getPreviousSuccess(ctx context.Context, _ lookup) (Reply, error) {
	const kind = "PrevSuccessfulDagRunResult"
	if s.Run.LogicalDate == nil {
		return Reply{"type": kind}, nil
	}
	run, err := s.Source.PreviousRun(ctx, s.DagID, *s.Run.LogicalDate, "success")
	if errors.Is(err, protocol.ErrNotFound) {
		return Reply{"type": kind}, nil
	}
	return Reply{
		"type": kind, "data_interval_start": run.DataIntervalStart, "data_interval_end": run.DataIntervalEnd,
		"start_date": run.StartDate, "end_date": run.EndDate,
	}, err
}

func (s *Session) getPreviousInstance(ctx context.Context, m lookup) (Reply, error) {
	query := protocol.InstanceQuery{
		RunQuery: protocol.RunQuery{DagID: m.DagID, Before: m.LogicalDate},
		TaskIDs:  []string{m.TaskID}, MapIndex: m.MapIndex, Only: protocol.OfLatestRun,
	}
	if m.State != "" {
		query.States = []string{m.State}
	}
	found, err := s.Source.Instances(ctx, query)
	reply := Reply{"type": "PreviousTIResult"}
	for _, i := range found {
		reply["task_instance"] = Reply{
			"dag_id": m.DagID, "run_id": i.RunID, "task_id": i.TaskID, "map_index": i.MapIndex, "logical_date": i.LogicalDate,
			"state": stateOf(i), "try_number": i.TryNumber, "start_date": i.StartDate, "end_date": i.EndDate, "duration": i.Duration,
		}
	}
	return reply, err
}

// getStates gives the states of both the tasks and the group, if both are named. A count is of what they share.
func (s *Session) getStates(ctx context.Context, m lookup) (Reply, error) {
	queries := []protocol.InstanceQuery{m.instances()}
	if m.GroupID != "" && len(m.TaskIDs) > 0 {
		queries = append(queries, queries[0])
		queries[0].GroupID, queries[1].TaskIDs = "", nil
	}
	states := map[string]map[string]any{}
	for _, query := range queries {
		found, err := s.Source.Instances(ctx, query)
		if err != nil {
			return nil, err
		}
		for _, i := range found {
			name := i.TaskID
			if i.MapIndex >= 0 {
				name = fmt.Sprintf("%s_%d", i.TaskID, i.MapIndex)
			}
			if states[i.RunID] == nil {
				states[i.RunID] = map[string]any{}
			}
			states[i.RunID][name] = stateOf(i)
		}
	}
	return Reply{"type": "TaskStatesResult", "task_states": states}, nil
}

func (s *Session) getBreadcrumbs(ctx context.Context, m lookup) (Reply, error) {
	ended := []string{"success", "failed", "skipped", "upstream_failed", "removed"}
	query := protocol.RunQuery{DagID: m.DagID, RunIDs: []string{m.RunID}, States: ended}
	found, err := s.Source.Instances(ctx, protocol.InstanceQuery{RunQuery: query})
	crumbs := make([]Reply, len(found))
	for n, i := range found {
		crumbs[n] = Reply{"task_id": i.TaskID, "map_index": i.MapIndex, "state": i.State, "operator": i.Operator, "duration": i.Duration}
	}
	return Reply{"type": "TaskBreadcrumbsResult", "breadcrumbs": crumbs}, err
}

type keyPage struct {
	Prefix string `json:"prefix"`
	Offset int    `json:"offset"`
	Limit  int    `json:"limit"`
}

func (s *Session) getVariableKeys(ctx context.Context, m keyPage) (Reply, error) {
	keys, err := s.Source.VariableKeys(ctx, m.Prefix)
	page := keys[min(max(m.Offset, 0), len(keys)):]
	page = page[:min(max(m.Limit, 0), len(page))]
	return Reply{"type": "VariableKeysResult", "keys": orEmpty(page), "total_entries": len(keys)}, err
}

// orEmpty keeps a list from being written as None.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
