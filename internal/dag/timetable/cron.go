package timetable

import "time"

// set holds small numbers, one a bit.
type set uint64

func (s set) has(n int) bool { return s&(1<<n) != 0 }
func (s *set) add(n int)     { *s |= 1 << n }

const (
	lastDay  = 0 // Stands for "L" among the days of the month.
	lastWeek = 0 // Indexes the "L5" forms in cron.nth.
)

// cron matches wall times. It knows nothing of zones.
type cron struct {
	seconds, minutes, hours, days, months, weekdays set

	nth       [6]set // nth[n] holds the weekdays that match the nth time that they come in a month.
	eitherDay bool   // Both day fields are restricted, and then either one is enough.
}

// seek returns the first matching wall time strictly beyond wall. It ends because parseCron refuses a line that never fires.
func (c *cron) seek(wall time.Time, dir direction) time.Time {
	if dir == backward {
		wall = wall.Add(time.Second - time.Nanosecond) // Rounds a fraction of a second up.
	}
	for unit := time.Second; unit != 0; unit = c.mismatch(wall) {
		if dir == forward {
			wall = wall.Truncate(unit).Add(unit)
		} else {
			wall = wall.Truncate(unit).Add(-time.Second)
		}
	}
	return wall
}

// mismatch returns the largest unit of wall that the line rules out, or 0 if wall matches.
func (c *cron) mismatch(wall time.Time) time.Duration {
	hour, minute, second := wall.Clock()
	switch {
	case !c.firesOn(wall):
		return day
	case !c.hours.has(hour):
		return time.Hour
	case !c.minutes.has(minute):
		return time.Minute
	case !c.seconds.has(second):
		return time.Second
	default:
		return 0
	}
}

func (c *cron) firesOn(date time.Time) bool {
	_, month, d := date.Date()
	if !c.months.has(int(month)) {
		return false
	}
	weekday := int(date.Weekday())
	byDay := c.days.has(d) || c.days.has(lastDay) && date.Add(day).Month() != month
	byWeekday := c.weekdays.has(weekday) || c.nth[(d+6)/7].has(weekday) ||
		c.nth[lastWeek].has(weekday) && date.Add(7*day).Month() != month
	if c.eitherDay {
		return byDay || byWeekday
	}
	return byDay && byWeekday
}

// everFires tries 28 years, in which every date falls on every weekday.
func (c *cron) everFires() bool {
	for date := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC); date.Year() < 2028; date = date.Add(day) {
		if c.firesOn(date) {
			return true
		}
	}
	return false
}
