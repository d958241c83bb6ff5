package core

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/baram-dev/baram/internal/dag/timetable"
)

const classDAG = "dag a(operator: empty) | airflow: 3, schedule: {timetable: {class: team.Daily}}, start_date: 2025-06-01"

// answer plays a class whose runs cover a day and are due at 08:00 after it. It answers the latest question.
func (s *stage) answer(first string, catchup bool) {
	question := s.questions[len(s.questions)-1]
	s.questions = nil
	start, err := time.Parse(time.DateOnly, first)
	s.check(err)
	if last := question.Next.Last; last != nil {
		start = last.End
	}
	if latest := s.now.Add(-32 * time.Hour).Truncate(24 * time.Hour); !catchup && latest.After(start) {
		start = latest
	}
	var runs []timetable.Run
	for ahead := 0; len(runs) < question.Next.Most && ahead < question.Next.MostAhead; start = start.AddDate(0, 0, 1) {
		run := timetable.Run{Interval: timetable.Interval{Start: start, End: start.AddDate(0, 0, 1)}, RunAfter: start.Add(32 * time.Hour)}
		if run.RunAfter.After(s.now) {
			ahead++
		}
		runs = append(runs, run)
	}
	command(s, HandRuns{ScheduleQuestion: question, Runs: runs})
}

func (s *stage) wantRuns(want string) {
	s.t.Helper()
	var days []string
	for _, run := range s.memory.runs {
		days = append(days, run.Date().Format("01-02"))
	}
	slices.Sort(days)
	if got := strings.Join(days, " "); got != want {
		s.t.Fatalf("the runs are dated %q, want %q", got, want)
	}
}

func TestRunsThatWereHandedAheadStartWithoutTheClass(t *testing.T) {
	s := newStage(t)
	s.play([]string{classDAG})
	s.answer("2026-03-01", false)
	s.pass(20*time.Hour-time.Second, false)
	s.wantRuns("")
	s.pass(time.Second, false)
	s.wantRuns("03-01")
	s.pass(72*time.Hour, false)
	s.wantRuns("03-01 03-02")
	s.answer("2026-03-01", false)
	s.wantRuns("03-01 03-02 03-04")
}

func TestAClassCatchesUpInTurnsAndRepeatsNothing(t *testing.T) {
	s := newStage(t)
	s.play([]string{classDAG + ", catchup: true"})
	for turn := 0; len(s.questions) > 0; turn++ {
		question := s.questions[0]
		s.answer("2025-06-01", true)
		if turn == 1 {
			s.restart()
		}
		if turn == 2 { // An answer may come twice, and late.
			s.questions = append(s.questions, question)
			s.answer("2025-06-01", true)
		}
	}
	if got, want := len(s.memory.runs), 273; got != want {
		t.Fatalf("%d runs from June to February, want %d", got, want)
	}
}

func TestWithoutCatchUpTheClassMustConfirmALateRun(t *testing.T) {
	s := newStage(t)
	s.play([]string{classDAG})
	s.answer("2026-03-01", false)
	s.now = s.now.Add(50 * time.Hour)
	s.rest()
	s.wantRuns("")
	s.answer("2026-03-01", false)
	s.wantRuns("03-02")
}

func TestAFailedOrOutdatedAnswerStartsNothing(t *testing.T) {
	s := newStage(t)
	s.play([]string{classDAG})
	question := s.questions[0]
	s.questions = nil
	day := timetable.Interval{Start: s.date("02-01"), End: s.date("02-02")}
	for _, bad := range []HandRuns{
		{Problem: "it broke"},
		{Runs: []timetable.Run{{Interval: timetable.Interval{Start: day.End, End: day.Start}, RunAfter: day.End}}},
		{Runs: []timetable.Run{{Interval: day, RunAfter: day.End, ID: "with/slash"}}},
	} {
		bad.ScheduleQuestion = question
		command(s, bad)
	}
	s.pass(askAgainUnanswered, false)
	if len(s.questions) != 1 {
		t.Fatalf("the class was asked %d more times, want once", len(s.questions))
	}
	s.play([]string{classDAG + ", description: changed"})
	command(s, HandRuns{ScheduleQuestion: question, Runs: []timetable.Run{{Interval: day, RunAfter: day.End}}})
	s.wantRuns("")
	s.answer("2026-02-01", false)
	s.wantRuns("02-28")
}
