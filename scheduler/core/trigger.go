package core

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/dag/timetable"
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models/record"
)

// runIDPattern is Airflow's allowed_run_id_pattern.
var runIDPattern = regexp.MustCompile(`^[A-Za-z0-9_.~:+-]{1,250}$`)

func checkRunID(id string) error {
	if !runIDPattern.MatchString(id) || id == "~" || id == "." || id == ".." {
		return refusal.New(refusal.ErrInvalid,
			"the run id %.300q is not allowed; use up to 250 letters, digits and _ . ~ : + - (but not ~, . or .. alone)", id)
	}
	for _, runType := range []string{record.ScheduledRun, record.BackfillRun, record.DatasetRun} {
		if strings.HasPrefix(id, runType+"__") {
			return refusal.New(refusal.ErrInvalid, "a run id that begins with %s__ is kept for %[1]s runs; choose another", runType)
		}
	}
	return nil
}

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

func (cmd Trigger) check(d *dagState) error {
	if err := checkDates(cmd.LogicalDate, cmd.IntervalStart, cmd.IntervalEnd); err != nil {
		return err
	}
	switch {
	case (cmd.IntervalStart == nil) != (cmd.IntervalEnd == nil):
		return refusal.New(refusal.ErrInvalid, "data_interval_start and data_interval_end go together; give both or neither")
	case cmd.IntervalStart != nil && cmd.IntervalStart.After(*cmd.IntervalEnd):
		return refusal.New(refusal.ErrInvalid, "data_interval_start must not be after data_interval_end")
	case cmd.RunID != "":
		if err := checkRunID(cmd.RunID); err != nil {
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
	row := record.Run{RunType: record.ManualRun, Conf: cmd.Conf, ExternalTrigger: true, RequestHash: cmd.RequestHash}
	clash, err = cmd.name(c, d, &row)
	if err != nil {
		return nil, clash, err
	}
	interval := cmd.interval(d, row.LogicalDate)
	row.DataIntervalStart, row.DataIntervalEnd = record.Instant(interval.Start), record.Instant(interval.End)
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

func (cmd Trigger) interval(d *dagState, logicalDate time.Time) timetable.Interval {
	if given := intervalOf(cmd.IntervalStart, cmd.IntervalEnd); given != nil {
		return *given
	}
	table, err := d.latest.document.Timetable()
	if err != nil { // The loader has checked it.
		return timetable.Interval{Start: logicalDate, End: logicalDate}
	}
	return table.Manual(logicalDate)
}

// name gives the run its logical date and id, or returns the run that has one of them and a refusal.
func (cmd Trigger) name(c *Core, d *dagState, row *record.Run) (clash *record.Run, err error) {
	if cmd.LogicalDate != nil {
		row.LogicalDate = record.Instant(*cmd.LogicalDate)
	} else {
		row.LogicalDate, err = cmd.freeDate(c, d)
	}
	if err != nil {
		return nil, err
	}
	row.RunID = cmp.Or(cmd.RunID, runID(record.ManualRun, row.LogicalDate))
	if cmd.RunID == "" && cmd.LogicalDate == nil {
		return nil, nil
	}
	clash, err = c.runNamed(d, row.RunID)
	if clash != nil {
		return clash, refusal.New(refusal.ErrExists,
			"DAG %q already has a run with the dag_run_id %q; clear that run, or choose another id", d.DagID, row.RunID)
	}
	if err != nil || cmd.LogicalDate == nil {
		return nil, err
	}
	clash, err = c.runAt(d, row.LogicalDate)
	if clash != nil {
		return clash, refusal.New(refusal.ErrExists,
			"DAG %q already has the run %q with the logical_date %s; clear that run, or choose another date",
			d.DagID, clash.RunID, row.LogicalDate.Format(time.RFC3339Nano))
	}
	return nil, err
}

// freeDate returns the present time, or the first microsecond after it that no run has as its date. If the run's id is to
// be made of the date, no run has that id either.
func (cmd Trigger) freeDate(c *Core, d *dagState) (time.Time, error) {
	for date := c.now; ; date = date.Add(time.Microsecond) {
		if d.byDate[date.UnixMicro()] != nil {
			continue
		}
		// The usual trigger is after all runs, and needs no look at the History.
		isNewest, err := c.isAfterAllRuns(d, date)
		if err != nil || isNewest {
			return date, err
		}
		taken, err := c.runAt(d, date)
		if err == nil && taken == nil && cmd.RunID == "" {
			taken, err = c.runNamed(d, runID(record.ManualRun, date))
		}
		if err != nil || taken == nil {
			return date, err
		}
	}
}
