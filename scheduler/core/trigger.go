package core

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/dag/timetable"
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models/record"
)

// checkDates keeps dates, and the intervals around them, within what every database can store.
func checkDates(dates ...*time.Time) error {
	for _, date := range dates {
		if date != nil && (date.UTC().Year() < 1900 || date.UTC().Year() > 9000) {
			return refusal.New(
				refusal.ErrInvalid,
				"the date %s is out of range; use one from the years 1900 to 9000",
				date.Format(time.RFC3339),
			)
		}
	}
	return nil
}

func checkConf(d *dagState, conf string) error {
	if conf != "" && (!json.Valid([]byte(conf)) || !strings.HasPrefix(strings.TrimSpace(conf), "{") || record.Text(conf) != conf) {
		return refusal.New(refusal.ErrInvalid, "conf must be a JSON object")
	}
	if err := d.latest.document.CheckConf(json.RawMessage(conf)); err != nil {
		return refusal.New(refusal.ErrInvalid, "%v", err)
	}
	return nil
}

func (cmd Trigger) runType() string { return cmp.Or(cmd.RunType, record.ManualRun) }

func (cmd Trigger) check(d *dagState) error {
	if err := checkDates(cmd.RunAfter, cmd.LogicalDate, cmd.IntervalStart, cmd.IntervalEnd); err != nil {
		return err
	}
	document := d.latest.document
	switch {
	case !document.AllowsRun(cmd.runType()):
		return refusal.New(refusal.ErrInvalid, "DAG %q does not allow %s runs; its allowed_run_types are %s",
			d.DagID, cmd.runType(), strings.Join(document.AllowedRunTypes, ", "))
	case cmd.NoLogicalDate && (cmd.LogicalDate != nil || cmd.IntervalStart != nil):
		return refusal.New(refusal.ErrInvalid, "a run without a logical date has no data interval either; give a logical_date, or no dates")
	case (cmd.IntervalStart == nil) != (cmd.IntervalEnd == nil):
		return refusal.New(refusal.ErrInvalid, "data_interval_start and data_interval_end go together; give both or neither")
	case cmd.IntervalStart != nil && cmd.IntervalStart.After(*cmd.IntervalEnd):
		return refusal.New(refusal.ErrInvalid, "data_interval_start must not be after data_interval_end")
	case cmd.RunID != "":
		if err := checkRunID(document, cmd.RunID, cmd.runType()); err != nil {
			return err
		}
	}
	return checkConf(d, cmd.Conf)
}

func (cmd Trigger) apply(c *Core) (Triggered, error) {
	d, err := c.findActiveDAG(cmd.DagID)
	if err != nil {
		return Triggered{}, err
	}
	first, err := cmd.earlier(c)
	if err != nil {
		return Triggered{}, err
	}
	if first != nil {
		return Triggered{Run: *first, Repeated: true}, nil
	}
	r, _, err := cmd.create(c, d)
	if err != nil {
		return Triggered{}, err
	}
	return Triggered{Run: r.Run}, nil
}

// earlier returns the run that the idempotency key already has, or nil.
func (cmd Trigger) earlier(c *Core) (*record.Run, error) {
	if cmd.IdempotencyKey == "" {
		return nil, nil
	}
	first, err := c.history.RunWithKey(cmd.DagID, cmd.IdempotencyKey)
	if first != nil && first.RequestHash != cmd.RequestHash {
		return nil, refusal.New(refusal.ErrUnprocessable,
			"the Idempotency-Key started run %q with another body; repeat that body, or use a new key", first.RunID)
	}
	return first, err
}

// create makes the run. If it refuses because another run has the id or the logical date, it returns that as clash.
func (cmd Trigger) create(c *Core, d *dagState) (created *run, clash *record.Run, err error) {
	if err := cmd.check(d); err != nil {
		return nil, nil, err
	}
	if d.hasClass() && cmd.Answer == nil {
		return nil, nil, needsTimetable(d)
	}
	row, err := cmd.row(c, d)
	if err != nil {
		return nil, nil, err
	}
	clash, err = cmd.findClash(c, d, row)
	if err != nil {
		return nil, clash, err
	}
	row.Conf, row.RequestHash, row.ExternalTrigger = cmd.Conf, cmd.RequestHash, true
	row.TriggeringUser = userName(cmd.By)
	if cmd.IdempotencyKey != "" {
		row.IdempotencyKey = new(record.Text(cmd.IdempotencyKey))
	}
	if cmd.Note != nil {
		row.Note = new(record.Text(*cmd.Note))
	}
	created, err = c.createRun(d, row)
	if err != nil {
		return nil, nil, err
	}
	c.enter(created)
	return created, nil, nil
}

// userName fits a name into its column.
func userName(name string) string { return fmt.Sprintf("%.250s", record.Text(name)) }

// row gives the run its type, its dates and its id.
func (cmd Trigger) row(c *Core, d *dagState) (record.Run, error) {
	if d.hasClass() {
		return cmd.rowByClass(d)
	}
	table, err := d.latest.document.Timetable()
	if err != nil {
		return record.Run{}, err
	}
	row, err := cmd.freeRow(c, d)
	if err == nil && row.LogicalDate != nil {
		interval := cmd.givenInterval()
		if interval == nil {
			interval = new(table.Manual(inferAt(row)))
		}
		row.DataIntervalStart, row.DataIntervalEnd = new(record.Instant(interval.Start)), new(record.Instant(interval.End))
	}
	return row, err
}

func (cmd Trigger) givenInterval() *timetable.Interval {
	if cmd.IntervalStart == nil || cmd.IntervalEnd == nil {
		return nil
	}
	return &timetable.Interval{Start: *cmd.IntervalStart, End: *cmd.IntervalEnd}
}

// inferAt is the time from which a run's interval is inferred. For a run that a task starts, Airflow 3 takes its run_after.
func inferAt(row record.Run) time.Time {
	if row.RunType == record.OperatorRun {
		return row.RunAfter
	}
	return row.Date()
}

// rowAt returns the run, without its interval, that the trigger makes if it comes at a time.
func (cmd Trigger) rowAt(d *dagState, now time.Time) record.Run {
	document := d.latest.document
	row := record.Run{RunID: cmd.RunID, RunType: cmd.runType(), RunAfter: record.Instant(*cmp.Or(cmd.RunAfter, &now))}
	switch {
	case cmd.LogicalDate != nil:
		row.LogicalDate = new(record.Instant(*cmd.LogicalDate))
	case cmd.NoLogicalDate && !d.latest.needsLogicalDate():
	case !document.HasTasksOn(row.RunAfter): // Nobody has asked for the date that would leave it without tasks.
	default:
		row.LogicalDate = new(row.RunAfter)
	}
	if !document.IsAirflow3() && cmd.RunAfter == nil {
		row.RunAfter = row.Date()
	}
	if !document.IsAirflow3() && row.RunType == record.OperatorRun {
		row.RunType = record.ManualRun
	}
	switch {
	case row.RunID != "":
	case row.RunType == record.OperatorRun: // TriggerDagRunOperator names its runs so in both Airflows.
		row.RunID = runID(record.ManualRun, row.Date())
	default:
		row.RunID = runID(row.RunType, orderedBy(document, row))
	}
	return row
}

// freeRow returns the run for the present time. If another run has an id or a logical date that was made of that, it takes the
// first microsecond after it with which none does.
func (cmd Trigger) freeRow(c *Core, d *dagState) (record.Run, error) {
	for now := c.now; ; now = now.Add(time.Microsecond) {
		row, later := cmd.rowAt(d, now), cmd.rowAt(d, now.Add(time.Microsecond))
		if cmd.RunID == "" && row.RunType == record.MaterializationRun && row.LogicalDate == nil {
			row.RunID = c.randomRunID(row.RunType, row.RunAfter)
			return row, nil
		}
		// The usual trigger is after all runs, and needs no look at the History.
		isNewest, err := c.isAfterAllRuns(d, now)
		if err != nil || isNewest && d.byID[row.RunID] == nil {
			return row, err
		}
		var taken *record.Run
		if row.LogicalDate != nil && !row.Date().Equal(later.Date()) {
			taken, err = c.runAt(d, *row.LogicalDate)
		}
		if err == nil && taken == nil && row.RunID != later.RunID {
			taken, err = c.runNamed(d, row.RunID)
		}
		if err != nil || taken == nil {
			return row, err
		}
	}
}

// findClash returns the run that has an id or a logical date which the caller has chosen, with a refusal.
func (cmd Trigger) findClash(c *Core, d *dagState, row record.Run) (clash *record.Run, err error) {
	choseDate := cmd.LogicalDate != nil || cmd.RunAfter != nil || d.hasClass()
	if cmd.RunID == "" && !choseDate {
		return nil, nil
	}
	clash, err = c.runNamed(d, row.RunID)
	if clash != nil {
		return clash, refusal.New(refusal.ErrExists,
			"DAG %q already has a run with the dag_run_id %q; clear that run, or choose another id", d.DagID, row.RunID)
	}
	if err != nil || !choseDate || row.LogicalDate == nil {
		return nil, err
	}
	clash, err = c.runAt(d, *row.LogicalDate)
	if clash != nil {
		return clash, refusal.New(refusal.ErrExists,
			"DAG %q already has the run %q with the logical_date %s; clear that run, or choose another date",
			d.DagID, clash.RunID, row.LogicalDate.Format(time.RFC3339Nano))
	}
	return nil, err
}

// Question is part of Consulting.
func (cmd Trigger) Question(now time.Time) (string, timetable.Question) {
	row := record.Run{RunType: cmd.runType(), RunAfter: *cmp.Or(cmd.RunAfter, &now), LogicalDate: cmd.LogicalDate}
	manual := &timetable.ManualQuestion{RunType: row.RunType, RunAfter: row.RunAfter, LogicalDate: row.Date(), Given: cmd.givenInterval()}
	if !cmd.NoLogicalDate && manual.Given == nil {
		manual.InferAt = new(inferAt(row))
	}
	return cmd.DagID, timetable.Question{Manual: manual}
}

// Answered is part of Consulting.
func (cmd Trigger) Answered(answer timetable.Answer) Command[Triggered] {
	cmd.Answer = &answer
	return cmd
}

// rowByClass takes the interval, and the id unless the caller or an operator chooses that, from the class's answer.
func (cmd Trigger) rowByClass(d *dagState) (record.Run, error) {
	row := cmd.rowAt(d, cmd.Answer.At)
	if len(cmd.Answer.Runs) != 1 {
		return row, refusal.New(refusal.ErrInvalid, "the timetable of DAG %q gave no run for the trigger", d.DagID)
	}
	if id := cmd.Answer.Runs[0].ID; cmd.RunID == "" && cmd.runType() == record.ManualRun {
		row.RunID = id
	}
	if row.LogicalDate != nil {
		runs, err := checkHandedRuns(nil, cmd.Answer.Runs)
		if err != nil {
			return row, err
		}
		row.DataIntervalStart, row.DataIntervalEnd = &runs[0].Start, &runs[0].End
	}
	return row, checkRunID(d.latest.document, row.RunID, row.RunType)
}
