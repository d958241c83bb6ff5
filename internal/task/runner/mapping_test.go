package runner_test

import (
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/runner"
	"github.com/baram-dev/baram/testkit/runnertest"
)

func mappingBench(t *testing.T) *runnertest.Bench {
	b := runnertest.New(t, runner.Options{})
	store := func(task string, index int, value string) {
		b.Stored = append(b.Stored, protocol.XCom{TaskID: task, MapIndex: index, Key: protocol.ReturnValue, Value: []byte(value)})
	}
	store("list", -1, `["echo {{ ds }}", "echo b"]`)
	store("object", -1, `{"z": 1, "a": 2}`)
	store("each", 0, `{"V": 10}`)
	store("each", 2, `{"V": 30}`)
	return b
}

// instance assigns one instance of a bash task that lies downstream of those in mappingBench.
func instance(b *runnertest.Bench, groups, fields string, index int) protocol.Assignment {
	a := b.Assign(`{dag_id: test, task_groups: [`+groups+`], tasks: [
		{task_id: list, operator: bash, bash_command: x}, {task_id: object, operator: bash, bash_command: x},
		{task_id: each, operator: bash, expand: {bash_command: [x]}}, {task_id: task, operator: bash, `+fields+`}]}`, "task")
	a.MapIndex, a.Expansion, a.ExpandedCount = index, groups+fields, 2
	if groups != "" {
		a.TaskID = "g.task"
	}
	return a
}

func TestMapping(t *testing.T) {
	b := mappingBench(t)
	const values = `group: g, bash_command: "echo {{ mapped.v | quote }}"`
	for _, c := range []struct{ groups, fields, want string }{
		{"", `expand: {bash_command: ["echo {{ ds }}", "echo {{ expanded_ti_count }}"]}`, `"2024-03-10" "2"`},
		{"", `expand: {bash_command: {xcom: list}}`, `"{{ ds }}" "b"`},
		{"", `expand: {bash_command: [echo a$V, echo b$V], env: {xcom: each}}`, `"a10" "a30" "b10" "b30"`},
		{"", `expand_kwargs: [{bash_command: echo $V, env: {V: x}}, {bash_command: pwd, cwd: /}]`, `"x" "/"`},
		{"", `bash_command: "echo {{ params.a }}{{ params.b }}", params: {a: 1, b: 2}, expand: {params: [{b: 3}]}`, `"13"`},
		{"{group_id: g, expand: {v: {xcom: object}}}", values, `"z 1" "a 2"`},
		{"{group_id: g, expand: {v: {zip: [[1, 2, 3], [a, b]]}}}", values, `"1 a" "2 b"`},
		{"{group_id: g, expand: {v: {concat: [[1], [], [a, b]]}}}", values, `"1" "a" "b"`},
	} {
		var got []string
		for index := 0; ; index++ {
			report := b.Run(instance(b, c.groups, c.fields, index))
			if report.Status != protocol.Succeeded {
				report.Fails(t, "no longer has an item")
				break
			}
			got = append(got, report.XCom(protocol.ReturnValue))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s %s gives %s, want %s", c.groups, c.fields, got, c.want)
		}
	}
	b.Run(instance(b, "", `bash_command: x, expand: {env: {xcom: list}}`, 0)).Fails(t, "env is not valid")
	b.Run(instance(b, "", `bash_command: x, expand_kwargs: {xcom: list}`, 0)).Fails(t, "item 0 is not one")
}

func TestAnExpansionReadsItsXComOnce(t *testing.T) {
	b := mappingBench(t)
	a := instance(b, "", `expand: {bash_command: {xcom: list}}, map_index_template: "{{ task.bash_command | upper }}"`, 0)
	b.Run(a)
	// The first item has syntax, so its instance has also asked which other runs' text it could hold.
	before := count(b.Calls(), "XComs")
	a.MapIndex = 1
	if name := b.Run(a).Details.RenderedMapIndex; name != "ECHO B" || before != 2 || count(b.Calls(), "XComs") != before {
		t.Errorf("the instance is named %q, and the calls were %v", name, b.Calls())
	}
	b.Stored[0].Value, a.Expansion = []byte(`["", "echo new"]`), "after a clear"
	b.Run(a).Succeeds(t, `"new"`)
}
