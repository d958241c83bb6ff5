package v1

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/testkit/testdb"
)

const (
	approve = `{"chosen_options": ["Approve"]}`
	reject  = `{"chosen_options": ["Reject"]}`
	gated   = `tasks:
	- {task_id: ask, operator: approval, subject: 'Ship {{ run_id }}?', body: 'Try {{ ti.try_number }}'}
	- {task_id: ship, operator: empty, upstream: ask}`
)

// asks waits until a task's question is open, and returns the question's path.
func (h *harness) asks(run, taskID string) string {
	h.t.Helper()
	path := run + "/taskInstances/" + taskID + "/approval"
	h.until(path, "status", "open")
	return path
}

func TestAnswerIsTheResultAndIsAudited(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.deploy("release", gated)
		run := h.start("release", "one", 1)
		question, ana := h.asks(run, "ask"), h.asUser("ana", "User")
		ana.get(question).has("subject", "Ship one?", "body", "Try 1", "options.*", "Approve Reject", "due_at", "null", "may_answer", "true")
		h.get(run+"/taskInstances/ship/approval").want(404, "asked nothing")

		ana.post(question, approve).want(200).has("status", "answered", "responded_by", "ana", "may_answer", "false")
		h.ends(run, "success")
		h.get(run+"/taskInstances/ship").has("state", "success")
		h.get(run+"/taskInstances/ask/xcomEntries/return_value?stringify=false").
			has("value.chosen_options.*", "Approve", "value.responded_by_user.name", "ana", "value.params_input", "{}")
		h.post(question, reject).want(409, `ana chose "Approve"`)

		entries := h.get("/eventLogs?event=api.answer_approval").
			has("total_entries", "1", "event_logs.0.owner", "ana", "event_logs.0.task_id", "ask", "event_logs.0.try_number", "1")
		if extra := []byte(entries.at("event_logs.0.extra")); jsonAt(extra, "body.chosen_options.*") != "Approve" || jsonAt(extra, "subject") != "Ship one?" {
			t.Errorf("the audit log has %s", extra)
		}
	})
}

func TestOfSeveralAnswersAtOnceOneWins(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.deploy("release", gated)
		question := h.asks(h.start("release", "one", 1), "ask")
		var people []*harness
		for i := range 6 {
			people = append(people, h.asUser(fmt.Sprint("person", i), "User"))
		}
		replies := make([]reply, len(people))
		var answering sync.WaitGroup
		for i, person := range people {
			answering.Go(func() { replies[i] = person.post(question, []string{approve, reject}[i%2]) })
		}
		answering.Wait()

		stored := h.get(question)
		winner := stored.at("responded_by")
		for i, r := range replies {
			if fmt.Sprint("person", i) == winner {
				r.want(200).has("chosen_options", stored.at("chosen_options"))
			} else {
				r.want(409, winner+" chose")
			}
		}
		h.get("/eventLogs?event=api.answer_approval").has("event_logs.*.owner", winner)
	})
}

func TestWhoMayAnswerAndWhatAwaitsThem(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.deploy("sales", `tasks:
			- {task_id: anyone, operator: approval, subject: b}
			- {task_id: hers, operator: approval, subject: a, assigned_users: [ana, eve]}
			- {task_id: his, operator: approval, subject: c, assigned_users: Ana}`)
		h.deploy("payroll", gated)
		sales := h.start("sales", "one", 1)
		anyone, hers, his := h.asks(sales, "anyone"), h.asks(sales, "hers"), h.asks(sales, "his")
		payroll := h.asks(h.start("payroll", "one", 1), "ask")
		ana, eve := h.asUser("ana", "User"), h.asUser("eve", "Viewer")
		anasToken := ana.asToken("User", "sales")

		const ids = "approvals.*.task_id"
		ana.lists("/approvals", ids, "order_by=subject", "ask hers anyone", "order_by=subject&limit=1&offset=1", "hers",
			"dag_id=payroll", "ask", "task_id=his", "", "dag_run_id=two", "", "offset=9", "")
		ana.get("/approvals?limit=1").has("total_entries", "3")
		anasToken.lists("/approvals", ids, "order_by=subject", "hers anyone", "scope=open&order_by=subject", "hers anyone his")
		h.lists("/approvals", ids, "order_by=subject", "ask anyone")
		eve.get("/approvals").has("total_entries", "0")
		eve.get("/approvals?scope=open").has("approvals.*.may_answer", "false false false false")
		h.everyOrder("/approvals")

		eve.post(hers, approve).want(403, "needs the role User")
		h.post(hers, approve).want(403, `assigned to "ana", "eve", and not to "admin"`)
		ana.post(his, approve).want(403, `assigned to "Ana"`)
		anasToken.post(payroll, approve).want(403, "not for DAG")
		anasToken.post(hers, approve).want(200).has("responded_by", "ana")
		h.post(anyone, reject).want(200)
		ana.lists("/approvals", ids, "", "ask", "scope=all&order_by=subject", "ask hers anyone his")
	})
}

func TestAnswersAreHeldToTheOptionsAndTheForm(t *testing.T) {
	h := startServer(t, testdb.SQLite(t), func(cfg *server.Config) { cfg.Limits.ConfBytes = 200 })
	h.deploy("release", `tasks:
		- task_id: form
		  operator: approval
		  subject: a
		  params: {hosts: 2}
		  params_schema: &form
		    ticket: {type: string, pattern: '^OPS-', description: The change}
		    hosts: {type: integer, minimum: 1}
		    dry: {type: boolean, default: false}
		- {task_id: refused, operator: approval, subject: b, params_schema: *form}
		- {task_id: many, operator: approval, subject: c, options: [eu, us, Reject], multiple: true}
		- {task_id: after, operator: empty, upstream: many}`)
	run := h.start("release", "one", 1)
	form, refused, many := h.asks(run, "form"), h.asks(run, "refused"), h.asks(run, "many")
	h.get(form).has("params.ticket.description", "The change", "params.ticket.value", "null", "params.hosts.value", "2")

	with := func(params string) string { return `{"chosen_options": ["Approve"], "params_input": ` + params + `}` }
	for body, cause := range map[string]string{
		`{"chosen_options": []}`:                    "chosen_options",
		`{"chosen_options": ["approve"]}`:           `choose among "Approve", "Reject"`,
		`{"chosen_options": ["Approve", "Reject"]}`: "takes one option",
		approve:                                 `param "ticket" needs a value`,
		with(`[]`):                              "params_input",
		with(`{"ticket": "OPS-1", "hosts": 0}`): `param "hosts" breaks its schema`,
		with(`{"ticket": "OPS-1", "host": 1}`):  `no param "host"`,
	} {
		h.post(form, body).want(400, cause)
	}
	h.post(form, with(`{"ticket": "OPS-`+strings.Repeat("1", 200)+`"}`)).want(413, "may have 200")
	h.post(many, `{"chosen_options": ["eu", "eu"]}`).want(400, "twice")
	h.post(many, `{"chosen_options": ["eu"], "params_input": {"a": 1}}`).want(400, "has no form")
	h.get("/eventLogs?event=api.answer_approval").has("total_entries", "0")

	h.post(form, with(`{"ticket": "OPS-{{ 1 }}"}`)).want(200).has("params_input", `{"ticket":"OPS-{{ 1 }}","hosts":2,"dry":false}`)
	h.post(refused, reject).want(200).has("params_input", "{}")
	h.post(many, `{"chosen_options": ["Reject"]}`).want(200)
	h.ends(run, "success")
	h.get(run+"/taskInstances/form/xcomEntries/return_value?stringify=false").has("value.params_input.ticket", "OPS-{{ 1 }}")
	h.get(run+"/taskInstances/after").has("state", "success") // Among other options, Reject is only a word.
}

func TestRejectionSkipsAllButTeardowns(t *testing.T) {
	h := startServer(t, testdb.SQLite(t))
	h.deploy("release", gated+`
		- {task_id: tell, operator: empty, upstream: ship, trigger_rule: all_done}
		- {task_id: tidy, operator: empty, upstream: ask, is_teardown: true}`)
	run := h.start("release", "one", 1)
	h.post(h.asks(run, "ask"), reject).want(200)
	h.get(h.ends(run, "success")+"/taskInstances?order_by=task_id").
		has("task_instances.*.task_id", "ask ship tell tidy", "task_instances.*.state", "success skipped success success")
}

func TestAClosedQuestionSaysWhy(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.deploy("release", gated)
		marked, cancelled, cleared := h.start("release", "marked", 1), h.start("release", "cancelled", 2), h.start("release", "cleared", 3)
		for _, run := range []string{marked, cancelled, cleared} {
			h.asks(run, "ask")
		}
		const question = "/taskInstances/ask/approval"
		h.patch(marked+"/taskInstances/ask", `{"new_state": "success", "dry_run": false}`).want(200)
		h.post(marked+question, approve).want(409, "it was marked", "now success")
		h.post(cancelled+"/cancel", "").want(200)
		h.post(cancelled+question, approve).want(409, "its run was stopped")
		h.get(cancelled+question).has("status", "withdrawn", "may_answer", "false")

		// With no room in its pool, the cleared task cannot ask again yet.
		h.patch("/pools/default_pool?update_mask=slots", `{"slots": 0}`).want(200)
		h.post(cleared+"/clear", `{"dry_run": false}`).want(200)
		h.post(cleared+question, approve).want(409, "it was cleared")
		h.get("/approvals?scope=open").has("total_entries", "0")
		h.patch("/pools/default_pool?update_mask=slots", `{"slots": 1}`).want(200)
		h.get(h.asks(cleared, "ask")).has("try_number", "2", "body", "Try 2")
		h.get(cleared+question+"?try_number=1").has("status", "withdrawn", "body", "Try 1")
		h.post(cleared+question+"?try_number=1", approve).want(409, "try 1 is not the latest")
		h.post(cleared+question+"?try_number=2", approve).want(200)
		h.ends(cleared, "success")
	})
}

func TestWhenTheTimeRunsOut(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.deploy("release", `tasks:
			- {task_id: lenient, operator: approval, subject: a, timeout: 0.05, defaults: Approve, params_schema: {n: {default: 1}}}
			- {task_id: strict, operator: approval, subject: b, timeout: 0.05, retries: 1, retry_delay: 0}`)
		tasks := h.ends(h.start("release", "one", 1), "failed") + "/taskInstances/"
		h.get(tasks+"lenient/xcomEntries/return_value?stringify=false").
			has("value.chosen_options.*", "Approve", "value.responded_by_user", "null", "value.params_input.n", "1")
		h.get(tasks+"lenient/approval").has("status", "timed_out", "responded_by", "null")
		h.post(tasks+"lenient/approval", reject).want(409, `took the default "Approve"`)
		h.get(tasks+"strict").want(200, "nobody answered in time").has("state", "failed", "try_number", "2")
		h.get(tasks+"strict/approval?try_number=1").has("status", "timed_out", "responded_at", "null")
		h.post(tasks+"strict/approval", approve).want(409, "its time ran out")
	})
}

func TestAwaitingInputShowsAsDeferred(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.patch("/pools/default_pool?update_mask=include_deferred", `{"include_deferred": true}`).want(200)
		h.deploy("release", `tasks: [{task_id: ask, operator: approval, expand: {subject: [first, second]}}]`)
		next := h.listen("/events?type=task_instance")
		run := h.start("release", "one", 1)
		for waiting := 0; waiting < 2; {
			switch state := next().at("state"); {
			case state == "deferred":
				waiting++
			case !slices.Contains([]string{"null", "scheduled", "queued", "running"}, state):
				t.Fatalf("an event has the state %s", state)
			}
		}
		h.lists(run+"/taskInstances", "task_instances.*.state", "", "deferred deferred", "state=deferred", "deferred deferred")
		h.lists("/dags/~/dagRuns/~/taskInstances", "total_entries", "state=deferred", "2", "updated_at_gte=2020-01-01T00:00:00Z", "2")
		h.post("/dags/~/dagRuns/~/taskInstances/list", `{"state": ["deferred"]}`).has("total_entries", "2")
		h.get(run+"/taskInstances?state=awaiting_input").want(400, "not a state")
		h.get(run+"/taskInstances/ask/1/tries").has("task_instances.*.state", "deferred")
		h.get(run+"/taskInstances/ask/1").has("trigger", "null")
		grid := h.get("/dags/release/grid").has("runs.0.mapped.ask", `{"deferred":2}`)
		grid.has("legend."+grid.at("runs.0.task_states"), "deferred")
		h.get("/pools/default_pool").has("deferred_slots", "0", "occupied_slots", "0")

		h.post(run+"/taskInstances/ask/approval", approve).want(404, "is mapped")
		h.post(run+"/taskInstances/ask/approval?map_index=1", approve).want(200).has("subject", "second")
		h.get("/approvals").has("approvals.*.subject", "first")
	})
}

func TestAQuestionIsMaskedAndChecked(t *testing.T) {
	h := startServer(t, testdb.SQLite(t))
	h.post("/variables", `{"key": "api_secret", "value": "hunter2hunter2"}`).want(200)
	h.deploy("release", `tasks:
		- {task_id: ask, operator: approval, subject: 'Use {{ var.value.api_secret }}?', body: '{{ var.value.api_secret }}', execution_timeout: 1h}
		- {task_id: odd, operator: approval, subject: a, retries: 3, expand: {defaults: [Maybe]}}`)
	run := h.start("release", "one", 1)
	if question := h.get(h.asks(run, "ask")).has("subject", "Use ***?", "body", "***"); question.at("due_at") == "null" {
		t.Error("execution_timeout sets no limit on the wait")
	}
	h.until(run+"/taskInstances/odd/0", "state", "failed").want(200, "is not among the options").has("try_number", "1")
}
