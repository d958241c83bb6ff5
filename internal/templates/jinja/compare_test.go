package jinja_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os/exec"
	"slices"
	"testing"

	"github.com/baram-dev/baram/internal/templates/jinja"
	"github.com/baram-dev/baram/testkit/testdb"
)

var (
	seed  = flag.Uint64("seed", 1, "of the generated templates")
	count = flag.Int("templates", 2000, "how many templates to compare with Jinja2")
)

// Each generated template gives the text that Jinja2 gives, or fails as it does there.
func TestGeneratedTemplatesAgreeWithJinja2(t *testing.T) {
	python := testdb.Need(t, "python3")
	if err := exec.Command(python, "-c", "import jinja2").Run(); err != nil {
		testdb.Need(t, "Jinja2 for python3")
	}
	next := jinja.Generator(t, *seed)
	var sources []string
	for seen := map[string]bool{}; len(sources) < *count; {
		if src := next(); !seen[src] {
			seen[src], sources = true, append(sources, src)
		}
	}
	slices.SortStableFunc(sources, func(a, b string) int { return len(a) - len(b) }) // The first failures are the easiest to read.
	input, _ := json.Marshal(sources)
	command := exec.CommandContext(t.Context(), python, "testdata/render.py", jinja.Data)
	command.Stdin, command.Stderr = bytes.NewReader(input), t.Output()
	var expected []*string
	if output, err := command.Output(); err != nil || json.Unmarshal(output, &expected) != nil {
		t.Fatalf("Jinja2 gave %.200q, %v", output, err)
	}
	rendered, differences := 0, 0
	for i, src := range sources {
		got, err := jinja.RenderText(src)
		switch want := expected[i]; {
		case want == nil && err != nil:
		case want != nil && err == nil && got == *want:
			rendered++
		default:
			differences++
			if differences <= 30 {
				text, _ := json.Marshal(want)
				t.Errorf("%q\n    gave %q, %v\n  Jinja2 %s", src, got, err, text)
			}
		}
	}
	t.Logf("seed %d: of %d templates, %d render alike and %d differ; the rest fail in both", *seed, len(sources), rendered, differences)
	if rendered < len(sources)*2/3 {
		t.Error("too few templates render for the comparison to mean much")
	}
}
