package load

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/baram-dev/baram/internal/dag"
)

var update = flag.Bool("update", false, "rewrite the messages in testdata/problems.txt, for review")

// Each case in the file is "=== name", a document, "-->", and what Load says about it.
func TestProblems(t *testing.T) {
	text, err := os.ReadFile("testdata/problems.txt")
	if err != nil {
		t.Fatal(err)
	}
	var rewritten strings.Builder
	for _, story := range strings.Split(string(text), "=== ")[1:] {
		name, rest, _ := strings.Cut(story, "\n")
		src, want, _ := strings.Cut(rest, "-->\n")
		_, warnings, err := Document("d.yaml", []byte(src), Options{Files: testOptions.Files, MaxTasks: 10, MaxMapped: 10})
		var got strings.Builder
		if problems, ok := errors.AsType[dag.Problems](err); ok {
			fmt.Fprintln(&got, problems)
		}
		for _, warning := range warnings {
			fmt.Fprintln(&got, "warning:", warning)
		}
		fmt.Fprintf(&rewritten, "=== %s\n%s-->\n%s", name, src, &got)
		if got.Len() == 0 || got.String() != want && !*update {
			t.Errorf("%s:\n got %s\nwant %s", name, &got, want)
		}
	}
	if *update {
		equal(t, "rewriting", os.WriteFile("testdata/problems.txt", []byte(rewritten.String()), 0o600), nil)
	}
}

func TestProblemsOutsideYAML(t *testing.T) {
	for _, c := range []struct{ file, src, want string }{
		{"d.json", "{\"dag_id\": \"d\",\n \"tasks\": [],\n}", "d.json:3:1: this is not valid JSON"},
		{"d.json", "{\"dag_id\": \"서울\", \"tasks\": [],\r\n\t\"tags\": [\"é\", {}]}", `d.json:2:16: an item of tags must be text, not an object`},
		{"d.json", "", "d.json: the file is empty"},
		{"d.json", strings.Repeat("[", 200) + strings.Repeat("]", 200), "d.json:1:101: values are nested more than 100 deep"},
		{"d.yaml", "dag_id: d\ndescription: caf\xe9", "d.yaml:2:17: the file is not UTF-8 text"},
	} {
		if _, _, err := Document(c.file, []byte(c.src), Options{}); !strings.HasPrefix(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestAGeneratedDocumentNamesTheDAGInPlaceOfALine(t *testing.T) {
	_, _, err := Document("d.py", []byte(`{"dag_id":"d","tasks":[{"task_id":"t","operator":"empty","retries":-1}]}`), Options{Generated: true})
	equal(t, "error", fmt.Sprint(err), `d.py: DAG "d": task "t": retries must be at least 0, not -1`)
}

func TestErrorsAreCapped(t *testing.T) {
	src := "dag_id: d\ntasks:\n" + strings.Repeat("- {task_id: t, operator: empty, oops: 1}\n", 500)
	_, _, err := Document("d.yaml", []byte(src), Options{})
	problems, _ := errors.AsType[dag.Problems](err)
	equal(t, "problems", len(problems), maxProblems+1)
}

// Any value of a good document is swapped for any other. Load must refuse the result, or compile it to a document
// that loads as itself.
func TestShuffledDocumentsNeverPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 600 {
		root := newLoader("d.yaml", Options{}).parse(everything(t))
		var slots []**node
		for queue := []*node{root}; len(queue) > 0; queue = queue[1:] {
			queue[0].Anchor = ""
			for i, child := range queue[0].Content {
				slots, queue = append(slots, &queue[0].Content[i]), append(queue, child)
			}
		}
		for range 1 + random.IntN(2) {
			var copied node
			text, err := yaml.Marshal(*slots[random.IntN(len(slots))])
			equal(t, "copying", errors.Join(err, yaml.Unmarshal(text, &copied)), nil)
			*slots[random.IntN(len(slots))] = copied.Content[0]
		}
		src, err := yaml.Marshal(root)
		equal(t, "writing", err, nil)
		if d, _, err := Document("dags/d.yaml", src, testOptions); err == nil {
			again, _, err := Document("dags/d.yaml", dag.Encode(d), testOptions)
			if err != nil || string(dag.Encode(again)) != string(dag.Encode(d)) {
				t.Fatalf("%s\ndid not load as itself: %v", src, err)
			}
		}
	}
}
