package operators

import (
	"context"
	"encoding/json"
	"time"

	"github.com/baram-dev/baram/internal/dag/timetable"
)

func latestOnly(_ context.Context, l *Launch) (json.RawMessage, error) {
	table, err := l.DAG.Timetable()
	if err != nil {
		return nil, err
	}
	due, repeats := table.DueAfter(timetable.Interval{Start: l.Run.DataIntervalStart, End: l.Run.DataIntervalEnd})
	follow := append([]string{}, l.DAG.Downstream(l.TaskID)...)
	if now := time.Now(); repeats && !l.Run.ExternalTrigger && (now.Before(l.Run.DataIntervalEnd) || now.After(due)) {
		l.Logf("This run is the latest only from %s to %s", isoformat(l.Run.DataIntervalEnd), isoformat(due))
		follow = follow[:0]
	}
	return encode(follow), l.Follow(follow)
}
