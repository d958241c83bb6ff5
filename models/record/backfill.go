package record

import "time"

// The states of a backfill.
const (
	BackfillRunning   = "running"
	BackfillPaused    = "paused"
	BackfillCancelled = "cancelled"
	BackfillCompleted = "completed"
)

// What a backfill does with an interval that already has a finished run.
const (
	ReprocessNone   = "none"
	ReprocessFailed = "failed"
	ReprocessAll    = "all"
)

// Backfill runs a DAG over a range of logical dates.
type Backfill struct {
	ID               int64
	DagID            string
	FromDate, ToDate time.Time
	Reprocess        string
	MaxActiveRuns    int
	Backwards        bool
	// KeepsVersion leaves the runs that are reprocessed on the version that they have.
	KeepsVersion bool
	// Conf is a JSON object. An empty one replaces that of a reprocessed run only with EmptiesConf.
	Conf        string
	EmptiesConf bool
	State       string
	CreatedBy   string
	CreatedAt   time.Time
	UpdatedAt   time.Time `gorm:"autoUpdateTime:false"`
	CompletedAt *time.Time
}

// SetsConf reports whether the backfill's runs get its Conf.
func (b *Backfill) SetsConf() bool { return b.Conf != "{}" || b.EmptiesConf }

// BackfillInterval is one interval of a backfill. Its State is None until its turn comes; then Running and at last
// Success or Failed. If the run that it already had is left alone, it is Failed if that run is, and otherwise Skipped.
type BackfillInterval struct {
	BackfillID    int64 `gorm:"primaryKey;autoIncrement:false"`
	Ordinal       int   `gorm:"primaryKey;autoIncrement:false"`
	IntervalStart time.Time
	IntervalEnd   time.Time
	// RunAfter is when its run is due. With nil, that is at its end.
	RunAfter *time.Time
	State    State
}
