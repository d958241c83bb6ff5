package cli

import "testing"

const release = `
dag_id: release
tasks:
  - task_id: form
    operator: approval
    subject: "Ship\e[2J it?"
    params_schema: {ticket: {type: string}, hosts: {type: integer}}
  - {task_id: regions, operator: approval, subject: Where?, options: [eu, us], multiple: true}
  - {task_id: noted, operator: approval, subject: Seen?, options: [OK]}
  - {task_id: other, operator: approval, subject: Mine?, assigned_users: ana}
  - {task_id: second, operator: approval, subject: Really?}
`

func TestApproveAndReject(t *testing.T) {
	sh, server := beside(t)
	server.Upload(release)
	waiting := sh.start("dags trigger release --run-id r --wait")
	for _, task := range []string{"form", "regions", "noted", "other", "second"} {
		waiting.awaits("baram tasks approve release " + task + " 'r'")
	}
	waiting.says("awaiting_input", `"Where?"`).hides("\x1b")

	sh.ok("tasks awaiting").prints("release regions r -1 Where? eu,us").hides("Mine?")
	sh.ok("tasks awaiting release --all").prints("Mine? Approve,Reject ana").hides("\x1b")
	sh.ok("tasks awaiting payroll -o plain").is("")

	sh.fails(1, "tasks approve release form r").says(`param "ticket" needs a value`)
	sh.fails(1, "tasks approve release form r --param ticket").says("NAME=VALUE")
	sh.ok("tasks approve release form r --param ticket=17 --param hosts=3").prints("with Approve").hides("\x1b")
	sh.fails(1, "tasks reject release form r").says(`admin chose "Approve"`)
	sh.fails(1, "tasks approve release regions r").says(`choose among "eu", "us"`)
	sh.ok("tasks approve release regions r --option eu --option us").is(`Answered "Where?" with eu, us`)
	sh.ok("tasks approve release noted r").prints("with OK")
	sh.ok("tasks reject release second r").prints("with Reject")
	sh.fails(1, "tasks approve release other r").says(`assigned to "ana"`)

	run := server.Run("release", "r")
	server.Must("PATCH", run.Path+"/taskInstances/other", `{"new_state": "success", "dry_run": false}`)
	waiting.exits(0)
	values := run.Result("form").(map[string]any)["params_input"].(map[string]any)
	if values["ticket"] != "17" || values["hosts"] != 3.0 {
		t.Errorf("the task got %#v", values)
	}
}

func TestATrialRunTakesItsAnswersFromFlags(t *testing.T) {
	sh := newShell(t)
	sh.write("gate.yaml", `
dag_id: gate
tasks:
  - {task_id: ask, operator: approval, subject: Go?, assigned_users: ana, params_schema: {n: {default: 1}}}
  - task_id: tell
    operator: bash
    upstream: ask
    bash_command: echo got {{ ti.xcom_pull('ask').params_input.n }} from {{ ti.xcom_pull('ask').responded_by_user.name }}
`)
	sh.ok("dags test gate.yaml --answer", `ask={"chosen_options": ["Approve"], "params_input": {"n": 2}}`).says("tell | got 2 from ana")
	sh.ok("dags test gate.yaml --answer ask=Reject").says("skipped tell")
	sh.fails(1, "dags test gate.yaml").says(`ask asks "Go?"`, "pass --answer ask=OPTION")
	sh.fails(1, "dags test gate.yaml --answer ask=Maybe").says("--answer for ask", "not an option")
	sh.fails(2, "dags test gate.yaml --answer ask").says("TASK_ID=OPTION")
}
