package timetable

import "time"

// Span is a length of time that may have calendar months in it, as Python's relativedelta does.
type Span struct {
	Months int
	Length time.Duration
}

// IsZero reports whether no time passes.
func (s Span) IsZero() bool { return s == Span{} }

func (s Span) after(at time.Time) time.Time { return addMonths(at.UTC(), s.Months).Add(s.Length) }

func (s Span) before(at time.Time) time.Time { return addMonths(at.UTC(), -s.Months).Add(-s.Length) }

// addMonths stops at the last day of a month that is too short, where AddDate would run on into the next.
func addMonths(at time.Time, months int) time.Time {
	if months == 0 {
		return at
	}
	moved := at.AddDate(0, months, 0)
	if moved.Day() != at.Day() {
		return moved.AddDate(0, 0, -moved.Day())
	}
	return moved
}
