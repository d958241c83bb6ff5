package v1

import (
	"strings"
	"testing"

	"github.com/baram-dev/baram/server"
)

func TestXComs(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.deploy("sales", "tasks: [{task_id: t, operator: bash, bash_command: echo result}]")
		h.deploy("payroll", oneEmptyTask)
		entries := h.ends(h.start("sales", "a", 1), "success") + "/taskInstances/t/xcomEntries"
		h.post(h.ends(h.start("payroll", "b", 1), "success")+"/taskInstances/only/xcomEntries", `{"key": "pay", "value": null}`).want(201)
		h.get(entries+"/return_value").want(200).has("value", "result", "execution_date", "2026-01-01T00:00:00+00:00")

		const value = `{"z":[1.0,true,null],"big":12345678901234567890,"s":"it's"}`
		h.post(entries, `{"key": "a/b", "value": `+value+`}`).want(201).has("value", value)
		h.post(entries, `{"key": "a/b", "value": 2}`).want(409, "PATCH")
		h.get(entries+"/a%2Fb?stringify=false&deserialize=true").has("value", value)
		h.get(entries+"/a%2Fb").has("value", `{'z': [1.0, True, None], 'big': 12345678901234567890, 's': "it's"}`)
		h.get("/dags/payroll/dagRuns/b/taskInstances/only/xcomEntries/pay").want(200, `"value":null`)
		h.patch(entries+"/a%2Fb", `{"value": 7}`).want(200)
		h.get(entries+"/a%2Fb").want(200, `"value":"7"`)
		h.patch(entries+"/none", `{"value": 7}`).want(404)
		h.patch(entries+"/a%2Fb", `{"value": "`+strings.Repeat("x", 100)+`"}`).want(413, "may have 100")
		h.post(entries, `{"key": "k", "value": 1, "map_index": 4}`).want(404, "map_index 4")

		const all = "/dags/~/dagRuns/~/taskInstances/~/xcomEntries"
		h.lists(all, "xcom_entries.*.key", "", "pay a/b return_value", "xcom_key=pay", "pay", "limit=1&offset=1", "a/b", "map_index=0", "")
		h.get("/dags/~/dagRuns/a/taskInstances/~/xcomEntries").has("total_entries", "2")
		h.get("/dags/~/dagRuns/~/taskInstances/only/xcomEntries").has("total_entries", "1")
		h.asToken("Viewer", "pay*").get(all).has("xcom_entries.*.key", "pay")
		h.delete(entries + "/a%2Fb").want(204)
		h.delete(entries + "/a%2Fb").want(404)
	}, func(c *server.Config) { c.Limits.XComBytes = 100 })
}
