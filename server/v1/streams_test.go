package v1

import (
	"strings"
	"testing"

	"github.com/baram-dev/baram/scheduler"
	"github.com/baram-dev/baram/scheduler/core"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
	"github.com/baram-dev/baram/testkit/testdb"
)

func TestReadingALongLog(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		const lines = 400_000
		h.deploy("d", "tasks: [{task_id: t, operator: bash, bash_command: 'yes 바람🌬 | head -n 400000'}, {task_id: quiet, operator: empty}]")
		run := h.ends(h.start("d", "a", 1), "success")
		log := run + "/taskInstances/t/logs/1"
		whole := h.with("Accept", "*/*").get(log).want(200).body
		if got := strings.Count(whole, "바람🌬\n"); got < lines {
			t.Fatalf("the log has %d of %d lines", got, lines)
		}
		var pieces []string
		for token, end := "", "false"; end == "false"; {
			piece := h.get(log + "?token=" + token).want(200)
			pieces, token, end = append(pieces, piece.at("content")), piece.at("continuation_token"), piece.at("end_of_log")
		}
		if len(pieces) < 2 || strings.Join(pieces, "") != whole || h.get(log+"?full_content=true").at("content") != whole {
			t.Errorf("neither %d pieces nor the full content make up the text", len(pieces))
		}
		h.get(log+"?token=x").want(400, "token")
		h.get(run+"/taskInstances/t/logs/2").want(404, "no try 2")
		h.get(run+"/taskInstances/quiet/logs/1").want(200).has("content", "", "end_of_log", "true")
		h.asToken("Viewer", "other").get(log).want(403)
	})
}

// readUntil returns the text of a followed log up to an event that holds a word, or up to the end, and the last id.
func readUntil(next func() sent, word string) (text string, last sent) {
	for !strings.Contains(text, word) {
		last = next()
		if last.name != "log" {
			break
		}
		text += last.at("content")
	}
	return text, last
}

func TestFollowingALog(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		wait, open := h.gate()
		h.deploy("d", `
			is_paused_upon_creation: true
			tasks:
			- {task_id: t, operator: bash, bash_command: 'echo step$((1)); `+wait+`; echo step$((2)); exit 1'}
			- {task_id: never, operator: bash, bash_command: 'true', upstream: [t]}`)
		run := h.start("d", "a", 1)
		log := run + "/taskInstances/t/logs/1?follow=true"
		next, never := h.listen(log), h.listen(run+"/taskInstances/never/logs/1?follow=true")
		h.patch("/dags/d", `{"is_paused": false}`).want(200)
		_, first := readUntil(next, "step1")
		resumed := h.with("Last-Event-ID", first.id).listen(log)
		open()
		for _, stream := range []func() sent{next, resumed} {
			if rest, last := readUntil(stream, "\x00"); last.name != "end" || !strings.Contains(rest, "step2") || strings.Contains(rest, "step1") {
				t.Errorf("after %q came %q and %q", first.body, rest, last.name)
			}
		}
		if event := never(); event.name != "end" {
			t.Errorf("the log of a task that never starts has %v", event)
		}
	})
}

func TestEventsTellOfChanges(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.deploy("payroll", oneEmptyTask)
		h.deploy("sales", "tasks: [{task_id: t, operator: bash, bash_command: 'true'}]")
		scoped, ofRun := h.asToken("Viewer", "sal*").listen("/events?type=dag_run&type=dag"), h.listen("/events?dag_id=sales&dag_run_id=b&type=task_instance")
		h.ends(h.start("payroll", "b", 1), "success")
		h.ends(h.start("sales", "a", 1), "success")
		h.ends(h.start("sales", "b", 2), "success")
		h.patch("/dags/sales", `{"is_paused": true}`).want(200)

		first := scoped()
		first.has("type", "dag_run", "dag_id", "sales", "dag_run_id", "a", "task_id", "absent")
		event := ofRun()
		for event.has("dag_id", "sales", "dag_run_id", "b", "task_id", "t"); event.at("state") != "success"; event = ofRun() {
			event.has("type", "task_instance")
		}
		event.has("try_number", "1", "map_index", "-1")
		h.with("Last-Event-ID", first.id).listen("/events?type=dag")().has("dag_id", "sales", "state", "paused")
	})
}

func TestAReaderThatMissedEventsIsReset(t *testing.T) {
	t.Parallel()
	h := startServer(t, testdb.SQLite(t))
	announce := func(count int) {
		h.cfg.Hub.Publish(scheduler.Changes{Events: conv.Each(make([]int, count), func(int) core.Event { return core.Event{DagID: "d", State: "active"} })})
	}
	unread := h.listen("/events")
	announce(1)
	id := unread().id
	for range 20 { // Far more than the sockets hold, so Publish would block here if it waited for the reader.
		announce(server.HubEvents)
	}
	for _, stale := range []string{id, "another-process-7"} {
		if event := h.with("Last-Event-ID", stale).listen("/events")(); event.name != "reset" {
			t.Errorf("resuming at %s gives %v", stale, event)
		}
	}
	for event := unread(); event.name != "reset"; event = unread() {
		event.has("dag_id", "d")
	}
}
