// Package metrics answers Prometheus. The gauges of work are read from the database at each scrape, so they cost an
// idle server nothing, survive a restart, and are the same on every replica.
package metrics

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler"
)

// readTimeout is below Prometheus's own, so that a stalled database is reported and does not just fail the scrape.
const readTimeout = 5 * time.Second

// mostDAGs bounds the DAGs that have series of their own.
const mostDAGs = 1000

// Metrics counts what this replica's scheduler commits.
type Metrics struct{ runs, tasks *prometheus.CounterVec }

// New returns Metrics whose counts are zero.
func New() *Metrics {
	counter := func(name, help string, states ...record.State) *prometheus.CounterVec {
		counts := prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{"state"})
		for _, state := range states { // A series that appears with its first count hides that count from increase().
			counts.WithLabelValues(string(state))
		}
		return counts
	}
	return &Metrics{
		runs: counter("baram_dag_runs_ended_total", "Runs that have ended.", record.Success, record.Failed),
		tasks: counter("baram_task_instances_ended_total", "Task instances that have ended.",
			record.Success, record.Failed, record.UpstreamFailed, record.Skipped, record.Removed),
	}
}

// Observe takes note of a commit.
func (m *Metrics) Observe(changes scheduler.Changes) {
	for _, event := range changes.Events {
		switch {
		case !record.State(event.State).Final():
		case event.TaskID != "":
			m.tasks.WithLabelValues(event.State).Inc()
		default:
			m.runs.WithLabelValues(event.State).Inc()
		}
	}
}

// Sources are what a scrape reads.
type Sources struct {
	Store *models.Store
	// Leading reports whether this replica's scheduler leads, and is healthy.
	Leading func() bool
	Version string
	Logger  *slog.Logger
}

// Handler answers a scrape. It checks no credentials.
func (m *Metrics) Handler(sources Sources) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(m.runs, m.tasks, gauges(sources),
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

type gauges Sources

// Describe declares nothing, which makes the collector an unchecked one: its series depend on the database.
func (gauges) Describe(chan<- *prometheus.Desc) {}

// Collect reads the gauges.
func (g gauges) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
	defer cancel()
	load, err := models.ReadLoad(g.Store.Read(ctx))
	dags, activeDAGs, dagsErr := models.ReadDAGHealth(g.Store.Read(ctx), mostDAGs)
	err = cmp.Or(err, dagsErr)
	sink(out).put("baram_build_info", "Always 1.", 1, prometheus.Labels{"version": g.Version, "database": g.Store.Dialect()})
	sink(out).put("baram_leader", "1 if this replica's scheduler leads and is healthy.", oneIf(g.Leading()), nil)
	sink(out).put("baram_database_up", "1 if the database answered this scrape.", oneIf(err == nil), nil)
	if err != nil {
		g.Logger.Warn("the metrics cannot be read from the database", "error", err)
		return
	}
	sink(out).putTasks(load)
	sink(out).putBacklog(load)
	sink(out).putDAGs(dags, activeDAGs)
}

type sink chan<- prometheus.Metric

func (s sink) put(name, help string, value float64, labels prometheus.Labels) {
	s <- prometheus.MustNewConstMetric(prometheus.NewDesc(name, help, nil, labels), prometheus.GaugeValue, value)
}

func (s sink) putEach(name, help, label string, values map[string]int) {
	for key, value := range values {
		s.put(name, help, float64(value), prometheus.Labels{label: key})
	}
}

func (s sink) putTasks(load models.Load) {
	slots, used, wanted, depth, states := map[string]int{}, map[string]int{}, map[string]int{}, map[string]int{
		"default": 0,
	}, map[string]int{}
	for _, state := range models.ActiveStates() {
		states[string(state)] = 0
	}
	for _, pool := range load.Pools {
		slots[pool.Name], used[pool.Name], wanted[pool.Name] = pool.Slots, 0, 0
	}
	for _, tasks := range load.Tasks {
		states[string(tasks.State)] += tasks.Instances
		switch tasks.State {
		case record.Scheduled:
			wanted[tasks.Pool] += tasks.Slots
		case record.Queued:
			depth[tasks.Queue] += tasks.Instances
			used[tasks.Pool] += tasks.Slots
		case record.Running:
			used[tasks.Pool] += tasks.Slots
		}
	}
	s.putEach("baram_task_instances", "Task instances that are under way.", "state", states)
	s.putEach("baram_queue_depth", "Tasks that were handed to the executor and have not started.", "queue", depth)
	s.putEach("baram_pool_slots", "The size of a pool; -1 is no limit.", "pool", slots)
	s.putEach("baram_pool_used_slots", "Slots that queued and running tasks hold.", "pool", used)
	s.putEach("baram_pool_wanted_slots", "Slots that scheduled tasks wait for.", "pool", wanted)
	for state, since := range map[record.State]time.Time{record.Scheduled: load.ScheduledSince, record.Queued: load.QueuedSince} {
		s.put(
			"baram_task_lag_seconds",
			"The longest that a task now in this state has been in it.",
			age(since),
			prometheus.Labels{"state": string(state)},
		)
	}
}

func (s sink) putBacklog(load models.Load) {
	s.putEach("baram_dag_runs", "Runs that have not ended.", "state", load.Runs)
	s.put("baram_schedule_lag_seconds", "How long the most overdue scheduled run has been due.", age(load.RunDueSince), nil)
	s.putEach("baram_deliveries", "Webhooks, alert emails and callbacks that have not been delivered.", "state", load.Deliveries)
	s.put("baram_delivery_lag_seconds", "The age of the oldest pending delivery.", age(load.DeliveryPendingSince), nil)
	s.put("baram_import_errors", "DAG files that do not load.", float64(load.ImportErrors), nil)
}

func (s sink) putDAGs(dags []models.DAGHealth, active int) {
	for _, dag := range dags {
		labels := prometheus.Labels{"dag_id": dag.DagID}
		var lastSuccess float64
		if dag.LastSuccess != nil {
			lastSuccess = float64(dag.LastSuccess.Unix())
		}
		s.put("baram_dag_last_success_timestamp_seconds", "When a run of the DAG last succeeded, or 0.", lastSuccess, labels)
		s.put("baram_dag_late", "1 while work of the DAG has missed a deadline and has yet to end.", oneIf(dag.IsLate), labels)
	}
	s.put("baram_dags_without_series", "Active DAGs that are beyond the limit of series.", float64(active-len(dags)), nil)
}

func age(since time.Time) float64 {
	if since.IsZero() {
		return 0
	}
	return max(time.Since(since).Seconds(), 0)
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
