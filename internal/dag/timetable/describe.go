package timetable

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Description says the schedule in a short English sentence, such as "At 06:00 on Monday-Friday (Asia/Seoul)".
func (t *Timetable) Description() string {
	switch t.kind {
	case untimed:
		return "Only when triggered"
	case once:
		return "Once"
	case continuous:
		return "Continuously, one run at a time"
	case fixed, atFixed:
		return "Every " + t.spec.Every.describe()
	case atEvents:
		return t.describeEvents()
	case class:
		return "By the timetable " + t.spec.Class
	}
	var lines []string
	for _, line := range t.lines {
		lines = append(lines, line.cron.describeTime()+line.cron.describeDate())
	}
	text := strings.Join(lines, "; ")
	if zone := t.lines[0].zone; zone != time.UTC {
		text += " (" + zone.String() + ")"
	}
	return text
}

func (t *Timetable) describeEvents() string {
	events := t.spec.Events
	switch len(events) {
	case 0:
		return "No events"
	case 1:
		return "At " + events[0].Format(time.RFC3339)
	}
	return fmt.Sprintf("%d events from %s to %s", len(events), events[0].Format(time.RFC3339), events[len(events)-1].Format(time.RFC3339))
}

func (s Span) describe() string {
	switch {
	case s.Months == 0:
		return describeDuration(s.Length)
	case s.Length != 0:
		return Span{Months: s.Months}.describe() + " and " + describeDuration(s.Length)
	case s.Months == 1:
		return "month"
	}
	return fmt.Sprintf("%d months", s.Months)
}

func describeDuration(d time.Duration) string {
	names := []string{"day", "hour", "minute", "second"}
	for i, unit := range []time.Duration{day, time.Hour, time.Minute, time.Second} {
		if d == unit {
			return names[i]
		}
		if d%unit == 0 {
			return fmt.Sprintf("%d %ss", d/unit, names[i])
		}
	}
	return d.String()
}

func (c *cron) describeTime() string {
	hours, minutes := c.hours.members(), c.minutes.members()
	var text string
	switch step := 60 / len(minutes); {
	case len(hours)*len(minutes) <= 4:
		var times []string
		for _, hour := range hours {
			for _, minute := range minutes {
				times = append(times, fmt.Sprintf("%02d:%02d", hour, minute))
			}
		}
		text = "At " + strings.Join(times, ", ")
	case c.minutes == multiples(step):
		text = "Every " + describeDuration(time.Duration(step)*time.Minute) + c.describeHours()
	default:
		text = "At minute " + c.minutes.describe(strconv.Itoa) + c.describeHours()
	}
	if c.seconds != multiples(60) {
		text += ", at second " + c.seconds.describe(strconv.Itoa)
	}
	return text
}

func (c *cron) describeHours() string {
	if c.hours == hourField.all() {
		return ""
	}
	return " in hour " + c.hours.describe(strconv.Itoa)
}

func (c *cron) describeDate() string {
	anyDay, anyWeekday := c.days == dayField.all(), c.weekdays == weekdayField.all()
	var days []string
	if !c.eitherDay || !anyDay && !anyWeekday {
		if !anyDay {
			days = c.describeDays()
		}
		if !anyWeekday {
			days = append(days, c.describeWeekdays()...)
		}
	}
	var text string
	if len(days) > 0 {
		text = " on " + strings.Join(days, " and ")
	}
	if c.months != monthField.all() {
		text += " in " + c.months.describe(func(n int) string { return time.Month(n).String() })
	}
	return text
}

func (c *cron) describeDays() (parts []string) {
	if numbered := c.days & dayField.all(); numbered != 0 {
		parts = append(parts, "day "+numbered.describe(strconv.Itoa)+" of the month")
	}
	if c.days.has(lastDay) {
		parts = append(parts, "the last day of the month")
	}
	return parts
}

func (c *cron) describeWeekdays() (parts []string) {
	name := func(n int) string { return time.Weekday(n).String() }
	if c.weekdays != 0 {
		parts = append(parts, c.weekdays.describe(name))
	}
	for n, ordinal := range []string{"last", "first", "second", "third", "fourth", "fifth"} {
		if c.nth[n] != 0 {
			parts = append(parts, "the "+ordinal+" "+c.nth[n].describe(name)+" of the month")
		}
	}
	return parts
}

// multiples returns 0, step, 2*step and so on below 60.
func multiples(step int) (s set) {
	for n := 0; n < 60; n += step {
		s.add(n)
	}
	return s
}

func (s set) members() (members []int) {
	for n := range 64 {
		if s.has(n) {
			members = append(members, n)
		}
	}
	return members
}

// describe lists the members, and writes three or more in a row as a range.
func (s set) describe(name func(int) string) string {
	var parts []string
	for n := 0; n < 64; n++ {
		if !s.has(n) {
			continue
		}
		part := name(n)
		if s.has(n+1) && s.has(n+2) {
			for s.has(n + 1) {
				n++
			}
			part += "-" + name(n)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}
