package airflow3_test

import (
	"strings"
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

// A run of gatedDAG fails unless its conf says how long to sleep.
const gatedDAG = `
dag_id: gated
schedule: "@daily"
start_date: 2900-01-01
tasks: [{task_id: work, operator: bash, bash_command: "sleep {{ dag_run.conf.seconds }}"}]
`

func TestAPIBackfills(t *testing.T) {
	t.Parallel()
	harness.Each(t, harness.Options{}, func(t *testing.T, server *harness.Server) {
		c := logIn(t, server)
		server.Upload(gatedDAG)
		t.Run("reprocessing", func(t *testing.T) { testReprocessing(c.in(t)) })
		t.Run("cancelling", func(t *testing.T) { testCancellingBackfills(c.in(t)) })
		t.Run("ranges", func(t *testing.T) { testBackfillRanges(c.in(t)) })
	})
}

// backfill runs gatedDAG for one day, and waits for the end.
func (c client) backfill(options string) {
	c.t.Helper()
	request := `{"dag_id": "gated", "from_date": "2025-01-01", "to_date": "2025-01-01", ` + options + `}`
	id := c.call("POST /backfills", request).want(200).at("id")
	harness.Eventually(c.t, "the backfill's end", func() bool { return c.get("/backfills/"+id).at("completed_at") != "null" })
}

func testReprocessing(c client) {
	const runs = "/dags/gated/dagRuns"
	c.backfill(`"dag_run_conf": {"seconds": 0}`)
	c.server.Upload(strings.Replace(gatedDAG, "sleep", "exec sleep", 1))
	c.backfill(`"reprocess_behavior": "completed", "run_on_latest_version": false, "dag_run_conf": null`)
	c.get(runs).has(`{"dag_runs.*.state": ["success"], "dag_runs.0.dag_versions.*.version_number": [1]}`)
	c.backfill(`"reprocess_behavior": "completed", "dag_run_conf": {}`)
	c.get(runs).has(`{"dag_runs.*.state": ["failed"], "dag_runs.*.conf": [{}], "dag_runs.0.dag_versions.*.version_number": [2]}`)
	c.get(runs + "/~/taskInstances").has(`{"task_instances.*.try_number": [3]}`)
	c.get("/backfills?dag_id=gated&order_by=-id").has(`{"backfills.*.dag_run_conf": [{}, null, {"seconds": 0}],
		"backfills.*.reprocess_behavior": ["completed", "completed", "none"]}`)
}

func testCancellingBackfills(c client) {
	const request = `{"dag_id": "gated", "from_date": "2025-02-01", "to_date": "2025-02-03", "max_active_runs": 1, "run_backwards": true,
		"dag_run_conf": {"seconds": 600}}`
	const runs = "/dags/gated/dagRuns?logical_date_gte=2025-02-01T00:00:00Z"
	backfill := "/backfills/" + c.call("POST /backfills", request).want(200).at("id")
	c.until(runs, `{"dag_runs.*.state": ["running"], "dag_runs.*.logical_date": ["2025-02-03T00:00:00Z"]}`)

	other := c.withToken("Admin", "other")
	other.get(backfill).want(403)
	other.get("/backfills?dag_id=gated").want(403)
	other.call("PUT "+backfill+"/cancel", "").want(403)
	other.call("POST /backfills/dry_run", request).want(403)

	c.call("PUT "+backfill+"/cancel", "").has(`{"is_paused": true}`)
	runID := c.get(runs).has(`{"dag_runs.*.state": ["running"]}`).at("dag_runs.0.dag_run_id")
	c.call("PATCH /dags/gated/dagRuns/"+strings.Trim(runID, `"`), `{"state": "success"}`).want(200)
	reply{c.server.Get(backfill), c.t, "/api/v1"}.has(`{"progress.success": 1, "progress.running": 0, "progress.pending": 2}`)
	c.audited("api.cancel_backfill").has(`{"event_logs.*.dag_id": ["gated"]}`)
}

func testBackfillRanges(c client) {
	c.call("POST /backfills/dry_run", `{"dag_id": "gated", "from_date": "2020-01-01", "to_date": "2022-12-31"}`).
		has(`{"total_entries": 1096}`)
	c.call("POST /backfills", `{"dag_id": "gated", "from_date": "0001-01-01", "to_date": "9999-12-31"}`).want(422)
	c.call("POST /backfills", `{"dag_id": "gated", "from_date": "2020-01-01", "to_date": "2020-01-01", "max_active_runs": 0}`).want(422)
	c.get("/backfills/9223372036854775807").want(404)
}
