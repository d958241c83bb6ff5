package dag

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/dag/timetable"
	"github.com/baram-dev/baram/internal/text/rawjson"
)

// Schedule says when runs are created. At most one of Cron, Every, At, Events and Class is set, and Datasets may stand beside
// it. With none of them, there are manual runs only.
type Schedule struct {
	Cron     string            `json:"cron,omitempty"` // a preset or a cron line
	Every    Span              `json:"every,omitzero"`
	At       Lines             `json:"at,omitempty"`
	Events   []time.Time       `json:"events,omitzero"`
	Class    *TimetableClass   `json:"timetable,omitempty"`
	Datasets *DatasetCondition `json:"datasets,omitempty"`

	// DataIntervals says whether a run of Cron or Every covers the period before it is due. With nil, the DAG's Airflow decides.
	DataIntervals *bool `json:"data_intervals,omitempty"`
	// Interval is how far back a run covers when it does not.
	Interval         Span       `json:"interval,omitzero"`
	RunImmediately   *Immediacy `json:"run_immediately,omitempty"`
	RestrictToEvents bool       `json:"restrict_to_events,omitempty"`
	// Timezone, if set, replaces the DAG's for the cron lines.
	Timezone    string `json:"timezone,omitempty"`
	Description string `json:"description,omitempty"`
}

// TimetableClass is a timetable that runs in Python: the dotted name of its class, and what its serialize method returned.
type TimetableClass struct {
	Name string          `json:"class"`
	Data json.RawMessage `json:"data,omitempty"`
}

// IsZero reports whether there is no schedule.
func (s Schedule) IsZero() bool { return reflect.ValueOf(s).IsZero() }

// bareSchedule is a Schedule without its JSON methods.
type bareSchedule Schedule

// MarshalJSON writes no schedule as null, a cron line alone as a string, and any other as an object.
func (s Schedule) MarshalJSON() ([]byte, error) {
	rest := s
	rest.Cron = ""
	switch {
	case s.IsZero():
		return []byte("null"), nil
	case rest.IsZero():
		return rawjson.Marshal(s.Cron)
	}
	return rawjson.Marshal(bareSchedule(s))
}

// UnmarshalJSON also reads "none", and a bare list as datasets.
func (s *Schedule) UnmarshalJSON(raw []byte) error {
	*s = Schedule{}
	switch raw[0] {
	case '"':
		if strings.EqualFold(string(raw), `"none"`) {
			return nil
		}
		return json.Unmarshal(raw, &s.Cron)
	case '[':
		return json.Unmarshal(raw, &s.Datasets)
	}
	return json.Unmarshal(raw, (*bareSchedule)(s))
}

// IsAirflow3 reports whether the DAG has Airflow 3's dates, ids and types of run.
func (d *DAG) IsAirflow3() bool { return d.Airflow == 3 }

// AllowsRun reports whether the DAG may have runs of a type, which is one of Airflow 3's.
func (d *DAG) AllowsRun(runType string) bool {
	return len(d.AllowedRunTypes) == 0 || slices.Contains(d.AllowedRunTypes, runType)
}

// CatchesUp reports whether the DAG misses no interval once it has had a scheduled run.
func (d *DAG) CatchesUp() bool { return d.Catchup || d.FillGaps }

// Timetable returns the DAG's time schedule. A DAG without one gets a timetable that is not Timed.
func (d *DAG) Timetable() (*timetable.Timetable, error) {
	built := d.derived.timetable.get(func() outcome[*timetable.Timetable] {
		table, err := timetable.New(d.TimetableSpec())
		return outcome[*timetable.Timetable]{table, err}
	})
	return built.value, built.err
}

// TimetableSpec spells out what the schedule means under the DAG's Airflow.
func (d *DAG) TimetableSpec() timetable.Spec {
	s := d.Schedule
	spec := timetable.Spec{
		Cron: s.Cron, Every: timetable.Span(s.Every), At: s.At, Events: s.Events,
		Window: timetable.Span(s.Interval), AwaitsTick: d.IsAirflow3(), ManualAtEvents: s.RestrictToEvents,
		Timezone: cmp.Or(s.Timezone, d.Timezone), Catchup: d.Catchup, FillGaps: d.FillGaps,
	}
	spec.Start, spec.End = d.Bounds()
	if s.Class != nil {
		spec.Class = s.Class.Name
	}
	if s.RunImmediately != nil {
		spec.AwaitsTick = !s.RunImmediately.Always
		spec.Grace = (*time.Duration)(s.RunImmediately.Within)
	}
	hasIntervals := !d.IsAirflow3()
	if s.DataIntervals != nil {
		hasIntervals = *s.DataIntervals
	}
	spec.AtEach = !hasIntervals && !s.Every.IsZero()
	repeats := s.Cron != "" && !timetable.IsPreset(s.Cron, "@once") && !timetable.IsPreset(s.Cron, "@continuous")
	if !hasIntervals && repeats && len(s.At) == 0 {
		spec.Cron, spec.At = "", []string{s.Cron}
	}
	return spec
}

// DescribeSchedule says in a short sentence what starts the DAG's runs.
func (d *DAG) DescribeSchedule() string {
	table, err := d.Timetable()
	switch {
	case err != nil: // The loader has checked it.
		return ""
	case d.Schedule.Datasets == nil:
		return cmp.Or(d.Schedule.Description, table.Description())
	case table.Timed():
		return cmp.Or(d.Schedule.Description, table.Description()) + ", or triggered by datasets"
	}
	return "Triggered by datasets"
}

// Bounds returns the first and the last date of the schedule, or nil for an open end. In Airflow 3, a DAG without dates of its own
// has those of its tasks: the earliest start, and the latest end if every task has one.
func (d *DAG) Bounds() (start, end *time.Time) {
	if !d.IsAirflow3() {
		return d.StartDate, d.EndDate
	}
	var starts, ends []time.Time
	for _, task := range d.Tasks {
		if task.StartDate != nil {
			starts = append(starts, *task.StartDate)
		}
		if task.EndDate != nil {
			ends = append(ends, *task.EndDate)
		}
	}
	if len(starts) > 0 {
		start = new(slices.MinFunc(starts, time.Time.Compare))
	}
	if len(ends) > 0 && len(ends) == len(d.Tasks) {
		end = new(slices.MaxFunc(ends, time.Time.Compare))
	}
	return cmp.Or(d.StartDate, start), cmp.Or(d.EndDate, end)
}

// HasTasksOn reports whether a run with a logical date has any task. In Airflow 3, each task keeps within the dates of its DAG,
// and a run outside them succeeds with none.
func (d *DAG) HasTasksOn(date time.Time) bool {
	runs := func(task *Task) bool { return task.RunsOn(date) }
	return !d.IsAirflow3() || isWithin(date, d.StartDate, d.EndDate) && slices.ContainsFunc(d.Tasks, runs)
}

// RunsOn reports whether a logical date is within the task's own dates.
func (t *Task) RunsOn(date time.Time) bool { return isWithin(date, t.StartDate, t.EndDate) }

func isWithin(date time.Time, start, end *time.Time) bool {
	return (start == nil || !date.Before(*start)) && (end == nil || !date.After(*end))
}

// Lines is one cron line or several.
type Lines []string

// MarshalJSON writes a single line as a string.
func (l Lines) MarshalJSON() ([]byte, error) {
	if len(l) == 1 {
		return rawjson.Marshal(l[0])
	}
	return rawjson.Marshal([]string(l))
}

// UnmarshalJSON reads a string or a list.
func (l *Lines) UnmarshalJSON(raw []byte) error {
	if raw[0] == '"' {
		*l = Lines{""}
		return json.Unmarshal(raw, &(*l)[0])
	}
	return json.Unmarshal(raw, (*[]string)(l))
}

// Immediacy is Airflow's run_immediately: true, false, or how long ago the last tick may have been.
type Immediacy struct {
	Always bool
	Within *Duration
}

// MarshalJSON writes a duration or a boolean.
func (i Immediacy) MarshalJSON() ([]byte, error) {
	if i.Within != nil {
		return json.Marshal(i.Within)
	}
	return json.Marshal(i.Always)
}

// UnmarshalJSON reads either.
func (i *Immediacy) UnmarshalJSON(raw []byte) error {
	*i = Immediacy{}
	if raw[0] == 't' || raw[0] == 'f' {
		return json.Unmarshal(raw, &i.Always)
	}
	return json.Unmarshal(raw, &i.Within)
}

// Span is a Duration that may begin with calendar months, as in 1mo or 3mo15d.
type Span timetable.Span

const mostMonths = 1200

var monthsForm = regexp.MustCompile(`^(\d+) ?mo(.*)$`)

// ParseSpan reads what ParseDuration does, with or without months before it.
func ParseSpan(text string) (Span, error) {
	parts := monthsForm.FindStringSubmatch(text)
	if parts == nil {
		length, err := ParseDuration(text)
		return Span{Length: time.Duration(length)}, err
	}
	months, err := strconv.Atoi(parts[1])
	if err != nil || months > mostMonths {
		return Span{}, fmt.Errorf("%q is too long: a duration is at most 100 years", text)
	}
	length, err := ParseDuration(cmp.Or(parts[2], "0"))
	if err != nil {
		return Span{}, fmt.Errorf("%q is not a duration: write months as in 1mo or 3mo15d", text)
	}
	return Span{Months: months, Length: time.Duration(length)}, nil
}

// IsZero reports whether no time passes.
func (s Span) IsZero() bool { return s == Span{} }

// String writes the span as a document does.
func (s Span) String() string {
	switch {
	case s.Months == 0:
		return Duration(s.Length).String()
	case s.Length == 0:
		return fmt.Sprintf("%dmo", s.Months)
	}
	return fmt.Sprintf("%dmo%s", s.Months, Duration(s.Length))
}

// MarshalJSON writes the span as a string.
func (s Span) MarshalJSON() ([]byte, error) { return json.Marshal(s.String()) }

// UnmarshalJSON reads a string or a number of seconds.
func (s *Span) UnmarshalJSON(raw []byte) (err error) {
	if string(raw) != "null" {
		*s, err = ParseSpan(strings.Trim(string(raw), `"`))
	}
	return err
}
