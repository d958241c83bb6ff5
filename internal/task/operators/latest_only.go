package operators

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/baram-dev/baram/internal/dag/timetable"
)

func latestOnly(_ context.Context, l *Launch) (json.RawMessage, error) {
	table, err := l.DAG.Timetable()
	if err != nil {
		return nil, err
	}
	if l.DAG.Schedule.Class != nil {
		return nil, Fatal(errors.New("latest_only cannot ask the timetable class of this DAG; use LatestOnlyOperator in a Python DAG"))
	}
	covered := timetable.Interval{Start: l.Run.RunAfter, End: l.Run.RunAfter}
	if l.Run.LogicalDate != nil {
		covered = timetable.Interval{Start: *l.Run.DataIntervalStart, End: *l.Run.DataIntervalEnd}
	}
	due, repeats := table.DueAfter(covered)
	isExempt := l.Run.ExternalTrigger
	if l.DAG.IsAirflow3() {
		isExempt = l.Run.RunType == "manual"
	}
	follow := append([]string{}, l.DAG.Downstream(l.TaskID)...)
	if now := time.Now(); repeats && !isExempt && (now.Before(covered.End) || now.After(due)) {
		l.Logf("This run is the latest only from %s to %s", isoformat(covered.End), isoformat(due))
		follow = follow[:0]
	}
	return encode(follow), l.Follow(follow)
}
