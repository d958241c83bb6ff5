package taskcontext

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/budget"
	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/templates"
	"github.com/baram-dev/baram/internal/templates/escape"
)

// results is the XComs of one mapped task, by map index. It counts what it gives out.
type results struct {
	protocol.Source
	values             []string
	calls, rows, bytes int
}

func (r *results) XComs(_ context.Context, q protocol.XComQuery) (found []protocol.XCom, _ error) {
	r.calls++
	room := q.MaxBytes
	for i, value := range r.values {
		if len(q.MapIndexes) > 0 && !slices.Contains(q.MapIndexes, i) || i < q.Offset || q.Limit > 0 && len(found) == q.Limit {
			continue
		}
		xcom := protocol.XCom{TaskID: "a", MapIndex: i, Key: protocol.ReturnValue, Withheld: len(value)}
		if len(value) <= room {
			xcom.Value, xcom.Withheld = []byte(value), 0
			room -= len(value)
		}
		r.rows++
		r.bytes += len(xcom.Value)
		found = append(found, xcom)
	}
	return found, nil
}

func text(size int) string { return `"` + strings.Repeat("x", size-2) + `"` }

func TestATemplateReadsOnlyWhatItAsksFor(t *testing.T) {
	source := &results{values: slices.Repeat([]string{text(5 << 20)}, 100)}
	c, err := New(t.Context(), source, &dag.DAG{ID: "d"}, protocol.Assignment{MapIndex: 7})
	if err != nil {
		t.Fatal(err)
	}
	for range 2 { // The second would wait for ever if the first kept its share of the budget.
		got, err := templates.Render("{{ ti.xcom_pull('a', map_indexes=ti.map_index) | length }}", escape.Text, c)
		if err != nil || got != "5242878" {
			t.Fatalf("got %q, %v", got, err)
		}
	}
	if source.rows != 4 || source.bytes != 10<<20 {
		t.Errorf("read %d rows and %d bytes", source.rows, source.bytes)
	}
}

func TestAnIndexIntoAMappedTasksResultsReadsOne(t *testing.T) {
	source := &results{values: []string{"10", "11", "12", "13"}}
	c, err := New(t.Context(), source, &dag.DAG{ID: "d"}, protocol.Assignment{MapIndex: 2})
	if err != nil {
		t.Fatal(err)
	}
	got, err := templates.Render("{{ ti.xcom_pull('a')[ti.map_index] }}", escape.Text, c)
	if err != nil || got != "12" || source.rows != 1 {
		t.Errorf("got %q from %d rows, %v", got, source.rows, err)
	}
	got, err = templates.Render("{{ ti.xcom_pull('a')[-1] }} {{ ti.xcom_pull('a')[4] is defined }}", escape.Text, c)
	if err != nil || got != "13 False" {
		t.Errorf("got %q, %v", got, err)
	}
}

func (r *results) DatasetEvents(context.Context, string, string) ([]protocol.DatasetEvent, error) {
	r.calls++
	return []protocol.DatasetEvent{{URI: "u"}}, nil
}

func TestTriggeringEventsAreReadOnlyForATemplateThatNamesThem(t *testing.T) {
	source := &results{}
	c, err := New(t.Context(), source, &dag.DAG{ID: "d"}, protocol.Assignment{Run: protocol.Run{RunType: "dataset_triggered"}})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := templates.Render("echo {{ dag.dag_id }}", escape.Shell, c); err != nil || source.calls != 0 {
		t.Errorf("%d calls, %v", source.calls, err)
	}
	for range 2 { // The second would wait for ever if the first kept its share of the budget.
		got, err := templates.Render("echo {{ triggering_dataset_events | length }}", escape.Shell, c)
		if err != nil || got != "echo 1" {
			t.Fatalf("got %q, %v", got, err)
		}
	}
}

func TestAPullFetchesInBatchesAndSeesChanges(t *testing.T) {
	source := &results{values: slices.Repeat([]string{text(batchBytes / 100)}, 1000)}
	pull, err := FindXComs(t.Context(), source, protocol.XComQuery{})
	if err != nil {
		t.Fatal(err)
	}
	source.values[500] = text(2 * batchBytes)
	source.values = source.values[:999]
	var share budget.Share
	defer share.Release()
	for i, want := range source.values {
		value, err := pull.Take(t.Context(), i, &share)
		if err != nil || string(value) != want {
			t.Fatalf("value %d has %d bytes, %v", i, len(value), err)
		}
	}
	if source.calls > 12 {
		t.Errorf("it took %d calls", source.calls)
	}
	_, err = pull.Take(t.Context(), 999, &share)
	if err == nil || !strings.Contains(err.Error(), "was deleted while this task read it") {
		t.Errorf("a deleted value gives %v", err)
	}
}
