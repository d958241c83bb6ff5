//go:build airflow3

package hosted_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
	"github.com/baram-dev/baram/testkit/testdb"
)

func TestAirflow3Tasks(t *testing.T) {
	t.Parallel()
	database := filepath.Join(t.TempDir(), "airflow.db")
	t.Cleanup(func() {
		if _, err := os.Stat(database); err == nil {
			t.Error("Airflow has opened the database that its setting names")
		}
	})
	s := start(t, harness.Options{Env: []string{"AIRFLOW__DATABASE__SQL_ALCHEMY_CONN=sqlite:///" + database}}, "tasks")
	s.part("values", values)
	s.part("mapping", mapping)
	s.part("skipping", skipping)
	s.part("waiting", waiting)
	s.part("triggering", triggering)
	s.part("assets", assets)
	s.part("endings", endings)
	s.part("marks", marks)
	s.part("due dates", dueDates)
	s.part("names and rules", namesAndRules)
	s.part("a listener for the scheduler", schedulersListener)
	if s.minor >= 2 {
		s.part("another process", anotherProcess)
	}
	if s.minor >= 3 {
		s.part("retry policy", retryPolicy)
	}
}

func TestAirflow3OnEachDatabase(t *testing.T) {
	t.Parallel()
	testdb.EachDatabase(t, func(t *testing.T, database testdb.Database) {
		s := start(t, harness.Options{Database: database}, "tasks", "history.py")
		history(s)
		startsWithTheServer(s)
	})
}

// An interpreter loads the machine's local settings as it starts, so these tell of it. No task is run.
func startsWithTheServer(s site) {
	settings := "import os\nwith open(os.environ['NOTES'] + '/started', 'w') as file: file.write('yes')"
	if err := os.WriteFile(filepath.Join(s.notes, "airflow_local_settings.py"), []byte(settings), 0o600); err != nil {
		s.t.Fatal(err)
	}
	s.Must(http.MethodPatch, "/dags/history", harness.Object{"is_paused": false})
	s.Stop()
	s.Options.Env = append(s.Options.Env, "PYTHONPATH="+s.notes)
	s.Start()
	harness.Eventually(s.t, "Airflow to start", func() bool { return s.noted("started") == "yes" })
}

func values(s site) {
	s.Must(http.MethodPost, "/variables", harness.Object{"key": "api_token", "value": "token-of-a-variable"})
	s.Must(http.MethodPost, "/connections", harness.Object{
		"connection_id": "db", "conn_type": "postgres", "host": "db.test", "password": "password-of-db",
		"extra": `{"api_key": "key-in-the-extra", "region": "north"}`,
	})
	run := s.Trigger("values", harness.Object{"dag_run_id": "a+b", "conf": harness.Object{"folder": s.t.TempDir()}})
	run.Expect("success")
	s.returns(run, map[string]string{
		"read":            `"[1.0, 9223372036854775808, 'é\\x00', {'b': 1, 'a': None}, (1, 2), datetime.timedelta(days=1), Order(number=7)]"`,
		"without_task_id": `"None"`,
		"named_conf":      `"mine"`,
		"variables":       `[{"n": 1}, "gone"]`,
		"secrets":         `["db.test", null, null]`,
		"read_storage":    `"stored"`,
		"database":        `"Direct database access via the ORM is not allowed in Airflow 3.0"`,
		"site":            `["policy", "A"]`,
		"rendered":        `"RENDERED"`,
	})
	log := run.Log("secrets", 1)
	s.holds(log, "printed ***\n[", "{values.py:", "WARNING - logged *** and ***\nextra *** north\n")
	s.lacks(log, "password-of-db", "token-of-a-variable", "made-up-by-the-task", "key-in-the-extra", `"level"`, "::group::", "\x1e")
	s.holds(fmt.Sprint(run.Task("rendered")["rendered_fields"]), "echo RENDERED *** |")

	page, err := http.Get(fmt.Sprint(run.Result("link")))
	if err != nil {
		s.t.Fatal(err)
	}
	defer page.Body.Close()
	s.holds(page.Request.URL.String(), s.URL+"/dags/values/grid?dag_run_id=a%2Bb&task_id=link&try_number=1")
}

// A process that the task has started asks over the same socket, and for a log of its own.
func anotherProcess(s site) {
	run := s.Trigger("external", nil)
	run.Expect("success")
	s.returns(run, map[string]string{"child": `"green"`})
	s.holds(run.Log("child", 1), "WARNING - from the child size=3")
}

func mapping(s site) {
	run := s.Trigger("mapping", nil)
	run.Expect("success")
	s.returns(run, map[string]string{"total": `[4, [6, 8, 10, 12], 12, [8, 10], [12, 8]]`, "gather": `[1, 2]`})
	s.states(run, map[string]string{"each.even": "skipped success", "each.odd": "success skipped"})
	s.holds(s.Get(run.Path+"/taskInstances/double/3").String("rendered_map_index"), "n6")
}

func skipping(s site) {
	run := s.Trigger("skipping", nil)
	run.Expect("success")
	s.states(run, map[string]string{"taken": "success", "left": "skipped", "next": "skipped", "despite_its_rule": "skipped"})
}

func waiting(s site) {
	run := s.Trigger("waiting", nil)
	run.Expect("failed")
	s.returns(run, map[string]string{
		"fires": `"[['fire', 1], '2024-03-10', 'new', 'kept']"`,
		"until": `"['datetime', '2024-03-10', 'new', 'kept']"`,
		"pokes": `[2, null, false]`,
	})
	s.states(run, map[string]string{"raises": "failed", "skips": "skipped", "too_slow": "failed"})
	s.holds(run.Log("raises", 1), "ValueError: the service is down", "The task failed: TaskDeferralError")
	s.holds(run.Log("too_slow", 1), "The task failed: TaskDeferralTimeout")
	s.holds(s.Get(run.Path+"/taskInstances/skips/xcomEntries/why").String("value"), "nothing new")

	s.Trigger("sleeping", nil).Await("for_a_day", "deferred")
}

func triggering(s site) {
	s.Must(http.MethodPatch, "/dags/child", harness.Object{"is_paused": false})
	run := s.Trigger("parent", nil)
	run.Expect("failed")
	s.states(run, map[string]string{"dated": "success", "again": "skipped", "deferred": "success", "sensor": "success", "missing": "failed"})
	s.holds(run.Log("missing", 1), "no_such_dag")
	s.returns(s.Run("child", "dated"), map[string]string{"work": `[{"n": 1.0}, false]`})
	s.returns(s.Run("child", "undated"), map[string]string{"work": `[{}, true]`})
}

func assets(s site) {
	s.Trigger("producer", nil).Expect("success")
	var runs []harness.Object
	harness.Eventually(s.t, "the consumer's run", func() bool {
		runs = s.Get("/dags/consumer/dagRuns").List("dag_runs")
		return len(runs) > 0
	})
	run := s.Run("consumer", runs[0].String("dag_run_id"))
	run.Expect("success")
	s.returns(run, map[string]string{
		"consume": `[["orders", {"rows": 3}, "produce"], [{"rows": 3}, "consumer"], [["s3://lake/day", {"day": 1}]], 1]`,
	})
}

func history(s site) {
	const states = `"states": {"each_0": "success", "each_1": "success", "later": null, "group.day": "success"}`
	// newer gives what Airflow 3.3 can also ask.
	newer := func(previousInstance string) string {
		if s.minor < 3 {
			return "null"
		}
		return `[` + previousInstance + `, ["a", "b"], ["each", "each", "group.day"], ["colour"]]`
	}
	first := s.Trigger("history", harness.Object{"dag_run_id": "first", "logical_date": "2024-03-10T00:00:00Z"})
	first.Expect("success")
	s.returns(first, map[string]string{"ask": `{"count": [5, 1, 1, 1, 2], ` + states + `, "runs": [1, 0, "running"], "previous": null,
		"days": "2024-03-10", "newer": ` + newer("null") + `}`})
	second := s.Trigger("history", harness.Object{"logical_date": "2024-03-11T00:00:00Z"})
	second.Expect("success")
	s.returns(second, map[string]string{"ask": `{"count": [5, 1, 1, 2, 2], ` + states + `, "runs": [2, 1, "running"],
		"previous": ["first", "success", "2024-03-10"], "days": ["2024-03-10", "2024-03-11"], "newer": ` + newer(`["first", 1]`) + `}`})
}
