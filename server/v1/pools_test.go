package v1

import (
	"testing"
)

func TestManagingPools(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.post("/pools", `{"name": "a/b", "slots": 3, "description": "mine"}`).want(200).has("open_slots", "3", "include_deferred", "false")
		h.post("/pools", `{"name": "a/b", "slots": 1}`).want(409, "a/b")
		h.post("/pools", `{"name": "c"}`).want(400, "name and slots")
		h.patch("/pools/a%2Fb?update_mask=slots", `{"name": "ignored", "slots": -1, "description": null, "include_deferred": true}`).want(200).
			has("name", "a/b", "slots", "-1", "open_slots", "-1", "description", "mine", "include_deferred", "false")
		h.patch("/pools/a%2Fb?update_mask=description,include_deferred", `{"description": null, "include_deferred": true}`).want(200).
			has("description", "null", "include_deferred", "true")
		h.patch("/pools/a%2Fb", `{"slots": 2}`).want(400, "update_mask")
		h.patch("/pools/a%2Fb?update_mask=name", `{"slots": 2}`).want(400, "lacks")
		h.patch("/pools/a%2Fb", `{"name": "default_pool", "slots": 2}`).want(409)
		h.patch("/pools/a%2Fb", `{"name": "b", "slots": 2}`).want(200).has("name", "b", "include_deferred", "true")
		h.lists("/pools", "pools.*.name", "", "default_pool b", "order_by=name", "b default_pool", "order_by=-slots&offset=1", "b")
		h.patch("/pools/default_pool", `{"name": "mine", "slots": 2}`).want(400)
		h.patch("/pools/default_pool", `{"name": "default_pool", "slots": 64}`).want(200).has("slots", "64")
		h.delete("/pools/default_pool").want(400)
		h.delete("/pools/b").want(204)
		for _, r := range []reply{h.get("/pools/b"), h.delete("/pools/b"), h.patch("/pools/b?update_mask=slots", `{"slots": 1}`)} {
			r.want(404)
		}
	})
}

func TestWaitingTasksSayWhy(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		wait, open := h.gate()
		h.post("/pools", `{"name": "small", "slots": 3}`).want(200)
		h.deploy("d", `
			default_args: {pool: small, pool_slots: 2}
			tasks:
			- {task_id: first, operator: bash, bash_command: '`+wait+`', priority_weight: 9}
			- {task_id: second, operator: bash, bash_command: 'true'}
			- {task_id: last, operator: empty, upstream: [first]}`)
		run := h.start("d", "a", 1)
		h.until(run+"/taskInstances/first", "state", "running")
		h.get("/pools/small").has("running_slots", "2", "occupied_slots", "2", "scheduled_slots", "2", "open_slots", "1")
		h.get(run+"/taskInstances/second/dependencies").want(200, "small")
		h.get(run+"/taskInstances/last/dependencies").want(200, "first")
		h.get(run+"/taskInstances/first/dependencies").want(200).has("dependencies", "[]")
		h.get(run + "/taskInstances/none/dependencies").want(404)
		open()
		h.ends(run, "success")
		h.get("/pools/small").has("occupied_slots", "0", "open_slots", "3")
	})
}
