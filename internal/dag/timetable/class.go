package timetable

import "time"

// What is asked of a timetable class, and what it answers. The class runs in Python, which reads and writes these as JSON. They
// name nothing that only one Airflow has.

// Run is a run that a schedule calls for.
type Run struct {
	Interval
	// RunAfter is when it is due. Only a class can make that another time than the interval's end.
	RunAfter time.Time `json:"RunAfter"`
	// ID is set by a class.
	ID string `json:"ID,omitempty"`
}

// Follows reports whether a run comes after another in its schedule.
func (r Run) Follows(other Run) bool {
	return r.End.After(other.End) || r.End.Equal(other.End) && r.Start.After(other.Start)
}

// Question has exactly one of its fields set.
type Question struct {
	Next     *NextQuestion     `json:"Next,omitempty"`
	Backfill *BackfillQuestion `json:"Backfill,omitempty"`
	Manual   *ManualQuestion   `json:"Manual,omitempty"`
}

// NextQuestion asks for the scheduled runs after Last, which is nil before the first: at most Most, and of those at most
// MostAhead that are not yet due.
type NextQuestion struct {
	Last      *Run `json:"Last"`
	Most      int  `json:"Most"`
	MostAhead int  `json:"MostAhead"`
}

// BackfillQuestion asks for at most Most runs between two dates whose intervals are complete.
type BackfillQuestion struct {
	From time.Time `json:"From"`
	To   time.Time `json:"To"`
	Most int       `json:"Most"`
}

// ManualQuestion asks for the one run of a trigger. Its interval is Given, or inferred from InferAt. With neither it has none.
type ManualQuestion struct {
	RunType  string     `json:"RunType"`
	RunAfter time.Time  `json:"RunAfter"`
	InferAt  *time.Time `json:"InferAt"`
	Given    *Interval  `json:"Given"`
	// LogicalDate is RunAfter unless the trigger has chosen one. Airflow 2 infers the interval from it, and makes the id of it.
	LogicalDate time.Time `json:"LogicalDate"`
}

// Answer lists runs, oldest first.
type Answer struct {
	Runs []Run `json:"Runs"`
	// At is when the question was put. It stands for the present in the command that the answer completes.
	At time.Time `json:"At"`
}
