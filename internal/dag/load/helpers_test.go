package load

import (
	"reflect"
	"testing"

	"github.com/baram-dev/baram/internal/dag"
)

func equal(t testing.TB, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func decode(t testing.TB, document string) *dag.DAG {
	t.Helper()
	d, err := dag.Decode([]byte(document))
	if err != nil {
		t.Fatal(err)
	}
	return d
}
