package airflow3_test

import (
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

const releaseDAG = `
dag_id: release
tasks:
  - {task_id: ask_db, operator: approval, subject: Migrate?, body: It takes an hour, params_schema: {hosts: {type: integer, default: 1}}}
  - {task_id: ask_web, operator: approval, subject: Deploy?, task_display_name: A deployment, assigned_users: ana}
  - {task_id: late, operator: approval, subject: Wait?, timeout: 0, defaults: Reject}
`

// The recorded scenarios compare these routes with Airflow's on one database. This holds their queries to each.
func TestHITLDetails(t *testing.T) {
	t.Parallel()
	harness.Each(t, harness.Options{}, func(t *testing.T, s *harness.Server) {
		c := logIn(t, s)
		s.Upload(releaseDAG)
		c.call("POST /dags/release/dagRuns", `{"dag_run_id": "r", "logical_date": null}`).want(200)
		const run = "/dags/release/dagRuns/r"
		const db, web = run + "/taskInstances/ask_db/-1/hitlDetails", run + "/taskInstances/ask_web/-1/hitlDetails"
		c.until(run+"/taskInstances", `{"task_instances.*.state": ["awaiting_input", "awaiting_input", "success"]}`)
		c.get(run + "/taskInstances?state=deferred").has(`{"total_entries": 0}`)
		c.get(web).has(`{"assigned_users": [{"id": "ana", "name": "ana"}], "body": null, "defaults": null, "chosen_options": null}`)

		c.call("PATCH "+web, `{"chosen_options": ["Approve"]}`).want(403, "assigned to")
		c.call("PATCH "+db, `{"chosen_options": ["Approve"], "params_input": {"hosts": "two"}}`).want(400, "breaks its schema")
		c.call("PATCH "+db, `{"chosen_options": ["Approve"]}`).want(200).has(`{"params_input": {"hosts": 1}, "responded_by.id": "admin"}`)
		c.call("PATCH "+db, `{"chosen_options": ["Reject"]}`).want(409, "admin chose")
		c.until(db+"/tries/1", `{"task_instance.state": "success", "chosen_options": ["Approve"]}`)
		if entries := s.Get("/eventLogs?event=api.answer_approval").Int("total_entries"); entries != 1 {
			t.Errorf("the audit log has %d answers", entries)
		}

		for query, ids := range map[string]string{
			"order_by=subject":                                  `"ask_web", "ask_db", "late"`,
			"order_by=-task_display_name":                       `"late", "ask_db", "ask_web"`,
			"order_by=task_display_name&limit=1":                `"ask_web"`,
			"order_by=responded_at":                             `"late", "ask_db", "ask_web"`,
			"order_by=-responded_by_user_name&order_by=-ti_id":  `"late", "ask_web", "ask_db"`,
			"order_by=task_instance_state":                      `"ask_web", "ask_db", "late"`,
			"state=awaiting_input":                              `"ask_web"`,
			"response_received=false":                           `"ask_web"`,
			"response_received=true&order_by=ti_id":             `"ask_db", "late"`,
			"responded_by_user_id=admin":                        `"ask_db"`,
			"responded_by_user_name=":                           ``,
			"subject_search=MIGR%7Cwait&order_by=ti_id":         `"ask_db", "late"`,
			"body_search=hour":                                  `"ask_db"`,
			"task_id=late&map_index=-1":                         `"late"`,
			"map_index=0":                                       ``,
			"task_id_pattern=WEB&dag_id_pattern=lease":          `"ask_web"`,
			"task_id_prefix_pattern=ask_w%7Cla_&order_by=ti_id": `"ask_web", "late"`,
			"dag_id_prefix_pattern=Rel":                         ``,
			"created_at_lte=2020-01-01T00:00:00Z":               ``,
		} {
			c.get("/dags/~/dagRuns/~/hitlDetails?" + query).has(`{"hitl_details.*.task_instance.task_id": [` + ids + `]}`)
		}
		for _, order := range []string{"created_at", "dag_id", "run_id", "run_after", "rendered_map_index", "task_instance_operator", "responded_by_user_id"} {
			c.get(run + "/hitlDetails?limit=2&order_by=-" + order).has(`{"total_entries": 3}`)
		}
		c.get(run + "/hitlDetails?task_id=late").has(`{"hitl_details.0.task_instance.rendered_fields.subject": "Wait?"}`)
		c.withToken("Admin", "payroll").get("/dags/~/dagRuns/~/hitlDetails").has(`{"total_entries": 0}`)
	})
}
