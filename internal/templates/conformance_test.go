package templates

import (
	"encoding/json"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/baram-dev/baram/internal/templates/escape"
)

// memory is a Source that holds its answers.
type memory struct {
	variables   map[string]string
	connections map[string]*Connection
	xcoms       []storedXCom
	previous    *Run
	err         error
	queries     []XComQuery
	reads       int
}

type storedXCom struct {
	XCom
	key string
}

func (m *memory) Variable(key string) (string, bool, error) {
	m.reads++
	value, ok := m.variables[key]
	return value, ok, m.err
}

func (m *memory) Connection(id string) (*Connection, error) {
	m.reads++
	return m.connections[id], m.err
}

func (m *memory) Trigger(escape.RunRef) (escape.Trigger, error) { return escape.Trigger{}, m.err }

func (m *memory) Relayed(escape.RunRef) ([]escape.RunRef, error) { return nil, nil }

func (m *memory) PreviousSuccess() (*Run, error) {
	m.reads++
	return m.previous, m.err
}

func (m *memory) XComs(q XComQuery) ([]XCom, error) {
	m.queries = append(m.queries, q)
	var found []XCom
	for _, x := range m.xcoms {
		hasIndex := q.MapIndexes == nil || slices.Contains(q.MapIndexes, x.MapIndex)
		if hasIndex && (q.TaskIDs == nil || slices.Contains(q.TaskIDs, x.TaskID)) && (q.Key == "" || q.Key == x.key) {
			found = append(found, x.XCom)
		}
	}
	if q.Only != nil {
		slices.SortFunc(found, func(a, b XCom) int { return a.MapIndex - b.MapIndex })
		found = found[min(*q.Only, len(found)):min(*q.Only+1, len(found))]
	}
	return found, m.err
}

func readJSON(t testing.TB, path string, into any) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, into); err != nil {
		t.Fatal(err)
	}
}

type conformance struct {
	Environment struct {
		DagID       string `json:"dag_id"`
		TaskID      string `json:"task_id"`
		TryNumber   int    `json:"try_number"`
		Params      json.RawMessage
		Variables   map[string]string
		Connections map[string]*struct {
			Connection
			ConnType string `json:"conn_type"`
		}
		XComs []struct {
			TaskID string `json:"task_id"`
			Key    string
			Value  json.RawMessage
		}
	}
	Contexts map[string]struct {
		RunType     string `json:"run_type"`
		RunID       string `json:"run_id"`
		Timezone    string
		LogicalDate time.Time `json:"logical_date"`
		Start       time.Time `json:"data_interval_start"`
		End         time.Time `json:"data_interval_end"`
		Conf        json.RawMessage
	}
	Cases []struct{ Name, Context, Template, Expected, Error string }
}

func loadConformance(t testing.TB) *conformance {
	var c conformance
	readJSON(t, "testdata/conformance.json", &c)
	return &c
}

func (c *conformance) context(name string) *Context {
	e, run := c.Environment, c.Contexts[name]
	source := &memory{variables: e.Variables, connections: map[string]*Connection{}}
	for id, conn := range e.Connections {
		conn.Type = conn.ConnType
		source.connections[id] = &conn.Connection
	}
	for _, x := range e.XComs {
		source.xcoms = append(source.xcoms, storedXCom{XCom{TaskID: x.TaskID, MapIndex: -1, Value: x.Value}, x.Key})
	}
	return &Context{
		DagID: e.DagID, TaskID: e.TaskID, TryNumber: e.TryNumber, MapIndex: -1, Params: e.Params, Source: source,
		RunID: run.RunID, RunType: run.RunType, Timezone: run.Timezone, Conf: run.Conf,
		LogicalDate: run.LogicalDate, DataIntervalStart: run.Start, DataIntervalEnd: run.End,
		// Both schedules are daily.
		PrevTick: run.Start.AddDate(0, 0, -1), NextTick: run.End,
	}
}

// The expected values were computed by Apache Airflow.
func TestConformance(t *testing.T) {
	c := loadConformance(t)
	if len(c.Cases) == 0 {
		t.Fatal("no cases")
	}
	for _, tc := range c.Cases {
		got, err := Render(tc.Template, escape.Text, c.context(tc.Context))
		_, checkErr := Check(tc.Template, escape.Text)
		switch {
		case tc.Error != "" && err == nil:
			t.Errorf("%s: %q gave %q, want a failure like %s", tc.Name, tc.Template, got, tc.Error)
		case tc.Error == "" && (err != nil || checkErr != nil || got != tc.Expected):
			t.Errorf("%s: %q gave %q, %v (Check: %v), want %q", tc.Name, tc.Template, got, err, checkErr, tc.Expected)
		case (tc.Error == "TemplateSyntaxError" || tc.Error == "TemplateAssertionError") && checkErr == nil:
			t.Errorf("%s: Check accepted %q", tc.Name, tc.Template)
		}
	}
}
