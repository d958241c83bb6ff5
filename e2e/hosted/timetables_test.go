//go:build airflow3

package hosted_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

func TestAirflow3TimetableClasses(t *testing.T) {
	t.Parallel()
	s := start(t, harness.Options{}, "timetables")
	s.part("schedule, trigger and backfill", classGivesTheDates)
	s.part("a class that hangs and fails", classFails)
	s.part("uploads", classesAreTriedAtUpload)
}

// awaitRuns returns the id, logical date, end of interval and due time of each run, once that many have succeeded.
func (s site) awaitRuns(dagID string, count int) string {
	var runs []harness.Object
	harness.Eventually(s.t, "the runs of "+dagID, func() bool {
		runs = s.Get("/dags/" + dagID + "/dagRuns?state=success&order_by=logical_date").List("dag_runs")
		return len(runs) >= count
	})
	var lines []string
	for _, run := range runs {
		lines = append(lines, fmt.Sprintf("%s %.10s %.10s %.13s",
			run.String("dag_run_id"), run.String("logical_date"), run.String("data_interval_end"), run.String("run_after")))
	}
	return strings.Join(lines, "\n")
}

const scheduledShifts = "scheduled_shift_0103 2024-01-01 2024-01-03 2024-01-03T08\nscheduled_shift_0105 2024-01-03 2024-01-05 2024-01-05T08"

func classGivesTheDates(s site) {
	s.Must(http.MethodPatch, "/dags/rota", harness.Object{"is_paused": false})
	s.holds(s.awaitRuns("rota", 2), scheduledShifts)

	run := s.Trigger("rota", harness.Object{"logical_date": "2024-01-02T00:00:00Z", "run_after": "2024-02-01T00:00:00Z"})
	s.holds(s.Get(run.Path).Body, `"manual_shift_0201"`, `"data_interval_start":"2023-12-31T00:00:00+00:00"`)
	run = s.Trigger("rota", harness.Object{"no_logical_date": true, "run_after": "2024-02-02T00:00:00Z"})
	s.holds(s.Get(run.Path).Body, `"manual_shift_0202"`, `"data_interval_start":null`)

	s.Must(http.MethodPost, "/backfills", harness.Object{"dag_id": "rota", "from_date": "2023-06-01T00:00:00Z", "to_date": "2023-06-02T00:00:00Z"})
	s.holds(s.awaitRuns("rota", 5), "backfill__2023-06-03T08:00:00+00:00 2023-06-01 2023-06-03 2023-06-03T08")
}

func classFails(s site) {
	s.Must(http.MethodPost, "/variables", harness.Object{"key": "switch", "value": "stuck"})
	s.Must(http.MethodPatch, "/dags/fragile", harness.Object{"is_paused": false})
	harness.Eventually(s.t, "the class to hang", func() bool { return s.noted("hanging") != "" })
	s.Upload("{dag_id: plain, tasks: [{task_id: a, operator: empty}]}")
	s.Trigger("plain", nil).Expect("success")

	s.Must(http.MethodPatch, "/variables/switch", harness.Object{"key": "switch", "value": "broken"})
	warnings := func() string { return s.Get("/dagWarnings?dag_id=fragile").Body }
	harness.Eventually(s.t, "a warning", func() bool { return strings.Contains(warnings(), "the calendar is away") })
	s.holds(warnings(), "plugins/shifts.py:", "shifts.Shifts")

	s.Must(http.MethodPatch, "/variables/switch", harness.Object{"key": "switch", "value": "on"})
	s.Must(http.MethodPatch, "/dags/fragile", harness.Object{"is_paused": true})
	s.Must(http.MethodPatch, "/dags/fragile", harness.Object{"is_paused": false})
	s.holds(s.awaitRuns("fragile", 2), scheduledShifts)
	harness.Eventually(s.t, "the warning's end", func() bool { return !strings.Contains(warnings(), "the calendar is away") })
}

func classesAreTriedAtUpload(s site) {
	plugin, err := os.ReadFile("testdata/timetables/plugins/shifts.py")
	if err != nil {
		s.t.Fatal(err)
	}
	document := func(class string) map[string]string {
		return map[string]string{"plugins/shifts.py": string(plugin), ".airflowignore": "plugins", "d.yaml": `
dag_id: from_yaml
airflow: 3
schedule: {timetable: {class: ` + class + `, data: {days: 1}}}
start_date: 2024-01-01
end_date: 2024-01-07
catchup: true
tasks: [{task_id: a, operator: empty}]`}
	}
	s.holds(s.TryUpload("dry_run=true", document("shifts.Shifts")).Body, `"catchup_runs":7`, `"run_after":"2024-01-02T08:00:00+00:00"`)
	s.holds(s.TryUpload("", document("shifts.Missing")).Body, "shifts.Missing", "is not registered")

	s.holds(s.TryUpload("", map[string]string{"partitions.py": `
from airflow.sdk import DAG, CronPartitionTimetable
dag = DAG("partitions", schedule=CronPartitionTimetable("0 0 * * *", timezone="UTC"))
`}).Body, "CronPartitionTimetable", "partitions, is not supported")
}
