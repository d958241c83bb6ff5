package load

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/dag"
)

// Document either gives problems, or a document that loads and decodes as itself.
func FuzzLoad(f *testing.F) {
	f.Add(everything(f))
	f.Add(dag.Encode(load(f, everything(f))))
	stories, err := os.ReadFile("testdata/problems.txt")
	equal(f, "reading", err, nil)
	for _, story := range strings.Split(string(stories), "=== ")[1:] {
		_, rest, _ := strings.Cut(story, "\n")
		src, _, _ := strings.Cut(rest, "-->\n")
		f.Add([]byte(src))
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		LikenessOf(src)
		MaskSource(src)
		d, _, err := Document("dags/d.yaml", src, testOptions)
		if err != nil {
			if problems, _ := errors.AsType[dag.Problems](err); len(problems) == 0 {
				t.Fatalf("an error without problems: %v", err)
			}
			return
		}
		document := dag.Encode(d)
		loaded, _, err := Document("dags/d.yaml", document, testOptions)
		if err != nil || !bytes.Equal(dag.Encode(loaded), document) || !bytes.Equal(dag.Encode(decode(t, string(document))), document) {
			t.Fatalf("%s\ndoes not load as itself: %v", document, err)
		}
		if _, err := d.Timetable(); err != nil {
			t.Fatalf("a DAG that loads has no timetable: %v", err)
		}
	})
}
