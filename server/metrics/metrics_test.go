package metrics

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler"
	"github.com/baram-dev/baram/scheduler/core"
	"github.com/baram-dev/baram/testkit/testdb"
)

// scrape returns the value of each series.
func scrape(t *testing.T, m *Metrics, store *models.Store) map[string]float64 {
	t.Helper()
	answer := httptest.NewRecorder()
	m.Handler(Sources{Store: store, Leading: func() bool { return true }, Logger: slog.New(slog.DiscardHandler)}).
		ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	if answer.Code != 200 {
		t.Fatalf("status %d: %s", answer.Code, answer.Body)
	}
	series := map[string]float64{}
	for _, line := range regexp.MustCompile(`(?m)^(\w.*) (\S+)$`).FindAllStringSubmatch(answer.Body.String(), -1) {
		series[line[1]], _ = strconv.ParseFloat(line[2], 64)
	}
	return series
}

func TestGaugesShowTheWork(t *testing.T) {
	testdb.Each(t, func(t *testing.T, store *models.Store) {
		ago := func(hours time.Duration) time.Time { return models.Now().Add(-hours * time.Hour) }
		const pool = `db "서울"`
		err := store.Write(t.Context(), func(tx *gorm.DB) error {
			return errors.Join(
				tx.Create([]record.DAG{
					{DagID: "a", IsActive: true, NextRunAfter: new(ago(4))},
					{DagID: "paused", IsActive: true, IsPaused: true, NextRunAfter: new(ago(9))},
				}).Error,
				tx.Create(&record.Pool{Name: pool, Slots: 5}).Error,
				tx.Create([]record.Run{{ID: 1, DagID: "a", State: record.Running}, {ID: 2, DagID: "a", RunID: "2", RunAfter: ago(1), State: record.Failed}}).Error,
				tx.Create([]record.TaskInstance{
					{RunPK: 1, TaskID: "a", State: record.Running, Pool: pool, PoolSlots: 3, UpdatedAt: ago(9)},
					{RunPK: 1, TaskID: "b", State: record.Queued, Pool: pool, PoolSlots: 2, Queue: "gpu", UpdatedAt: ago(1)},
					{RunPK: 1, TaskID: "c", State: record.Scheduled, Pool: pool, PoolSlots: 1, UpdatedAt: ago(1)},
					{RunPK: 1, TaskID: "d", State: record.Scheduled, Pool: pool, PoolSlots: 1, UpdatedAt: ago(2)},
					{RunPK: 1, TaskID: "e", State: record.UpForReschedule, Pool: pool, PoolSlots: 1, UpdatedAt: ago(9)},
					{RunPK: 2, TaskID: "a", State: record.Scheduled, Pool: pool, PoolSlots: 1, UpdatedAt: ago(9)},
				}).Error,
				tx.Create([]record.Delivery{
					{ID: "1", State: record.DeliveryDelivered, CreatedAt: ago(9)},
					{ID: "2", State: record.DeliveryPending, CreatedAt: ago(1)},
					{ID: "3", State: record.DeliveryPending, CreatedAt: ago(3)},
				}).Error)
		})
		if err != nil {
			t.Fatal(err)
		}
		m := New()
		m.Observe(scheduler.Changes{Events: []core.Event{
			{DagID: "a", State: "paused"}, {RunID: "1", State: "running"}, {RunID: "1", TaskID: "a", State: "failed"},
			{RunID: "1", TaskID: "b", State: "failed"}, {RunID: "1", State: "failed"},
		}})
		series := scrape(t, m, store)
		for name, want := range map[string]int{
			`baram_leader`: 1, `baram_database_up`: 1, `baram_dag_runs{state="running"}`: 1, `baram_dag_runs{state="queued"}`: 0,
			`baram_task_instances{state="scheduled"}`: 2, `baram_task_instances{state="up_for_retry"}`: 0, `baram_queue_depth{queue="gpu"}`: 1,
			`baram_pool_slots{pool="db \"서울\""}`: 5, `baram_pool_used_slots{pool="db \"서울\""}`: 5, `baram_pool_wanted_slots{pool="db \"서울\""}`: 2,
			`baram_pool_used_slots{pool="default_pool"}`: 0, `baram_deliveries{state="pending"}`: 2, `baram_deliveries{state="failed"}`: 0,
			`baram_task_lag_seconds{state="queued"}`: 1, `baram_task_lag_seconds{state="scheduled"}`: 2,
			`baram_delivery_lag_seconds`: 3, `baram_schedule_lag_seconds`: 4,
			`baram_task_instances_ended_total{state="failed"}`: 2, `baram_dag_runs_ended_total{state="failed"}`: 1, `baram_dag_runs_ended_total{state="success"}`: 0,
		} {
			got, ok := series[name]
			if strings.Contains(name, "_seconds") {
				got /= time.Hour.Seconds()
			}
			if !ok || int(got) != want {
				t.Errorf("%s is %v (present: %v), want %d", name, got, ok, want)
			}
		}
	})
}

func create(t *testing.T, store *models.Store, rows ...any) {
	t.Helper()
	for _, row := range rows {
		if err := store.Write(t.Context(), func(tx *gorm.DB) error { return tx.CreateInBatches(row, 200).Error }); err != nil {
			t.Fatal(err)
		}
	}
}

func TestEachDAGHasItsLastSuccessAndWhetherItIsLate(t *testing.T) {
	testdb.Each(t, func(t *testing.T, store *models.Store) {
		day := func(n int) time.Time { return time.Date(2026, 1, n, 0, 0, 0, 0, time.UTC) }
		dags := []record.DAG{{DagID: "a", IsActive: true}, {DagID: "a_paused", IsActive: true, IsPaused: true}, {DagID: "a_gone"}, {DagID: "z", IsActive: true}}
		for n := range mostDAGs {
			dags = append(dags, record.DAG{DagID: fmt.Sprint("m", n), IsActive: true})
		}
		for n := range dags {
			dags[n].LastParsedAt = day(1)
		}
		run := func(id int, state record.State, end int) record.Run {
			return record.Run{ID: int64(id), DagID: "a", RunID: strconv.Itoa(id), State: state, RunAfter: day(id), EndDate: new(day(end)), UpdatedAt: day(1)}
		}
		deadline := func(dagID, state string) record.Deadline {
			return record.Deadline{ID: dagID + state, DagID: dagID, State: state, RunAfter: day(1), CountsFrom: day(1), DueAt: day(1)}
		}
		create(t, store, dags, []record.Run{run(1, record.Success, 5), run(2, record.Success, 3), run(3, record.Failed, 9)},
			[]record.Deadline{deadline("z", record.DeadlineLate), deadline("a", record.DeadlineMissed), deadline("a", record.DeadlinePending)})

		series := scrape(t, New(), store)
		for name, want := range map[string]float64{
			`baram_dag_late{dag_id="z"}`: 1, `baram_dag_late{dag_id="a"}`: 0, `baram_dags_without_series`: 3,
			`baram_dag_last_success_timestamp_seconds{dag_id="a"}`: float64(day(5).Unix()),
			`baram_dag_last_success_timestamp_seconds{dag_id="z"}`: 0,
		} {
			if got, ok := series[name]; !ok || got != want {
				t.Errorf("%s is %v (present: %v), want %v", name, got, ok, want)
			}
		}
		for _, id := range []string{"a_paused", "a_gone"} {
			if _, ok := series[`baram_dag_late{dag_id="`+id+`"}`]; ok {
				t.Errorf("%s has a series", id)
			}
		}
	})
}

func TestAFaultOfTheDatabaseIsAMetric(t *testing.T) {
	store := testdb.SQLite(t)
	if err := store.Close(); err != nil {
		t.Fatal(err)
	}
	series := scrape(t, New(), store)
	if _, stale := series["baram_import_errors"]; stale || series["baram_database_up"] != 0 || series["go_goroutines"] == 0 {
		t.Errorf("got %v", series)
	}
}

func TestAlertsAndTheManualNameRealMetrics(t *testing.T) {
	metricName := regexp.MustCompile(`\bbaram_\w+`)
	served := map[string]bool{}
	store := testdb.SQLite(t)
	create(t, store, &record.DAG{DagID: "a", IsActive: true})
	for series := range scrape(t, New(), store) {
		if name := metricName.FindString(series); name != "" {
			served[name] = true
		}
	}
	alerts, errAlerts := os.ReadFile("../../deploy/prometheus/alerts.yml")
	manual, errManual := os.ReadFile("../../docs/operations.md")
	if err := errors.Join(errAlerts, errManual); err != nil {
		t.Fatal(err)
	}
	for _, name := range metricName.FindAllString(string(alerts)+string(manual), -1) {
		if !served[name] {
			t.Errorf("%s is not served", name)
		}
	}
	for name := range served {
		if !strings.Contains(string(manual), "`"+name+"`") {
			t.Errorf("docs/operations.md lacks %s", name)
		}
	}
}
