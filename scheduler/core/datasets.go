package core

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/flow"
)

// An event is queued for each DAG that waits for its dataset, in the commit that records it. It leaves that queue in the
// commit that creates the DAG's run, so none is lost or counted twice.

// distinct returns a sorted copy without repeats.
func distinct(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }

// scheduledBy lists the datasets in a DAG's schedule.
func scheduledBy(document *dag.DAG) []string {
	return distinct(valueOf(document.Schedule.Datasets).URIs())
}

func (c *Core) startConsuming(d *dagState) {
	if !d.IsActive {
		return
	}
	for _, uri := range scheduledBy(d.latest.document) {
		c.consumers[uri] = append(c.consumers[uri], d)
	}
}

func (c *Core) stopConsuming(d *dagState) {
	if d.latest == nil {
		return
	}
	d.queuedURIs = nil
	for _, uri := range scheduledBy(d.latest.document) {
		c.consumers[uri] = slices.DeleteFunc(c.consumers[uri], func(other *dagState) bool { return other == d })
		if len(c.consumers[uri]) == 0 {
			delete(c.consumers, uri)
		}
	}
}

// datasetsOf lists the datasets that a version names, as record.AddVersion has them.
func datasetsOf(document *dag.DAG) map[string][]string {
	uris := map[string][]string{"": scheduledBy(document)}
	for _, task := range document.Tasks {
		if len(task.Outlets) > 0 {
			uris[task.ID] = distinct(task.Outlets)
		}
	}
	return uris
}

// updateOutlets records an event for each dataset that a successful task has updated.
func (c *Core) updateOutlets(r *run, i *flow.Instance, extras map[string]json.RawMessage) {
	uris := slices.Clone(i.Task.Outlets)
	for uri := range extras {
		if len(uri) <= dag.MaxURILength { // The runner has checked it, and a longer one would fail the commit.
			uris = append(uris, record.Text(uri))
		}
	}
	for _, uri := range distinct(uris) {
		c.recordEvent(uri, &record.DatasetEvent{
			Extra: string(extras[uri]), SourceDagID: r.DagID, SourceRunID: r.RunID, SourceTaskID: i.TaskID, SourceMapIndex: i.MapIndex,
		})
	}
}

func (c *Core) recordEvent(uri string, event *record.DatasetEvent) {
	event.Extra = cmp.Or(record.Text(event.Extra), "{}")
	event.CreatedAt = c.now
	edit := record.AddDatasetEvent{URI: uri, Event: event}
	for _, d := range c.consumers[uri] {
		edit.Consumers = append(edit.Consumers, d.DagID)
		if d.queuedURIs != nil {
			d.queuedURIs[uri] = true
		}
		c.setScheduleTimer(d)
	}
	c.edit(edit)
}

func (cmd AddDatasetEvent) apply(c *Core) (*record.DatasetEvent, error) {
	known, err := c.history.HasDataset(cmd.URI)
	if err != nil {
		return nil, err
	}
	if !known {
		return nil, refusal.New(refusal.ErrNotFound,
			"no DAG names the dataset %.300q; upload one that has it in its schedule or outlets", cmd.URI)
	}
	event := &record.DatasetEvent{Extra: cmd.Extra, SourceMapIndex: -1}
	c.recordEvent(record.Text(cmd.URI), event)
	return event, nil
}

func (cmd DeleteQueuedEvents) apply(c *Core) (int, error) {
	filter := record.DeleteQueuedEvents(cmd)
	count, err := c.history.CountQueuedEvents(filter)
	if err != nil || count == 0 {
		return 0, err
	}
	c.edit(filter)
	for _, d := range c.dags {
		d.queuedURIs = nil
	}
	return count, nil
}

// createDatasetRun starts one run for all the events that are queued for a DAG, if they meet its condition.
type createDatasetRun struct{ Subject }

func (m createDatasetRun) apply(c *Core) (Done, error) {
	d := c.dags[m.DagID]
	isMet := func() bool {
		return d.latest.document.Schedule.Datasets.Met(func(uri string) bool { return d.queuedURIs[uri] })
	}
	// The queue is read only once it may start a run, so a frequent dataset costs nothing while a rare one is awaited.
	if !c.hasRoom(d) || d.queuedURIs != nil && !isMet() {
		return Done{}, nil
	}
	events, err := c.history.QueuedEvents(d.DagID)
	if err != nil {
		return Done{}, err
	}
	d.queuedURIs = map[string]bool{}
	for _, event := range events {
		d.queuedURIs[event.URI] = true
	}
	if !isMet() {
		return Done{}, nil
	}
	row, err := c.runOverEvents(d, events)
	if err != nil {
		return Done{}, err
	}
	r, err := c.createRun(d, row)
	if err != nil {
		return Done{}, err
	}
	c.enter(r)
	c.edit(record.ConsumeEvents{DagID: d.DagID, RunPK: r.ID})
	clear(d.queuedURIs)
	return Done{}, nil
}

// runOverEvents makes the row of a run. As in Airflow, it covers the data of all its events, and is dated by the last.
func (c *Core) runOverEvents(d *dagState, events []record.PendingEvent) (record.Run, error) {
	row := record.Run{RunType: record.DatasetRun, LogicalDate: events[len(events)-1].CreatedAt}
	row.DataIntervalStart, row.DataIntervalEnd = events[0].Interval()
	for _, event := range events {
		start, end := event.Interval()
		if start.Before(row.DataIntervalStart) {
			row.DataIntervalStart = start
		}
		if end.After(row.DataIntervalEnd) {
			row.DataIntervalEnd = end
		}
	}
	for {
		taken, err := c.runAt(d, row.LogicalDate)
		if err != nil || taken == nil {
			row.RunID = runID(record.DatasetRun, row.LogicalDate)
			return row, err
		}
		row.LogicalDate = row.LogicalDate.Add(time.Microsecond)
	}
}
