package v1

import (
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/task/protocol"
)

func TestDeferredTaskShowsItsTriggerAndCountsInItsPool(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		client := h.workerClient()
		run, ref := h.offer("job", "true")
		grant, err := client.Claim(t.Context(), ref, "claim", "w1")
		wantError(t, "claim", err, nil)
		// The trigger waits for a run that never comes, and so needs no Python.
		err = client.Backend(grant).Finish(t.Context(), ref, protocol.Result{Status: protocol.Waiting, Wait: &protocol.Wait{
			Until:      protocol.Never,
			Watch:      &protocol.Watch{DagID: "job", RunID: "absent", AllowedStates: []string{"success"}},
			DeferredOn: "jobs.JobTrigger", Trigger: []byte("s3cret"),
		}})
		wantError(t, "finish", err, nil)

		task := h.get(run+"/taskInstances/job").has("state", "deferred", "trigger.classpath", "jobs.JobTrigger", "trigger.kwargs", "{}")
		if strings.Contains(task.body, "s3cret") || task.at("trigger.created_date") < task.at("start_date") {
			t.Errorf("the trigger is %s", task.at("trigger"))
		}
		h.get(run+"/taskInstances?state=deferred").has("task_instances.0.trigger", task.at("trigger"))
		h.get(run+"/taskInstances/job/tries/1").has("state", "deferred")
		h.get("/queues").has("total_entries", "0")
		h.get("/pools/default_pool").has("deferred_slots", "1", "running_slots", "0", "occupied_slots", "0", "open_slots", "128")
		h.patch("/pools/default_pool?update_mask=include_deferred", `{"include_deferred": true}`).
			has("deferred_slots", "1", "occupied_slots", "1", "open_slots", "127")

		h.post(run+"/cancel", "").want(200)
		h.get(run+"/taskInstances/job").has("trigger", "null")
		h.get("/pools/default_pool").has("deferred_slots", "0", "open_slots", "128")
	})
}
