package scheduler

import (
	"encoding/json"
	"time"

	"github.com/baram-dev/baram/internal/protocol"
	"github.com/baram-dev/baram/internal/timetable"
	"github.com/baram-dev/baram/models"
)

// Commands and their answers are plain values that survive a trip through JSON, since a replica that does not lead hands
// them to the one that does. A refusal is a *models.Error.

// Done is the answer of a command that has nothing to tell.
type Done struct{}

// Upload records new versions of DAGs, all or none, and answers with an UploadResult. The blobs and files that it names
// must be stored already, unless it is a dry run.
type Upload struct {
	Bundle string
	DAGs   []UploadedDAG
	By     string
	// Force takes DAGs over from other bundles. KeepBundle leaves a DAG that exists in the bundle that it has.
	Force, KeepBundle bool
	// Prune deactivates the bundle's DAGs that are neither in DAGs nor in Keep.
	Prune bool
	Keep  []string
	// Deactivate names the DAGs to deactivate, in place of Prune.
	Deactivate []string
	// Paused, if set, pauses or unpauses the new DAGs of the upload, whatever their StartsPaused says.
	Paused *bool
	// IfVersion, if set, is the latest version that the only DAG must have; 0 means that it must not exist.
	IfVersion *int
	// IfUnchanged holds, by id, how DAGs stood when the upload was worked out. The zero value is one that did not exist.
	IfUnchanged map[string]Standing
	DryRun      bool
}

// Standing is all that an upload can change about a DAG.
type Standing struct {
	Bundle   string
	Version  int
	IsActive bool
}

// UploadedDAG is one DAG of an Upload.
type UploadedDAG struct {
	DagID string
	// Document, Source and Fileset are hashes. A DAG whose latest version has the same three, and the same Fileloc,
	// gets no new version.
	Document, Source, Fileset string
	Fileloc                   string
	// Content is the compiled document, which only a dry run needs.
	Content      json.RawMessage `json:",omitempty"`
	StartsPaused bool
	Warnings     []string
}

// UploadResult says what an Upload did, or in a dry run would do.
type UploadResult struct {
	DAGs        []UploadOutcome // in the order of the upload
	Deactivated []string
}

// UploadOutcome is what became of one DAG.
type UploadOutcome struct {
	DagID           string
	Version         int
	Changed, Paused bool
	// NextRuns and CatchupRuns are filled in by a dry run. A run falls due at the end of its interval.
	NextRuns    []timetable.Interval
	CatchupRuns int
}

// SetPaused pauses or unpauses DAGs, all or none.
type SetPaused struct {
	DagIDs []string
	Paused bool
}

// DeleteDAG deletes a DAG with all its history. It is refused while one of its tasks runs.
type DeleteDAG struct{ DagID string }

// Trigger creates a run, and answers with a Triggered.
type Trigger struct {
	DagID string
	// RunID, LogicalDate and the interval have defaults. The interval has both ends or neither.
	RunID                      string
	LogicalDate                *time.Time
	IntervalStart, IntervalEnd *time.Time
	Conf                       string // a JSON object, or empty
	Note                       *string
	// A repeat of IdempotencyKey answers with the first run if it has the same RequestHash, of at most 64 characters.
	IdempotencyKey, RequestHash string
}

// Triggered is the run that a trigger made, or with Repeated, the one that an earlier request did.
type Triggered struct {
	Run      models.Run
	Repeated bool
}

// RunKey names a run.
type RunKey struct{ DagID, RunID string }

// CancelRun stops a run's tasks and fails it, once its teardown tasks have run. It answers with the models.Run.
type CancelRun struct{ RunKey }

// MarkRun sets a run's state to success, failed or queued, and answers with the models.Run.
type MarkRun struct {
	RunKey
	State models.State
}

// DeleteRun stops a run's tasks and deletes it.
type DeleteRun struct{ RunKey }

// Selection names task instances of one DAG.
type Selection struct {
	DagID string
	// The runs are the one with RunID, or those whose logical date is in [From, To]; a nil end is open. Past and Future
	// open that end.
	RunID        string
	From, To     *time.Time
	Past, Future bool
	// No TaskIDs means every task. MapIndexes narrows the mapped tasks among TaskIDs.
	TaskIDs              []string
	MapIndexes           []int
	Upstream, Downstream bool
}

// Clear has task instances run again, and answers with a []Affected.
type Clear struct {
	Selection
	// OnlyFailed takes cancelled instances too.
	OnlyFailed, OnlyRunning bool
	// TryNumber, if set, is the try that the caller has seen of the one task and run that the selection names. Nothing is
	// cleared once that try has been, so a repeat is harmless.
	TryNumber *int
	// ResetRuns queues finished runs again. KeepVersion leaves runs on the version that they have.
	ResetRuns, KeepVersion bool
	DryRun                 bool
}

// MarkTasks sets task instances to success, failed or skipped, and answers with a []Affected: those that were in
// another state, and those below them that it clears.
type MarkTasks struct {
	Selection
	State  models.State
	DryRun bool
}

// Affected names a task instance that a command changed, or in a dry run would change.
type Affected struct {
	RunID       string
	LogicalDate time.Time
	TaskID      string
	MapIndex    int
	// TryNumber is that of its latest try before the change.
	TryNumber int
	Action    Action
}

// Action is what a clear or a mark does to one task instance.
type Action string

// Instances are added and removed when a clear moves their run to a version with other tasks.
const (
	Cleared Action = "clear"
	Marked  Action = "mark"
	Added   Action = "add"
	Removed Action = "remove"
)

// Explain asks why a task instance is not running, and answers with a []Reason.
type Explain struct {
	RunKey
	TaskID   string
	MapIndex int
}

// Reason is one thing that holds a task instance back. Name is that of Airflow's dependency, where it has one.
type Reason struct{ Name, Text string }

// CreatePool adds a pool, and answers with the models.Pool.
type CreatePool struct{ Pool models.Pool }

// UpdatePool changes what is not nil, and answers with the models.Pool. SetDescription lets Description become nil.
type UpdatePool struct {
	Name            string
	NewName         *string
	Slots           *int
	IncludeDeferred *bool
	SetDescription  bool
	Description     *string
}

// DeletePool deletes a pool. Tasks that name it wait until it exists again.
type DeletePool struct{ Name string }

// PoolUsage asks how pools are used, and answers with a map[string]Usage by name.
type PoolUsage struct{}

// Usage counts a pool's slots by the state of the tasks that hold or want them.
type Usage struct{ Running, Queued, Scheduled int }

// CreateBackfill starts a backfill, and answers with a BackfillPlan. The caller fills in the Backfill's DagID, dates,
// Reprocess, MaxActiveRuns, Backwards, Conf and CreatedBy.
type CreateBackfill struct {
	Backfill models.Backfill
	DryRun   bool
}

// BackfillPlan is a backfill, and in a dry run the first of its intervals in the order in which they would start.
type BackfillPlan struct {
	Backfill models.Backfill
	Total    int
	Runs     []PlannedRun
}

// PlannedRun says what a backfill does for a logical date: create, reprocess or skip.
type PlannedRun struct {
	LogicalDate time.Time
	Action      string
	// State is that of the run that the date already has, or empty.
	State models.State
}

// SetBackfillState pauses, resumes or cancels a backfill, and answers with the models.Backfill.
type SetBackfillState struct {
	ID    int64
	State string // models.BackfillPaused, BackfillRunning or BackfillCancelled
}

// AddDatasetEvent records an update of a known dataset, and answers with the models.DatasetEvent.
type AddDatasetEvent struct {
	URI   string
	Extra string // a JSON object, or empty
}

// DeleteQueuedEvents forgets events that wait for a DAG's next run, and answers with how many. An empty field matches all.
type DeleteQueuedEvents struct {
	DagIDs []string
	URI    string
	Before *time.Time
}

// ReloadSubscriptions tells the scheduler that the server-wide subscriptions, or the pending deliveries, have changed.
type ReloadSubscriptions struct{}

// Claim takes an offered launch for a runner, and answers with its protocol.Assignment. Round 0 means the present one.
// It may be repeated with the same ID; with any other it is refused with protocol.ErrOver.
type Claim struct {
	protocol.Ref
	ID     string // of the runner's choosing; at most 64 characters
	Runner string // the worker or pod
}

// Heartbeat keeps an attempt alive. It is refused with protocol.ErrOver once the attempt has been told to stop.
type Heartbeat struct {
	protocol.Ref
	Progress *protocol.Progress
}

// Finish records how a launch ended. A repeat changes nothing.
type Finish struct {
	protocol.Ref
	Result protocol.Result
}

// TriggerFromTask is a Trigger on behalf of a running task, and answers with the protocol.Run.
type TriggerFromTask struct {
	protocol.Ref
	Request protocol.TriggerRequest
}

// Changes is what one commit changed.
type Changes struct {
	Events []Event
	// Deliveries is true if the outbox has new work, and LogsDiscarded if models.Store.SweepLogs has.
	Deliveries, LogsDiscarded bool
	// Missed is true when some earlier changes may not have been told, so that whoever waits for one must look again.
	Missed bool
}

// Event tells of the new state of a DAG, or with RunID of a run, or with TaskID too of a task instance. A DAG is active,
// paused, inactive or deleted, and a run may be deleted too.
type Event struct {
	DagID               string
	RunID, TaskID       string `json:",omitempty"`
	MapIndex, TryNumber int
	State               string
	At                  time.Time
}
