package record

// Live is all that a new leader needs to go on.
type Live struct {
	DAGs          []DAG
	Versions      map[string]DAGVersion // the latest, by DAG
	Pools         []Pool
	Subscriptions []Subscription
	// AssetNames holds, by normal URI, the names of the assets that have one other than that.
	AssetNames map[string]string
	Backfills  []Backfill // those that are running or paused
	// StartedIntervals holds, by backfill, the intervals whose run is under way.
	StartedIntervals map[int64][]BackfillInterval
	// Runs are those that are unfinished or have a live attempt, by primary key.
	Runs []LiveRun
	// Deadlines are those that are pending or late, the earliest first.
	Deadlines []Deadline
	// LastRunPK is the highest primary key of any run.
	LastRunPK int64
}

// LiveRun is a run with what belongs to it. Its Attempts are those that are live or between rounds.
type LiveRun struct {
	Run
	Instances []TaskInstance
	Attempts  []Attempt
	Waits     []Wait
}
