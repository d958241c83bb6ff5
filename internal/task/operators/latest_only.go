package operators

import (
	"context"
	"encoding/json"
	"time"
)

func latestOnly(_ context.Context, l *Launch) (json.RawMessage, error) {
	table, err := l.DAG.Timetable()
	if err != nil {
		return nil, err
	}
	// The next run is due when its own interval ends, and an `at` schedule's intervals end where they start.
	_, due, repeats := table.Neighbours(l.Run.LogicalDate)
	if repeats && l.DAG.Schedule.At == "" {
		_, due, repeats = table.Neighbours(due)
	}
	follow := append([]string{}, l.DAG.Downstream(l.TaskID)...)
	if now := time.Now(); repeats && !l.Run.ExternalTrigger && (now.Before(l.Run.DataIntervalEnd) || now.After(due)) {
		l.Logf("This run is the latest only from %s to %s", isoformat(l.Run.DataIntervalEnd), isoformat(due))
		follow = follow[:0]
	}
	return encode(follow), l.Follow(follow)
}
