package operators_test

import (
	"testing"
	"time"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// The expected moments are those of pendulum.parse(text, tz="America/New_York", strict=False).
func TestTimesAreReadAsAirflowReadsThem(t *testing.T) {
	t.Setenv("AIRFLOW__CORE__DEFAULT_TIMEZONE", "America/New_York")
	b := newBench(t)
	var got time.Time
	b.OnTrigger = func(request protocol.TriggerRequest) (protocol.Run, error) {
		got = *request.LogicalDate
		return protocol.Run{}, nil
	}
	trigger := func(text string) protocol.Assignment {
		return b.Task(`operator: trigger_dag_run, trigger_dag_id: other, logical_date: ` + quote(text))
	}
	for text, want := range map[string]string{
		"{{ ds }}":                 "2024-03-10T00:00:00-05:00",
		"{{ ds_nodash }}":          "2024-03-10T00:00:00-05:00",
		"{{ ts_nodash }}":          "2024-03-10T00:00:00-05:00",
		"{{ ts_nodash_with_tz }}":  "2024-03-10T00:00:00Z",
		"{{ ds }} 00:00":           "2024-03-10T00:00:00-05:00",
		"{{ ds }}T00:00+09:00":     "2024-03-10T00:00:00+09:00",
		"{{ ds }} 06:30:00 -0930":  "2024-03-10T06:30:00-09:30",
		"{{ ds }} 06:30:00 UTC":    "2024-03-10T06:30:00Z",
		"{{ ds }}t06:30:00,5z":     "2024-03-10T06:30:00.5Z",
		"{{ ds }}T06+09":           "2024-03-10T06:00:00+09:00",
		"{{ ds }} 6:30 PM":         "2024-03-10T18:30:00-04:00",
		"{{ ds }}T02:30":           "2024-03-10T03:30:00-04:00",
		"{{ '2024-11-03T01:30' }}": "2024-11-03T01:30:00-05:00",
		"{{ '2024/3/5' }}":         "2024-03-05T00:00:00-05:00",
		"{{ '2024-03' }}":          "2024-03-01T00:00:00-05:00",
		"{{ ds_nodash }}063000":    "2024-03-10T06:30:00-04:00",

		"{{ logical_date.strftime('%Y-%m-%dT%H:%M:%S%z') }}": "2024-03-10T00:00:00Z",
	} {
		got = time.Time{}
		report := b.Run(trigger(text))
		if moment, _ := time.Parse(time.RFC3339, want); !got.Equal(moment) {
			t.Errorf("%s is %s, want %s %s", text, got, want, report.Error)
		}
	}
	for _, text := range []string{"2024-02-30", "2024-03-10T24:00", "2024-03-10 06:30 KST", "10/03/2024", "202403", "2024-03-10T06:30+09:60"} {
		b.Run(trigger("{{ '"+text+"' }}")).Fails(t, "is not a time")
	}

	tomorrow := time.Now().Add(24 * time.Hour)
	zone, _ := time.LoadLocation("America/New_York")
	report := b.Run(b.Task(`operator: date_time_sensor, target_time: "` + tomorrow.Format(time.DateOnly) + ` 12:00:00"`))
	report.Is(t, protocol.Waiting)
	if noon := time.Date(tomorrow.Year(), tomorrow.Month(), tomorrow.Day(), 12, 0, 0, 0, zone); !report.Wait.Until.Equal(noon) {
		t.Errorf("the sensor wakes at %s, want %s", report.Wait.Until, noon)
	}

	t.Setenv("AIRFLOW__CORE__DEFAULT_TIMEZONE", "Mars/Olympus")
	b.Run(trigger("{{ ds }}")).Fails(t, `default_timezone is "Mars/Olympus"`)
}
