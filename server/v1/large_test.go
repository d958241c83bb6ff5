package v1

import (
	"fmt"
	"strings"
	"testing"
)

func TestAPageHasItsLargeValuesAmongTheSmall(t *testing.T) {
	eachServer(t, func(t *testing.T, h *harness) {
		h.deploy("d", `
			schedule: {datasets: {all: [often, never]}}
			tasks: [{task_id: t, operator: empty}]`)
		// In a page of twelve rows the long values are read one by one, and together they pass the buffer.
		var texts []string
		for i := range 12 {
			text := fmt.Sprint("v", i)
			if i%4 == 1 {
				text += strings.Repeat("x", 400_000)
			}
			texts = append(texts, text)
			h.post("/dags/d/dagRuns", fmt.Sprintf(`{"conf": {"text": %q}}`, text)).want(200)
			h.post("/datasets/events", fmt.Sprintf(`{"dataset_uri": "often", "extra": {"text": %q}}`, text)).want(200)
			h.post("/variables", fmt.Sprintf(`{"key": "k%d", "value": %q}`, i, text)).want(200)
		}
		for list, path := range map[string]string{
			"/dags/d/dagRuns":             "dag_runs.*.conf.text",
			"/dags/d/dagRuns?fields=conf": "dag_runs.*.conf.text",
			"/datasets/events":            "dataset_events.*.extra.text",
			"/variables":                  "variables.*.value",
		} {
			page := h.get(list).want(200).has("total_entries", "12")
			if got := page.at(path); got != strings.Join(texts, " ") {
				t.Errorf("%s has %d bytes of values: %.100s", list, len(got), got)
			}
		}
	})
}
