package load

import (
	"bytes"
	"testing"
	"time"

	"github.com/baram-dev/baram/internal/dag"
)

const withDeadlines = `
dag_id: d
deadline:
  - {after: -30m, reference: fixed, at: 2026-03-01, name: launch}
  - {after: 0, reference: average_runtime, max_runs: 3}
on_deadline_callback: {url: "https://example.com/s3cret"}
default_args:
  operator: empty
  deadline: {after: 2h}
  on_deadline_callback: {url: "https://example.com/s3cret"}
tasks:
  - {task_id: a, sla: 1h}
  - {task_id: b, deadline: null}
`

func TestDeadlinesGetTheirDefaults(t *testing.T) {
	d := load(t, []byte(withDeadlines))
	launch, hour := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC), dag.Duration(time.Hour)
	equal(t, "deadlines", d.AllDeadlines(), []dag.OwnedDeadline{
		{Deadline: dag.Deadline{After: -hour / 2, Reference: dag.FromFixed, At: &launch, Name: "launch"}},
		{Deadline: dag.Deadline{Reference: dag.FromAverageRuntime, MaxRuns: 3, MinRuns: 3}, Ordinal: 1},
		{Deadline: dag.Deadline{After: 2 * hour, Reference: dag.FromQueued}, TaskID: "a"},
		{Deadline: dag.Deadline{After: hour, Reference: dag.FromNextInterval, NeedsSuccess: true}, TaskID: "a", Ordinal: 1},
	})
	equal(t, "loaded again", string(dag.Encode(load(t, dag.Encode(d)))), string(dag.Encode(d)))
}

func TestTheReceiversOfDeadlinesAreMasked(t *testing.T) {
	masked, err := dag.MaskCallbacks(load(t, []byte(withDeadlines)))
	equal(t, "error", err, nil)
	equal(t, "secrets in the document", bytes.Count(dag.Encode(masked), []byte("s3cret")), 0)
	source, _ := MaskSource([]byte(withDeadlines))
	equal(t, "masks in the source", bytes.Count(source, []byte(dag.Hidden)), 2)
}
