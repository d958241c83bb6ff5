package timetable

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

var presets = map[string]string{
	"@hourly":    "0 * * * *",
	"@daily":     "0 0 * * *",
	"@midnight":  "0 0 * * *",
	"@weekly":    "0 0 * * 0",
	"@monthly":   "0 0 1 * *",
	"@quarterly": "0 0 1 */3 *",
	"@yearly":    "0 0 1 1 *",
	"@annually":  "0 0 1 1 *",
}

// field is one column of a cron line.
type field struct {
	name     string
	min, max int
	names    []string // Of min, min+1 and so on.
	accepts  string
}

var (
	minuteField = &field{"minute", 0, 59, nil, "0-59"}
	hourField   = &field{"hour", 0, 23, nil, "0-23"}
	dayField    = &field{"day-of-month", 1, 31, nil, "1-31, or L for the last day"}
	monthField  = &field{"month", 1, 12, strings.Fields("JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC"), "1-12 or JAN-DEC"}
	secondField = &field{"second", 0, 59, nil, "0-59"}

	weekdayField = &field{
		"day-of-week", 0, 6, strings.Fields("SUN MON TUE WED THU FRI SAT"),
		"0-7 or SUN-SAT, FRI#3 for the third Friday, or L5 for the last",
	}
)

func (f *field) all() set { return 1<<(f.max+1) - 1<<f.min }

// Expand returns the cron line that a repeating preset stands for, and any other line as it is.
func Expand(line string) string { return cmp.Or(presets[strings.ToLower(line)], line) }

// parseCron reads a preset, or a line in the dialect of croniter, which Airflow uses.
func parseCron(line string) (*cron, error) {
	c, err := parseLine(strings.TrimSpace(line))
	if err != nil {
		return nil, fmt.Errorf("cron %q: %w", line, err)
	}
	return c, nil
}

func parseLine(line string) (*cron, error) {
	if strings.HasPrefix(line, "@") {
		line = presets[strings.ToLower(line)]
		if line == "" {
			return nil, errors.New(
				"not a repeating preset: use @hourly, @daily, @weekly, @monthly, @quarterly, @yearly or five cron fields")
		}
	}
	columns := strings.Fields(strings.ToUpper(line))
	for i := 1; i < len(columns); i++ {
		if strings.HasSuffix(columns[i-1], ",") || strings.HasPrefix(columns[i], ",") {
			return nil, fmt.Errorf("the space in %q splits a list into two fields: write %q",
				columns[i-1]+" "+columns[i], columns[i-1]+columns[i])
		}
	}
	if len(columns) == 5 {
		columns = append(columns, "0")
	}
	if len(columns) != 6 {
		return nil, fmt.Errorf("needs five fields (minute hour day-of-month month day-of-week, then seconds if you want them), not %d",
			len(columns))
	}

	c := &cron{}
	sets := []*set{&c.minutes, &c.hours, &c.days, &c.months, &c.weekdays, &c.seconds}
	for i, f := range []*field{minuteField, hourField, dayField, monthField, weekdayField, secondField} {
		if columns[i] == "?" && (f == dayField || f == weekdayField) {
			columns[i] = "*"
		}
		for item := range strings.SplitSeq(columns[i], ",") {
			if err := c.addItem(f, item, sets[i]); err != nil {
				return nil, fmt.Errorf("%s field %q: %w", f.name, columns[i], err)
			}
		}
	}
	days, weekdays := columns[2], columns[4]
	c.eitherDay = restricts(days, weekdays, c.days == dayField.all()) &&
		restricts(weekdays, days, c.weekdays == weekdayField.all())
	if !c.everFires() {
		return nil, fmt.Errorf("never fires: no month in the month field %q has the day-of-month %q", columns[3], days)
	}
	return c, nil
}

// restricts reports whether croniter takes a day column for a restriction. One that lists every day still is,
// unless the other day column has a star in it.
func restricts(column, other string, listsAll bool) bool {
	return column != "*" && (!listsAll || !strings.Contains(other, "*"))
}

// addItem adds one item of a comma-separated list.
func (c *cron) addItem(f *field, item string, into *set) error {
	if f == dayField && item == "L" {
		into.add(lastDay)
		return nil
	}
	if f == weekdayField {
		if weekdays, ok := strings.CutPrefix(item, "L"); ok {
			return f.addRange(weekdays, &c.nth[lastWeek])
		}
		if weekdays, week, ok := strings.Cut(item, "#"); ok {
			n, ok := number(week)
			if !ok || n < 1 || n > 5 {
				return fmt.Errorf("the week after # must be 1-5, not %q", week)
			}
			return f.addRange(weekdays, &c.nth[n])
		}
	}
	return f.addRange(item, into)
}

// addRange adds *, a or a-b, each with an optional /step. A range may wrap round, as in 22-1 or SAT-SUN.
func (f *field) addRange(item string, into *set) error {
	span, stepText, stepped := strings.Cut(item, "/")
	step := 1
	if stepped {
		var ok bool
		step, ok = number(stepText)
		if !ok || step == 0 {
			return fmt.Errorf("the step after / must be a whole number above 0, not %q", stepText)
		}
	}
	low, high, err := f.bounds(span, stepped)
	if err != nil {
		return err
	}
	size := f.max - f.min + 1
	if high < low {
		high += size
	}
	for n := low; n <= high; n += step {
		into.add(f.min + (n-f.min)%size)
	}
	return nil
}

func (f *field) bounds(span string, stepped bool) (low, high int, err error) {
	if span == "*" {
		return f.min, f.max, nil
	}
	from, to, isRange := strings.Cut(span, "-")
	low, err = f.value(from)
	switch {
	case err != nil:
	case isRange && f == dayField && to == "L", !isRange && stepped:
		high = f.max
	case isRange:
		high, err = f.value(to)
	default:
		high = low
	}
	return low, high, err
}

func (f *field) value(text string) (int, error) {
	if i := slices.Index(f.names, text); i >= 0 {
		return f.min + i, nil
	}
	n, ok := number(text)
	switch {
	case ok && n >= f.min && n <= f.max, f == weekdayField && n == 7: // 7 wraps round to Sunday.
		return n, nil
	case text == "":
		return 0, fmt.Errorf("a value is missing: use %s", f.accepts)
	default:
		return 0, fmt.Errorf("%q is not allowed: use %s", text, f.accepts)
	}
}

func number(text string) (int, bool) {
	n, err := strconv.ParseUint(text, 10, 16)
	return int(n), err == nil
}
