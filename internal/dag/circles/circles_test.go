package circles

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/dag/bundle"
)

func feeds(id, consumed, produced string) string {
	return fmt.Sprintf("{dag_id: %s, schedule: {datasets: [%s]}, tasks: [{task_id: t, operator: empty, outlets: [%s]}]}",
		id, consumed, produced)
}

func triggers(id, arguments string) string {
	return fmt.Sprintf("{dag_id: %s, tasks: [{task_id: t, operator: trigger_dag_run, %s}]}", id, arguments)
}

func TestWarningsNameEachCircleOnce(t *testing.T) {
	var ring []string
	for i := range 50 {
		ring = append(ring, triggers(fmt.Sprint("r", i), fmt.Sprint("trigger_dag_id: r", (i+1)%50)))
	}
	for name, c := range map[string]struct{ documents, want []string }{
		"its own asset": {[]string{feeds("a", "x", "x")}, []string{"it updates the asset x, which schedules a;"}},
		"itself":        {[]string{triggers("a", "trigger_dag_id: a")}, []string{"it triggers a;"}},
		"by a template": {[]string{triggers("a", "trigger_dag_id: '{{ dag.dag_id }}'")}, []string{"it triggers a;"}},
		"by expand":     {[]string{triggers("a", "expand: {trigger_dag_id: [b, a]}")}, []string{"it triggers a;"}},
		"by kwargs":     {[]string{triggers("a", "expand_kwargs: [{trigger_dag_id: a}]")}, []string{"it triggers a;"}},
		"a diamond":     {[]string{feeds("a", "w", "x, y"), feeds("b", "x", "z"), feeds("c", "y", "z"), feeds("d", "z", "v")}, nil},
		"a shared name": {[]string{feeds("a", "x", "a")}, nil},
		"a long one":    {ring, []string{"which triggers r40, and so on for 10 more steps;"}},
		"two, with a way from one to the other": {
			[]string{feeds("a", "w", "x"), feeds("b", "x, z", "y"), feeds("c", "y", "z, v"), feeds("d", "v", "v")},
			[]string{"it updates the asset y, which schedules c, which updates the asset z, which schedules b;", "asset v, which schedules d;"},
		},
	} {
		files := bundle.Files{}
		for i, document := range c.documents {
			files[fmt.Sprint(i, ".yaml")] = []byte(document)
		}
		compiled, err := bundle.Compiler{}.Compile(t.Context(), files)
		if err != nil || compiled.Err() != nil {
			t.Fatal(name, err, compiled.Err())
		}
		var got []string
		for _, warning := range Warnings(compiled.DAGs, nil, nil) {
			got = append(got, warning.Message)
		}
		if !slices.EqualFunc(got, c.want, strings.Contains) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
