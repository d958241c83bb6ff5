package dag

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomDAG(random *rand.Rand, size int) *DAG {
	d := &DAG{ID: "random"}
	for i := range size {
		role := random.IntN(8)
		task := &Task{
			ID: fmt.Sprint("t", i), PriorityWeight: random.IntN(9) - 2, IsSetup: role == 0, IsTeardown: role == 1 || role == 2,
			WeightRule: []string{"downstream", "upstream", "absolute"}[random.IntN(3)],
		}
		for parent := max(0, i-12); parent < i; parent++ {
			if random.IntN(7) == 0 {
				task.Upstream = append(task.Upstream, fmt.Sprint("t", parent))
			}
		}
		d.Tasks = append(d.Tasks, task)
	}
	random.Shuffle(size, func(i, j int) { d.Tasks[i], d.Tasks[j] = d.Tasks[j], d.Tasks[i] })
	return d
}

// The fast algorithms must agree with Airflow's definitions, which are spelt out here one task at a time.
func TestGraphAgreesWithTheDefinitions(t *testing.T) {
	for seed := range uint64(20) {
		d := randomDAG(rand.New(rand.NewPCG(seed, 0)), 150)
		seen := map[string]bool{}
		for _, task := range d.Order() {
			what := fmt.Sprintf("seed %d, %s", seed, task.ID)
			above, below := d.Ancestors(task.ID), d.Descendants(task.ID)
			if slices.ContainsFunc(above, func(id string) bool { return !seen[id] }) {
				t.Fatalf("%s comes before one of its ancestors", what)
			}
			seen[task.ID] = true

			total := task.PriorityWeight
			for _, id := range map[string][]string{"upstream": above, "downstream": below}[task.WeightRule] {
				total += d.Task(id).PriorityWeight
			}
			equal(t, what+": priority", d.Priority(task.ID), total)

			var setups []string
			for _, id := range above {
				teardowns := slices.DeleteFunc(slices.Clone(d.Downstream(id)), func(id string) bool { return !d.Task(id).IsTeardown })
				inScope := slices.ContainsFunc(teardowns, func(id string) bool { return slices.Contains(below, id) })
				if d.Task(id).IsSetup && (len(teardowns) == 0 || inScope) {
					setups = append(setups, id)
				}
			}
			equal(t, what+": setups", slices.Sorted(slices.Values(d.Setups(task.ID))), slices.Sorted(slices.Values(setups)))
		}
		equal(t, "tasks in order", len(seen), 150)
	}
}

func TestClearingTakesSetupsAndTeardowns(t *testing.T) {
	d := decode(t, `{"tasks":[{"task_id":"up","is_setup":true},{"task_id":"a","upstream":["up"]},{"task_id":"b","upstream":["a"]},
		{"task_id":"down","is_teardown":true,"upstream":["up","b"]},{"task_id":"after","upstream":["b"]}]}`)
	for id, want := range map[string][]string{"b": {"up", "down"}, "up": {"down"}, "down": nil, "after": nil} {
		equal(t, id, d.SetupsAndTeardowns(id), want)
	}
}

func TestGroupsAndBranches(t *testing.T) {
	d := decode(t, `{"dag_id":"d","task_groups":[{"group_id":"g","expand":{"x":[1]}},{"group_id":"g.in","parent":"g"}],"tasks":[
		{"task_id":"pick","owner":"z"},{"task_id":"left","owner":"a","upstream":["pick"]},{"task_id":"g.a","owner":"z","group":"g","upstream":["pick"]},
		{"task_id":"g.in.b","group":"g.in","upstream":["g.a"]},{"task_id":"join","upstream":["pick","g.in.b"]}]}`)
	equal(t, "members", d.GroupTasks("g"), []string{"g.a", "g.in.b"})
	equal(t, "mapped group", d.MappedGroup(d.Task("g.in.b")).ID, "g")
	equal(t, "mapped", d.IsMapped(d.Task("join")), false)
	equal(t, "owners", d.Owners(), []string{"a", "z"})
	for follow, want := range map[string][]string{"g": {"left"}, "left": {"g.a", "join"}} {
		got, err := d.BranchSkips("pick", []string{follow})
		equal(t, follow, []any{got, err}, []any{want, nil})
	}
	_, err := d.BranchSkips("pick", []string{"lefty"})
	equal(t, "error", fmt.Sprint(err), `the branch "lefty" is neither a task nor a group of DAG "d"; did you mean "left"?`)
}

// layers builds size tasks in layers of the given width, each task below the whole layer before it.
func layers(size, width int) *DAG {
	d := &DAG{ID: "layers"}
	var above, current []string
	for i := range size {
		if i%width == 0 {
			above, current = current, nil
		}
		current = append(current, fmt.Sprint("t", i))
		d.Tasks = append(d.Tasks, &Task{ID: current[i%width], Operator: "empty", Upstream: above, PriorityWeight: 1})
	}
	return d
}

func TestLongestChain(t *testing.T) {
	d := layers(50_000, 1)
	equal(t, "priority", d.Priority("t0"), 50_000)
	equal(t, "ancestors", len(d.Ancestors("t49999")), 49_999)
}

func BenchmarkPriority(b *testing.B) {
	for _, width := range []int{1, 10, 100} {
		b.Run(fmt.Sprint("width=", width), func(b *testing.B) {
			tasks := layers(10_000, width).Tasks
			for b.Loop() {
				(&DAG{Tasks: tasks}).Priority("t0")
			}
		})
	}
}

func BenchmarkDecode(b *testing.B) {
	document := string(Encode(layers(10_000, 1)))
	for b.Loop() {
		decode(b, document)
	}
}
