package baram

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

// The header of an if or a switch may declare what it tests. Any other statement there is a step that a reader overlooks.
func TestNoHeaderHasASideEffect(t *testing.T) {
	files := token.NewFileSet()
	check := func(header ast.Stmt) {
		assignment, ok := header.(*ast.AssignStmt)
		if header != nil && (!ok || assignment.Tok != token.DEFINE) {
			t.Errorf("%s: put the statement on a line of its own", files.Position(header.Pos()))
		}
	}
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return filepath.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, ".gen.go"):
			return nil
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.IfStmt:
				check(node.Init)
			case *ast.SwitchStmt:
				check(node.Init)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
