package operators

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/internal/task/airflowconf"
)

// isoformat writes a time as Python does.
func isoformat(t time.Time) string { return api.At(t).String() }

var (
	dateLayouts  = []string{"2006-1-2", "2006/1/2", "20060102"}
	clockLayouts = []string{"15:04:05", "15:04", "150405", "1504", "15", "3:04:05 PM", "3:04 PM", "3 PM"}
	// timeParts splits a time into its date, its time of day and its offset, of which the last two may be missing.
	timeParts = regexp.MustCompile(`^(\d{8}|\d{4}[-/]\d\d?[-/]\d\d?)(?:(?:T| *)(\d[\d:.,]*(?: [AP]M)?) *(Z|UTC|GMT|[-+][\d:]+)?)?$`)
	yearMonth = regexp.MustCompile(`^\d{4}-\d\d$`)
	clockOnly = regexp.MustCompile(`^\d\d?:\d\d(:\d\d)?$`)
	utcOffset = regexp.MustCompile(`^([-+])([01]\d|2[0-3])(?::?([0-5]\d))?$`)
)

// parseTime reads an argument that holds a time, as Airflow's timezone.parse does. It takes the forms that begin with
// the year, and a time of day by itself. The rest, such as 01/02/2026, Airflow can only guess at.
func parseTime(name, text string) (time.Time, error) {
	wall, offset, ok := splitTime(strings.ToUpper(strings.TrimSpace(text)))
	shift, isOffset := parseOffset(offset)
	if !ok || !isOffset || wall.Year() < 1 {
		return time.Time{}, fmt.Errorf("%s is %.64q, which is not a time: write it like 2026-01-31T06:00:00+09:00", name, text)
	}
	if offset != "" {
		return wall.Add(-shift), nil
	}
	zone, err := defaultTimezone()
	if err != nil {
		return time.Time{}, err
	}
	return inZone(wall, zone), nil
}

// splitTime returns the date and the time of day as if they were in UTC, and the text of the offset.
func splitTime(text string) (wall time.Time, offset string, ok bool) {
	switch {
	case yearMonth.MatchString(text):
		text += "-01"
	case clockOnly.MatchString(text):
		text = time.Now().Format(time.DateOnly) + " " + text
	}
	parts := timeParts.FindStringSubmatch(text)
	if parts == nil {
		return wall, "", false
	}
	for _, date := range dateLayouts {
		for _, clock := range clockLayouts {
			wall, err := time.Parse(date+" "+clock, parts[1]+" "+cmp.Or(parts[2], "00"))
			if err == nil {
				return wall.Truncate(time.Microsecond), parts[3], true
			}
		}
	}
	return wall, "", false
}

func parseOffset(text string) (time.Duration, bool) {
	parts := utcOffset.FindStringSubmatch(text)
	if parts == nil {
		return 0, !strings.ContainsAny(text, "-+")
	}
	offset, err := time.ParseDuration(parts[1] + parts[2] + "h" + cmp.Or(parts[3], "0") + "m")
	return offset, err == nil
}

func defaultTimezone() (*time.Location, error) {
	name, err := airflowconf.Get("core", "default_timezone")
	switch {
	case err != nil:
		return nil, err
	case name == "system":
		return time.Local, nil
	case name == "" || strings.EqualFold(name, "utc"):
		return time.UTC, nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, fmt.Errorf("the Airflow setting [core] default_timezone is %q, which is not a zone such as Asia/Seoul", name)
	}
	return zone, nil
}

// inZone returns the moment at which a zone's clocks show wall. As in pendulum, a time that a clock change repeats is its
// second occurrence, and one that it skips moves forward. time.Date promises neither.
func inZone(wall time.Time, zone *time.Location) time.Time {
	offsetAt := func(moment time.Time) time.Duration {
		_, seconds := moment.In(zone).Zone()
		return time.Duration(seconds) * time.Second
	}
	before, after := offsetAt(wall.Add(-24*time.Hour)), offsetAt(wall.Add(24*time.Hour))
	if offsetAt(wall.Add(-after)) == after {
		return wall.Add(-after)
	}
	return wall.Add(-before)
}
