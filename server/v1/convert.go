package v1

import (
	"maps"
	"slices"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/models/record"
)

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// shownState is a task's state as this API shows it. Airflow 2's clients know no awaiting_input, and would fail to read it.
func shownState(state record.State) record.State {
	if state == record.AwaitingInput {
		return record.Deferred
	}
	return state
}

// storedStates returns the states that shownState turns into one of these.
func storedStates(shown []record.State) []record.State {
	if slices.Contains(shown, record.Deferred) {
		return append(slices.Clone(shown), record.AwaitingInput)
	}
	return shown
}

func timeRange(from, to *api.Time) record.TimeRange {
	return record.TimeRange{From: from.Std(), To: to.Std()}
}
