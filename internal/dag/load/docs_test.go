package load

import (
	"bytes"
	"os"
	"regexp"
	"testing"

	"github.com/baram-dev/baram/internal/dag/spec"
)

func TestTheReferenceHasEveryFieldAndItsExamplesLoad(t *testing.T) {
	page, err := os.ReadFile("../../../docs/dags.md")
	equal(t, "reading", err, nil)
	for _, fields := range []map[string]*spec.Schema{spec.Get().Document.Properties, spec.Get().Group.Properties, spec.Get().Fields} {
		for name := range fields {
			if !regexp.MustCompile("[`{ ]" + regexp.QuoteMeta(name) + "[`:]").Match(page) {
				t.Errorf("docs/dags.md lacks %s", name)
			}
		}
	}
	examples := regexp.MustCompile("(?s)```yaml\n(dag_id:.*?)```").FindAllSubmatch(page, -1)
	equal(t, "examples", len(examples), bytes.Count(page, []byte("\ndag_id:")))
	for _, example := range examples {
		load(t, example[1])
	}
}
