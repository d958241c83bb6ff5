package airflow3_test

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/baram-dev/baram/e2e/harness"
)

type operation struct {
	*openapi3.Operation
	method, path string
}

func operationsOf(spec *openapi3.T) (all []operation) {
	for path, item := range spec.Paths.Map() {
		for method, described := range item.Operations() {
			all = append(all, operation{described, method, path})
		}
	}
	return all
}

var placeholder = regexp.MustCompile(`\{\w+\}`)

// probe sends an unknown parameter. That is refused right after the guard, so a 422 shows admission and changes nothing.
func (o operation) probe(c client, dagID string) reply {
	c.t.Helper()
	path := placeholder.ReplaceAllString(strings.Replace(o.path, "{dag_id}", dagID, 1), "1")
	return c.sendAtRoot(o.method, path+"?unknown=1", nil)
}

// withToken returns a client with a token of /api/v1, confined to the globs if there are any.
func (c client) withToken(role string, globs ...string) client {
	c.token = c.server.Must(http.MethodPost, "/tokens", harness.Object{"name": "ci", "role": role, "dags": append([]string{}, globs...)}).String("token")
	return c
}

// policy restates docs/security.md by path. The first line that matches holds.
var policy = [][2]string{
	{`/auth/(token|token/cli|login)$|/version$|/health$`, "nobody Worker Viewer User Op Admin"},
	{`/auth/logout$`, "Worker Viewer User Op Admin"},
	{`/config|/eventLogs`, "Admin"},
	{`/variables|/connections|/plugins|/providers|/parseDagFile`, "Op Admin"},
	{`^GET |/list$|favorite$`, "Viewer User Op Admin"},
	{`^DELETE .*/{dag_id}$|xcomEntries|/pools|queuedEvents|state-store`, "Op Admin"},
	{`/dags|/assets/|/backfills`, "User Op Admin"},
}

func TestAccess(t *testing.T) {
	t.Parallel()
	admin := logIn(t, harness.Start(t, harness.Options{}))
	admin.server.Upload(salesDAG, reportDAG)
	for _, test := range []struct {
		name string
		run  func(client)
	}{
		{"roles", testRoles}, {"confined token", testConfinedToken}, {"login", testLogin}, {"audit log", testAuditLog}, {"errors", testErrors},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(admin.in(t)) })
	}
}

func testRoles(c client) {
	spec, err := contract()
	if err != nil {
		c.t.Fatal(err)
	}
	callers := map[string]client{"nobody": {t: c.t, server: c.server, token: "made.up.token"}}
	for _, role := range []string{"Worker", "Viewer", "User", "Op", "Admin"} {
		callers[role] = c.withToken(role)
	}
	confined := c.withToken("Admin", "sales*")
	for _, o := range operationsOf(spec) {
		line := slices.IndexFunc(policy, func(line [2]string) bool { return regexp.MustCompile(line[0]).MatchString(o.method + " " + o.path) })
		if line < 0 {
			c.t.Fatalf("the policy says nothing of %s", o.OperationID)
		}
		for role, caller := range callers {
			switch r := o.probe(caller, "sales"); {
			case slices.Contains(strings.Fields(policy[line][1]), role):
				r.want(422)
			case role == "nobody":
				r.want(401)
			default:
				r.want(403)
			}
		}
		if strings.Contains(o.path, "{dag_id}") {
			o.probe(confined, "sales").want(422)
			o.probe(confined, "report").want(403, "not for DAG")
		}
		// Where ~ stands for the DAGs that the body names, the handler checks those.
		namesDAGsInBody := regexp.MustCompile(`/list$|/clearDagRuns$|^PATCH .*/(dagRuns|taskInstances)$`).MatchString(o.method + " " + o.path)
		if strings.Contains(o.path, "{dag_id}") && o.method != http.MethodGet && !namesDAGsInBody {
			o.probe(confined, "~").want(403, "not for DAG")
		}
	}
}

func testConfinedToken(c client) {
	c.call("POST /dags/sales/dagRuns", `{"dag_run_id": "r", "logical_date": null}`).want(200)
	c.until("/dags/report/dagRuns?state=success", `{"total_entries": 1}`)
	c.until("/dags/sales/dagRuns/r", `{"state": "failed"}`)
	orders := c.get("/assets?name_pattern=orders").at("assets.0.id")

	report := c.withToken("Admin", "report")
	report.get("/dags").has(`{"dags.*.dag_id": ["report"]}`)
	report.get("/dags/~/dagRuns").has(`{"dag_runs.*.dag_id": ["report"]}`)
	report.get("/dags/~/dagRuns/~/taskInstances").has(`{"task_instances.*.dag_id": ["report"]}`)
	report.get("/dags/~/dagRuns/~/taskInstances/~/xcomEntries").has(`{"xcom_entries.*.dag_id": ["report"]}`)
	report.get("/assets").has(`{"assets.*.producing_tasks": [[]], "assets.*.last_asset_event.id": [null]}`)
	report.get("/assets/events").has(`{"total_entries": 0}`)
	report.get("/assets?dag_ids=sales").want(403)
	report.call("POST /assets/"+orders+"/materialize", "").want(403, "not for the DAG that updates")
	report.call("POST /assets/events", `{"asset_id": `+orders+`}`).want(403, "every DAG")

	other := c.withToken("Admin", "payroll")
	other.get("/assets").has(`{"total_entries": 0}`)
	other.get("/assets/" + orders).want(404)
	other.get("/assets/" + orders + "/queuedEvents").want(404)
}

func testLogin(c client) {
	logIn := func(password string) reply {
		form := url.Values{"username": {"admin"}, "password": {password}}.Encode()
		return c.sendAtRoot(http.MethodPost, "/auth/token", form, "Content-Type", "application/x-www-form-urlencoded")
	}
	logIn("wrong").want(401)
	c.sendAtRoot(http.MethodPost, "/auth/token", `{"username": "admin"}`).want(422, "password")
	c.sendAtRoot(http.MethodPost, "/auth/token", "username=admin", "Content-Type", "application/x-www-form-urlencoded").want(422, "password")

	// One session serves both APIs, and ends in both.
	c.token = logIn(harness.Password).want(201).String("access_token")
	c.get("/dags").want(200)
	c.server.Must(http.MethodPost, "/auth/logout", nil, "Authorization", "Bearer "+c.token)
	c.get("/dags").want(401)
}

func testAuditLog(c client) {
	const task = "/dags/sales/dagRuns/audited/taskInstances/extract"
	before := c.server.Get("/eventLogs?included_events=" + auditedEvents).Int("total_entries")
	c.call("POST /dags/sales/dagRuns", `{"dag_run_id": "audited", "logical_date": null, "conf": {"key": "s3cret"}}`).want(200)
	c.until("/dags/sales/dagRuns/audited", `{"state": "failed"}`)
	c.call("PATCH "+task+"/dry_run", `{"new_state": "skipped"}`).want(200)
	c.call("PATCH "+task, `{"new_state": "success"}`).want(409)
	c.call("POST /dags/sales/clearTaskInstances", `{"note": "unused"}`).want(200)
	c.call("POST /dags/sales/dagRuns/audited/clear", `{}`).want(200)
	c.call("PATCH "+task, `{"new_state": "skipped", "note": "Not needed"}`).want(200)
	c.call("POST /variables", `{"key": "audited", "value": "s3cret"}`).want(201)
	c.call("POST /assets/"+c.get("/assets").at("assets.0.id")+"/materialize", "").want(200)

	log := reply{c.server.Get(fmt.Sprintf("/eventLogs?included_events=%s&order_by=event_log_id&offset=%d", auditedEvents, before)), c.t, "the log"}
	log.has(`{"event_logs.*.event": ["api.post_dag_run", "api.patch_task_instance", "api.variable.create", "api.post_dag_run"],
		"event_logs.*.owner": ["admin", "admin", "admin", "admin"], "event_logs.*.dag_id": ["sales", "sales", null, "sales"]}`)
	if strings.Contains(log.Body, "s3cret") {
		c.t.Errorf("the audit log has a secret: %s", log.Body)
	}
}

const auditedEvents = "api.post_dag_run,api.patch_task_instance,api.post_clear_task_instances,api.clear_dag_run,api.variable.create"

func testErrors(c client) {
	c.get("/dags?limit=many").want(422).has(`{"detail.*.loc": [["query", "limit"]]}`)
	c.get("/dags?colour=red").want(422, "colour")
	c.get("/dags?order_by=colour").want(400, "dag_id")
	c.get("/dags?"+strings.Repeat("order_by=dag_id&", 11)).want(400, "at most 10")
	c.get("/dags/none").want(404).has(`{"status": "(absent)"}`)
	c.call("PATCH /dags/sales", `{"is_paused": "yes"}`).want(422).has(`{"detail.*.loc": [["body"]]}`)
	c.call("PATCH /dags/sales", `{`).want(422, "not valid JSON")
	c.get("/datasets").want(404, "does not serve")
	c.call("PUT /dags", "").want(405)
	c.call("POST /dags/sales/dagRuns", `{"logical_date": null, "partition_key": "eu"}`).want(501, "partition_key")
	c.call("POST /assets/events", `{"asset_id": 1, "partition_key": "eu"}`).want(501, "partition_key")
	c.call("POST /pools", `{"name": "p", "slots": 1, "team_name": "web"}`).want(501, "team_name")
	c.get("/version").has(`{"version": "3.3.2+baram"}`)
	c.get("/monitor/health").has(`{"metadatabase.status": "healthy", "scheduler.status": "healthy"}`)
	c.get("/openapi.yaml").want(200, "trigger_dag_run")
}
