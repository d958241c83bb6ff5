package scheduler

import (
	"encoding/json"
	"regexp"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/timetable"
	"github.com/baram-dev/baram/models"
)

// runIDPattern is Airflow's allowed_run_id_pattern.
var runIDPattern = regexp.MustCompile(`^[A-Za-z0-9_.~:+-]{1,250}$`)

func checkRunID(id string) error {
	if !runIDPattern.MatchString(id) || id == "~" || id == "." || id == ".." {
		return models.Refuse(models.ErrInvalid,
			"the run id %.300q is not allowed; use up to 250 letters, digits and _ . ~ : + - (but not ~, . or .. alone)", id)
	}
	for _, runType := range []string{models.ScheduledRun, models.BackfillRun, models.DatasetRun} {
		if strings.HasPrefix(id, runType+"__") {
			return models.Refuse(models.ErrInvalid, "a run id that begins with %s__ is kept for %[1]s runs; choose another", runType)
		}
	}
	return nil
}

// checkDates keeps dates, and the intervals around them, within what every database can store.
func checkDates(dates ...*time.Time) error {
	for _, date := range dates {
		if date != nil && (date.UTC().Year() < 1900 || date.UTC().Year() > 9000) {
			return models.Refuse(models.ErrInvalid, "the date %s is out of range; use one from the years 1900 to 9000", date.Format(time.RFC3339))
		}
	}
	return nil
}

func checkConf(d *dagState, conf string) error {
	if conf != "" && (!json.Valid([]byte(conf)) || !strings.HasPrefix(strings.TrimSpace(conf), "{") || models.Text(conf) != conf) {
		return models.Refuse(models.ErrInvalid, "conf must be a JSON object")
	}
	if err := d.latest.document.CheckConf(json.RawMessage(conf)); err != nil {
		return models.Refuse(models.ErrInvalid, "%v", err)
	}
	return nil
}

func (c Trigger) check(d *dagState) error {
	if err := checkDates(c.LogicalDate, c.IntervalStart, c.IntervalEnd); err != nil {
		return err
	}
	switch {
	case (c.IntervalStart == nil) != (c.IntervalEnd == nil):
		return models.Refuse(models.ErrInvalid, "data_interval_start and data_interval_end go together; give both or neither")
	case c.IntervalStart != nil && c.IntervalStart.After(*c.IntervalEnd):
		return models.Refuse(models.ErrInvalid, "data_interval_start must not be after data_interval_end")
	case c.RunID != "":
		if err := checkRunID(c.RunID); err != nil {
			return err
		}
	}
	return checkConf(d, c.Conf)
}

func (c Trigger) apply(l *loop) (Triggered, error) {
	triggered, _, err := c.trigger(l)
	return triggered, err
}

// trigger also returns the run that has the id or the logical date, if that is why it refuses.
func (c Trigger) trigger(l *loop) (_ Triggered, clash *models.Run, _ error) {
	d, err := l.findActiveDAG(c.DagID)
	if err != nil {
		return Triggered{}, nil, err
	}
	if first, err := c.earlier(l); err != nil || first != nil {
		return Triggered{Run: valueOf(first), Repeated: true}, nil, err
	}
	if err := c.check(d); err != nil {
		return Triggered{}, nil, err
	}
	row := models.Run{RunType: models.ManualRun, Conf: c.Conf, ExternalTrigger: true, RequestHash: c.RequestHash}
	if clash, err = c.name(l, d, &row); err != nil {
		return Triggered{}, clash, err
	}
	interval := timetable.Interval{Start: row.LogicalDate, End: row.LogicalDate}
	if given := intervalOf(c.IntervalStart, c.IntervalEnd); given != nil {
		interval = *given
	} else if table, err := d.latest.document.Timetable(); err == nil {
		interval = table.Manual(row.LogicalDate)
	}
	row.DataIntervalStart, row.DataIntervalEnd = models.Instant(interval.Start), models.Instant(interval.End)
	if c.IdempotencyKey != "" {
		row.IdempotencyKey = new(models.Text(c.IdempotencyKey))
	}
	if c.Note != nil {
		row.Note = new(models.Text(*c.Note))
	}
	r := l.createRun(d, row)
	l.enter(r)
	return Triggered{Run: r.Run}, nil, nil
}

func valueOf[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

// earlier returns the run that the idempotency key already has, or nil.
func (c Trigger) earlier(l *loop) (*models.Run, error) {
	if c.IdempotencyKey == "" {
		return nil, nil
	}
	db, err := l.db()
	if err != nil {
		return nil, err
	}
	first, err := models.FindRunBy(db, c.DagID, "idempotency_key", models.Text(c.IdempotencyKey))
	if first != nil && first.RequestHash != c.RequestHash {
		return nil, models.Refuse(models.ErrUnprocessable,
			"the Idempotency-Key started run %q with another body; repeat that body, or use a new key", first.RunID)
	}
	return first, err
}

// name gives the run its logical date and id. A date that nobody asked for moves on until it is free.
func (c Trigger) name(l *loop, d *dagState, row *models.Run) (clash *models.Run, err error) {
	if row.LogicalDate = l.now; c.LogicalDate != nil {
		row.LogicalDate = models.Instant(*c.LogicalDate)
	}
	for ; ; row.LogicalDate = row.LogicalDate.Add(time.Microsecond) {
		if row.RunID = c.RunID; c.RunID == "" {
			row.RunID = runID(models.ManualRun, row.LogicalDate)
		}
		if c.LogicalDate == nil && d.byDate[row.LogicalDate.UnixMicro()] != nil {
			continue
		}
		if c.LogicalDate == nil && c.RunID == "" { // The usual trigger, whose id is made of this very microsecond.
			if free, err := l.isAfterAllRuns(d, row.LogicalDate); free || err != nil {
				return nil, err
			}
		}
		if clash, err = l.runNamed(d, row.RunID); clash != nil && (c.RunID != "" || c.LogicalDate != nil) {
			return clash, models.Refuse(models.ErrExists, "DAG %q already has a run with the dag_run_id %q; clear that run, or choose another id",
				d.DagID, row.RunID)
		}
		if clash == nil && err == nil {
			clash, err = l.runAt(d, row.LogicalDate)
		}
		if clash == nil {
			return nil, err
		}
		if c.LogicalDate != nil {
			return clash, models.Refuse(models.ErrExists, "DAG %q already has the run %q with the logical_date %s; clear that run, or choose another date",
				d.DagID, clash.RunID, row.LogicalDate.Format(time.RFC3339Nano))
		}
	}
}
