package templates_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/baram-dev/baram/internal/templates"
	"github.com/baram-dev/baram/internal/templates/escape"
	"github.com/baram-dev/baram/testkit/testdb"
)

var (
	clockSeed  = flag.Uint64("clock-seed", 1, "of the templates that are compared with pendulum")
	clockCases = flag.Int("clock-cases", 1000, "how many templates to compare with pendulum")
)

type clockCase struct {
	Zone, Template string
	At             int64
}

func (c clockCase) render() (string, error) {
	return templates.Render(c.Template, escape.Text, &templates.Context{Timezone: c.Zone, LogicalDate: time.Unix(c.At, 0), MapIndex: -1})
}

// The expected values are pendulum 3's. New York skips 02:00 to 03:00 on 10 March 2024, and repeats 01:00 to 02:00 on 3 November.
func TestWallTimesAtAChangeOfClocks(t *testing.T) {
	noon := time.Date(2024, time.March, 10, 16, 0, 0, 0, time.UTC).Unix()
	for expression, want := range map[string]string{
		"d.set(hour=2, minute=30)":                                    "2024-03-10 01:30:00-05:00",
		"d.replace(hour=2, minute=30)":                                "2024-03-10 01:30:00-05:00",
		"d.replace(hour=2, minute=30, fold=1)":                        "2024-03-10 03:30:00-04:00",
		"d.subtract(days=1).on(2024, 3, 10).at(2, 30)":                "2024-03-10 03:30:00-04:00",
		"d.on(2024, 11, 3).at(1, 30)":                                 "2024-11-03 01:30:00-04:00",
		"d.on(2024, 11, 2).add(days=1).at(1, 30)":                     "2024-11-03 01:30:00-05:00",
		"d.set(tz=None)":                                              "2024-03-10 12:00:00-04:00",
		"macros.datetime(2024, 3, 10, 2, 30, tzinfo=dag.timezone)":    "2024-03-10 02:30:00-05:00",
		"dag.timezone.convert(macros.datetime(2024, 3, 10, 2, 30))":   "2024-03-10 01:30:00-05:00",
		"d.in_timezone('America/Havana').start_of('day').isoformat()": "2024-03-09T23:00:00-05:00",
	} {
		template := "{% set d = logical_date.in_timezone(dag.timezone) %}{{ " + expression + " }}"
		got, err := clockCase{Zone: "America/New_York", Template: template, At: noon}.render()
		if err != nil || got != want {
			t.Errorf("%s gave %q, %v, want %s", expression, got, err, want)
		}
	}
}

// newClockCase starts near a change of clocks, and takes up to four steps that tend to land in it.
func newClockCase(random *rand.Rand) clockCase {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	// Among these are changes at midnight, by half an hour, and on the first of a month.
	zone := pick("America/New_York", "Europe/London", "America/Sao_Paulo", "America/Havana", "Australia/Lord_Howe", "America/Asuncion")
	loc, _ := time.LoadLocation(zone)
	_, change := time.Date(2012+random.IntN(6), time.Month(1+random.IntN(12)), 1, 0, 0, 0, 0, loc).ZoneBounds()
	near := change.Add(time.Duration(random.IntN(9)-4) * 30 * time.Minute)
	start := near.AddDate(0, 0, []int{0, 0, 0, 1, -1, 3, -7, 30}[random.IntN(8)])
	fill := func(step string) string {
		wall := near.UTC().In(time.FixedZone("", offsetOf([]time.Time{change.Add(-time.Hour), change}[random.IntN(2)])))
		return strings.NewReplacer(
			"None", "None", "DATE", wall.Format("2006, 1, 2"), "HOUR", fmt.Sprint(wall.Hour()), "MINUTE", fmt.Sprint(wall.Minute()),
			"N", pick("-7", "-1", "0", "1", "1", "2"), "DAY", pick("None", "0", "5", "6"), "BIT", pick("0", "1"),
			"UNIT", pick("'hour'", "'day'", "'day'", "'week'", "'month'"), "SPAN", pick("'month'", "'month'", "'quarter'", "'year'"),
		).Replace(step)
	}
	steps := []string{
		"d.replace(hour=HOUR, minute=MINUTE)", "d.replace(DATE)", "d.replace(fold=BIT)", "d.replace(tzinfo=None).replace(tzinfo=z)",
		"d + macros.timedelta(hours=N)", "d - macros.timedelta(days=N)", "z.convert(d.replace(tzinfo=None, hour=HOUR))",
		"d + macros.dateutil.relativedelta.relativedelta(days=N, hour=HOUR)", "d.astimezone(logical_date.tzinfo).astimezone(z)",
	}
	first := pick("macros.datetime(DATE, HOUR, MINUTE, tzinfo=z)", "macros.datetime.fromtimestamp(logical_date.timestamp(), z)")
	if random.IntN(4) > 0 {
		first = pick("logical_date.in_timezone(z)", "logical_date.astimezone(z)", "logical_date.add(days=N).set(tz=z)")
		steps = append(steps,
			"d.set(hour=HOUR, minute=MINUTE)", "d.on(DATE)", "d.at(HOUR, MINUTE)", "d.add(days=N)", "d.subtract(hours=N)",
			"d.add(months=N, hours=N)", "d.start_of(UNIT)", "d.end_of(UNIT)", "d.first_of(SPAN, DAY)", "d.last_of(SPAN, DAY)",
			"d.next(DAY, BIT)", "d.previous(DAY, BIT)", "d.naive().at(HOUR).in_timezone(z)", "d.in_timezone(z)",
			"d.naive().add(hours=N).set(tz=z)", "d + (d - first)", "d + -(d - first)", "d + (d - first) * 2",
			"d - (d - first)", "d + (first.add(months=N, days=N) - logical_date)",
		)
	}
	template := "{% set z = dag.timezone %}{% set d = " + fill(first) + " %}{% set first = d %}"
	for range 1 + random.IntN(4) {
		template += "{% set d = " + fill(pick(steps...)) + " %}"
	}
	template += "{{ d }} {{ d.tzname() }} {{ d.timestamp() }} {{ d < first }} {{ d == first }} {{ (d - first).total_seconds() }}"
	return clockCase{Zone: zone, Template: template + " {{ (d - logical_date).total_seconds() }} {{ d.fold }}", At: start.Unix()}
}

func offsetOf(t time.Time) int {
	_, offset := t.Zone()
	return offset
}

func TestChangesOfClocksAgreeWithPendulum(t *testing.T) {
	python := testdb.Need(t, cmp.Or(os.Getenv("BARAM_TEST_PYTHON"), "../../.tools/sdk/bin/python")) // make test installs it.
	random := rand.New(rand.NewPCG(*clockSeed, 0))
	cases := make([]clockCase, *clockCases)
	for i := range cases {
		cases[i] = newClockCase(random)
	}
	input, _ := json.Marshal(cases)
	command := exec.CommandContext(t.Context(), python, "testdata/clocks.py")
	command.Stdin, command.Stderr = bytes.NewReader(input), t.Output()
	output, err := command.Output()
	var expected []*string
	if err != nil || json.Unmarshal(output, &expected) != nil {
		t.Fatalf("pendulum gave %.200q, %v", output, err)
	}
	alike, differences := 0, 0
	for i, c := range cases {
		got, err := c.render()
		switch want := expected[i]; {
		case want == nil && err != nil:
		case err != nil && strings.Contains(err.Error(), "this interval lies between two zones"):
		case want != nil && err == nil && got == *want:
			alike++
		default:
			differences++
			if differences <= 10 {
				text, _ := json.Marshal(want)
				t.Errorf("%+v\n      gave %q, %v\n  pendulum %s", c, got, err, text)
			}
		}
	}
	t.Logf("seed %d: of %d templates, %d render alike and %d differ; the rest are refused", *clockSeed, len(cases), alike, differences)
	if alike < len(cases)*9/10 {
		t.Error("too few templates render alike")
	}
}
