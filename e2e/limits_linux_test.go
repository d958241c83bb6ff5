package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/baram-dev/baram/e2e/harness"
)

const mebibyte = 1 << 20

// Each limit has its default here. The server may map 1.5 GiB, so one that takes in what it should refuse dies.
func TestLimitsJustUnderAndFarOver(t *testing.T) {
	t.Parallel()
	s := harness.Start(t, harness.Options{})
	limit(t, s, unix.RLIMIT_DATA, 1536*mebibyte)
	s.Upload(`
dag_id: sized
tasks:
- {task_id: result, operator: bash, bash_command: "head -c {{ params.result }} /dev/zero | tr '\\0' x"}
- {task_id: field, operator: bash, bash_command: "true {{ 'x' * params.field }}"}
- {task_id: list, operator: bash, bash_command: "printf '[%s{}]' $(yes '{},' | head -n {{ params.length - 1 }} | tr -d '\\n')", output_processor: json}
- {task_id: each, operator: empty, expand: {params: {xcom: list}}}
params: {result: 1, field: 1, length: 1}
`)
	conf := func(values harness.Object) harness.Object { return harness.Object{"conf": values} }
	under := s.Trigger("sized", conf(harness.Object{
		"result": 16*mebibyte - 100, "field": 4*mebibyte - 100, "length": 10_000, "padding": strings.Repeat("x", mebibyte-200),
	}))
	under.Expect("success")
	equal(t, s.Get(under.Path+"/taskInstances/each/listMapped?limit=1").Int("total_entries"), 10_000)

	over := s.Trigger("sized", conf(harness.Object{"result": 200 * mebibyte, "field": 1 << 40, "length": 500_000}))
	over.Expect("failed")
	for task, words := range map[string]string{"result": "limit of 16 MiB", "field": "would be longer than", "list": "max_map_length"} {
		try := s.Get(over.Path + "/taskInstances/" + task + "/tries/1")
		equal(t, try.String("state"), "failed")
		contains(t, try.String("error"), words)
	}

	refused := func(response harness.Response, status int, words string) {
		t.Helper()
		equal(t, response.Status, status)
		contains(t, response.Body, words)
	}
	huge := strings.Repeat("x", 100*mebibyte)
	// As curl does with a large body, these ask before they send it.
	refused(s.Do(http.MethodPost, "/dags/sized/dagRuns", `{"conf": {"a": "`+huge+`"}}`, "Expect", "100-continue"), 413, "limit")
	refused(s.Do(http.MethodPost, under.Path+"/taskInstances/list/xcomEntries", `{"key": "k", "value": "`+huge+`"}`, "Expect", "100-continue"), 413, "limit")
	body, contentType := harness.Form(map[string]string{"d.yaml": emptyTasks("d", 1), "data": huge})
	refused(s.Do(http.MethodPost, "/dags", body, "Content-Type", contentType, "Expect", "100-continue"), 413, "limit")
	equal(t, s.TryUpload("", map[string]string{"d.yaml": emptyTasks("d", 1), "data": huge[:31*mebibyte]}).Status, http.StatusOK)

	refused(s.TryUpload("", map[string]string{"d.yaml": emptyTasks("d", 700_000)}), 400, fmt.Sprint(50_000))
	s.Upload(emptyTasks("d", 50_000))
	s.Trigger("d", nil).Expect("success")
}
