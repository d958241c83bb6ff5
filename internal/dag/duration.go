package dag

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Duration is a time.Duration that a document writes as 90s, 1h30m, 3d or a number of seconds.
type Duration time.Duration

const (
	day = 24 * time.Hour
	// maxDuration leaves room to add a duration to another, or to a time, without overflow.
	maxDuration = 100 * 365 * day
)

var durationForm = regexp.MustCompile(`^(-?)(?:(\d+(?:\.\d+)?)d)?((?:\d+(?:\.\d+)?(?:h|m|s|ms|us))*)$`)

// Seconds converts a number of seconds that a task has given, and takes 100 years for any more.
func Seconds(seconds float64) time.Duration {
	return time.Duration(min(seconds, maxDuration.Seconds()) * float64(time.Second))
}

// ParseDuration reads 90s, 1h30m, 3d or a number of seconds, any of which may be negative.
func ParseDuration(text string) (Duration, error) {
	tooLong := func() error { return fmt.Errorf("%q is too long: a duration is at most 100 years", text) }
	if seconds, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(seconds) {
		if math.Abs(seconds) > maxDuration.Seconds() {
			return 0, tooLong()
		}
		return Duration(math.Round(seconds*1e6)) * Duration(time.Microsecond), nil
	}
	parts := durationForm.FindStringSubmatch(strings.ReplaceAll(text, " ", ""))
	if parts == nil || parts[2]+parts[3] == "" {
		return 0, fmt.Errorf("%q is not a duration: write 90s, 5m, 1h30m, 3d or a number of seconds", text)
	}
	// The pattern has checked the syntax, so only size can fail here.
	days, daysErr := strconv.ParseFloat("0"+parts[2], 64)
	rest, restErr := time.ParseDuration("0s" + parts[3])
	if daysErr != nil || restErr != nil || days*24+rest.Hours() > maxDuration.Hours() {
		return 0, tooLong()
	}
	total := (time.Duration(days*float64(day)) + rest).Round(time.Microsecond)
	if parts[1] == "-" {
		total = -total
	}
	return Duration(total), nil
}

// String writes the duration as a document does, largest unit first: 1d12h, 5m, 0.5s.
func (d Duration) String() string {
	rest := time.Duration(d)
	if rest < 0 {
		return "-" + (-d).String()
	}
	var text []byte
	for i, unit := range []time.Duration{day, time.Hour, time.Minute} {
		if rest >= unit {
			text = append(strconv.AppendInt(text, int64(rest/unit), 10), "dhm"[i])
			rest %= unit
		}
	}
	if rest > 0 || len(text) == 0 {
		text = append(strconv.AppendFloat(text, float64(rest)/1e9, 'f', -1, 64), 's')
	}
	return string(text)
}

// MarshalJSON writes the duration as a string.
func (d Duration) MarshalJSON() ([]byte, error) { return json.Marshal(d.String()) }

// UnmarshalJSON reads a string or a number of seconds.
func (d *Duration) UnmarshalJSON(raw []byte) (err error) {
	if string(raw) != "null" {
		*d, err = ParseDuration(strings.Trim(string(raw), `"`))
	}
	return err
}
