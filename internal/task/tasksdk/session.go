package tasksdk

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/templates/escape"
)

// Session answers the lookups of the processes that work for one launch, or for one callback.
type Session struct {
	protocol.Assignment
	DAG *dag.DAG
	// File is the DAG's file within the upload.
	File   string
	Source protocol.Source
	Masker *mask.Masker
	// Past is what the try's earlier processes have left for the next.
	Past Past

	dialect  dialect
	listings listings

	mu       sync.Mutex
	runsRead []escape.RunRef
}

// Past is what Airflow's database would remember of a try between its processes.
type Past struct {
	Reschedules     int        `json:"reschedules,omitempty"`
	FirstReschedule *time.Time `json:"first_reschedule,omitempty"`
	// HasYielded is set for a sensor in poke mode that was interrupted by a shutdown. Its timeouts count on.
	HasYielded bool `json:"has_yielded,omitempty"`
	// Resumption is set while the task is deferred, or awaits input.
	Resumption Resumption `json:"resumption,omitzero"`
}

// Resumption says how such a task goes on.
type Resumption struct {
	NextMethod string          `json:"next_method,omitempty"`
	NextKwargs json.RawMessage `json:"next_kwargs,omitempty"`
	// Event is known beforehand for a trigger that only waits for a time.
	Event       json.RawMessage `json:"event,omitempty"`
	AwaitsInput bool            `json:"awaits_input,omitempty"`
}

// dialect is what a process says of its release of the SDK, in the message Start. That is Baram's own: see
// baram_sdk/hosted/supervisor.py.
type dialect struct {
	RunFields            []string `json:"run_fields"` // It refuses a run that has any other.
	RunTypes             []string `json:"run_types"`
	CountType            string   `json:"count_type"`
	WantsUpstreamIndexes bool     `json:"wants_upstream_indexes"`
}

// hasPartitions is true from Airflow 3.2 on.
func (d dialect) hasPartitions() bool { return slices.Contains(d.RunFields, "partition_key") }

// Handlers answers what changes nothing, and refuses by name what Baram does not have.
func (s *Session) Handlers() Handlers {
	handlers := SecretHandlers(s.Source, s.Masker).And(Handlers{"Start": Handle(s.start)})
	return handlers.And(s.xcomHandlers()).And(s.historyHandlers()).And(s.assetHandlers()).And(refusals())
}

// RunsRead lists the runs whose XComs or conf have been handed out. Their triggers' text may be in those values.
func (s *Session) RunsRead() []escape.RunRef {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.runsRead)
}

func (s *Session) noteRead(dagID, runID string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if run := (escape.RunRef{DagID: dagID, RunID: runID}); !slices.Contains(s.runsRead, run) {
		s.runsRead = append(s.runsRead, run)
	}
}

// WillRetry reports whether a failure of this try is followed by another.
func (s *Session) WillRetry() bool { return s.TryNumber <= s.MaxTries }

// start is the message Start.
type start struct {
	dialect
	// Secrets are the values of Airflow's sensitive settings.
	Secrets []string `json:"secrets"`
}

// Greet takes the message Start of a process that runs triggers, which has sent it once for all of them.
func (s *Session) Greet(message json.RawMessage) { _ = json.Unmarshal(message, &s.dialect) }

// MaskSettings hides the secrets of a message Start. Any other value has none.
func MaskSettings(masker *mask.Masker, message json.RawMessage) {
	var m start
	_ = json.Unmarshal(message, &m)
	masker.Add(m.Secrets...)
}

// Instance gives the task instance as the SDK's TaskInstance.
func (s *Session) Instance() Reply {
	instance := Reply{
		"id": asUUID(s.AttemptID), "dag_version_id": asUUID(s.Document), "dag_id": s.DagID, "run_id": s.Run.RunID,
		"task_id": s.TaskID, "map_index": s.MapIndex, "try_number": s.TryNumber,
	}
	if task := s.DAG.Task(s.TaskID); task != nil {
		instance["queue"] = task.Queue
	}
	return instance
}

func (s *Session) start(ctx context.Context, m start) (Reply, error) {
	s.dialect = m.dialect
	s.Masker.Add(m.Secrets...)
	run, err := s.describeRun(ctx, s.Run)
	if err != nil {
		return nil, err
	}
	resumption := s.Past.Resumption
	details := Reply{
		"dag_run": run, "max_tries": s.MaxTries, "should_retry": s.WillRetry(), "task_reschedule_count": s.Past.Reschedules,
		"next_method": orNone(resumption.NextMethod), "next_kwargs": resumption.NextKwargs,
	}
	startDate := s.StartDate
	if s.Past.Reschedules > 0 && resumption.NextMethod == "" { // As in Airflow, each poke starts afresh.
		startDate = time.Now()
		details["xcom_keys_to_clear"], err = s.ownXComKeys(ctx)
		if err != nil {
			return nil, err
		}
	}
	task := s.DAG.Task(s.TaskID)
	if task != nil && m.WantsUpstreamIndexes {
		details["upstream_map_indexes"], err = s.upstreamIndexes(ctx, task)
	}
	return Reply{
		"type": "StartupDetails", "ti": s.Instance(), "ti_context": details, "start_date": startDate.UTC(), "sentry_integration": "",
		"dag_rel_path": strings.TrimPrefix(s.File, "dags/"), "bundle_info": Reply{"name": "dags-folder"},
	}, err
}

// upstreamIndexes says which instances a task reads of each upstream task in a mapped group. Only Airflow 3.1 asks.
func (s *Session) upstreamIndexes(ctx context.Context, task *dag.Task) (map[string]any, error) {
	indexes := map[string]any{}
	for _, id := range task.Upstream {
		group := s.DAG.MappedGroup(s.DAG.Task(id))
		if group == nil {
			continue
		}
		if group == s.DAG.MappedGroup(task) {
			indexes[id] = s.MapIndex
			continue
		}
		ownRun := protocol.RunQuery{DagID: s.DagID, RunIDs: []string{s.Run.RunID}}
		instances, err := s.Source.Instances(ctx, protocol.InstanceQuery{RunQuery: ownRun, TaskIDs: []string{id}})
		if err != nil {
			return nil, err
		}
		all := []int{}
		for _, instance := range instances {
			if instance.MapIndex >= 0 && instance.State != "removed" {
				all = append(all, instance.MapIndex)
			}
		}
		indexes[id] = all
	}
	return indexes, nil
}

// describeRun gives a run as the SDK's DagRun.
func (s *Session) describeRun(ctx context.Context, run protocol.Run) (Reply, error) {
	events, err := s.consumedEvents(ctx, run)
	started := run.StartDate
	if !s.dialect.hasPartitions() { // Airflow 3.1 has no place for a run that is still queued.
		started = cmp.Or(started, &run.RunAfter)
	}
	fields := Reply{
		"dag_id": run.DagID, "run_id": run.RunID, "run_type": s.runType(run), "state": run.State, "conf": run.Conf,
		"logical_date": run.LogicalDate, "data_interval_start": run.DataIntervalStart, "data_interval_end": run.DataIntervalEnd,
		"run_after": run.RunAfter, "start_date": started, "end_date": run.EndDate, "clear_number": run.ClearNumber,
		"triggering_user_name": orNone(run.TriggeringUser), "note": run.Note, "consumed_asset_events": events, "partition_key": nil,
	}
	maps.DeleteFunc(fields, func(name string, _ any) bool { return !slices.Contains(s.dialect.RunFields, name) })
	return fields, err
}

func (s *Session) runType(run protocol.Run) string {
	switch {
	case run.RunType == "dataset_triggered":
		return "asset_triggered"
	case !slices.Contains(s.dialect.RunTypes, run.RunType): // What that release would have called it.
		return "manual"
	}
	return run.RunType
}

func asUUID(id string) uuid.UUID {
	parsed, err := uuid.Parse(id)
	if err != nil {
		return uuid.NewSHA1(uuid.Nil, []byte(id))
	}
	return parsed
}
