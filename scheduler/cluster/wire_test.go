package cluster

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/scheduler/core"
)

var update = flag.Bool("update", false, "write testdata/wire.txt")

// describe lists the JSON members of a type, a line for each, as in "Trigger.DagID string".
func describe(path string, t reflect.Type) (lines []string) {
	switch {
	case t.Kind() == reflect.Pointer:
		return describe(path, t.Elem())
	case t.Implements(reflect.TypeFor[json.Marshaler]()):
		return []string{path + " " + t.Name()}
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Map:
		return describe(path+"[]", t.Elem())
	case t.Kind() != reflect.Struct:
		return []string{path + " " + t.Kind().String()}
	case t.NumField() == 0:
		return []string{path + " {}"}
	}
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.IsExported() && !field.Anonymous && name != "-" {
			lines = append(lines, describe(path+"."+cmp.Or(name, field.Name), field.Type)...)
		}
	}
	return lines
}

// A line may be added to the file. One that is changed or taken out breaks an upgrade in which two releases run together.
func TestTheNamesBetweenReplicasStay(t *testing.T) {
	lines := describe("inbox", reflect.TypeFor[inboxEntry]())
	lines = append(lines, describe("feed", reflect.TypeFor[FeedEntry]())...)
	for _, command := range commands {
		lines = append(lines, describe(command.name, command.commandType)...)
		lines = append(lines, describe(command.name+"=>", command.answerType)...)
	}
	for _, kind := range slices.Sorted(maps.Keys(refusalKinds)) {
		lines = append(lines, "refusal "+kind)
	}
	got := strings.Join(lines, "\n") + "\n"
	if *update {
		if err := os.WriteFile("testdata/wire.txt", []byte(got), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	content, err := os.ReadFile("testdata/wire.txt")
	if err != nil {
		t.Fatal(err)
	}
	want := strings.Split(strings.TrimSpace(string(content)), "\n")
	for _, line := range want {
		if !slices.Contains(lines, line) {
			t.Errorf("%q is gone, and a replica of the last release still sends or reads it", line)
		}
	}
	for _, line := range lines {
		if !slices.Contains(want, line) {
			t.Errorf("%q is new: run this test with -update", line)
		}
	}
}

func TestEveryCommandHasAName(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), filepath.Join("..", "core", "commands.go"), nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	others, err := filepath.Glob(filepath.Join("..", "core", "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	var source strings.Builder
	for _, name := range others {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		source.Write(content)
	}
	var declared, registered []string
	ast.Inspect(file, func(node ast.Node) bool {
		spec, ok := node.(*ast.TypeSpec)
		if ok && (strings.Contains(source.String(), " "+spec.Name.Name+") apply(") || strings.Contains(source.String(), "("+spec.Name.Name+") apply(")) {
			declared = append(declared, spec.Name.Name)
		}
		return true
	})
	for _, command := range commands {
		registered = append(registered, command.commandType.Name())
	}
	slices.Sort(declared)
	slices.Sort(registered)
	if !slices.Equal(declared, registered) {
		t.Errorf("the core has the commands\n%v\nand these have names:\n%v", declared, registered)
	}
}

func TestARequestSurvivesTheInbox(t *testing.T) {
	sent := core.Trigger{DagID: "d", Conf: `{"a": "<&>"}`}
	content, err := encodeRequest(NewRequest(sent))
	if err != nil {
		t.Fatal(err)
	}
	read := decodeRequest(models.InboxRow{ID: "1", Content: content})
	if read.Command != any(sent) || read.InboxID != "1" || read.Refusal != nil {
		t.Errorf("got %+v", read)
	}
	for _, content := range []string{`{"Name": "FromANewerRelease"}`, `{"Name": "Trigger", "Command": 7}`, `not JSON`} {
		read := decodeRequest(models.InboxRow{ID: "2", Content: []byte(content)})
		if !errors.Is(read.Refusal, refusal.ErrUnavailable) || !strings.Contains(fmt.Sprint(read.Refusal), "does not know") {
			t.Errorf("%s: got %v", content, read.Refusal)
		}
	}
}
