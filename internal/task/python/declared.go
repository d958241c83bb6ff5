package python

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/baram-dev/baram/internal/dag/bundle"
	"github.com/baram-dev/baram/internal/task/process"
)

// Declared implements bundle.PythonParser.
func (p Parser) Declared(ctx context.Context, files bundle.Files, paths []string) (int, error) {
	mayImport := mayImportSDK(files)
	if files[requirementsName] == nil && !mayImport {
		return 0, nil
	}
	dir, err := p.write(files)
	if err != nil {
		return 0, err
	}
	defer process.RemoveAll(dir) //nolint:errcheck // The supervisor removes what is left.
	wanted, err := readRequirements(dir)
	if err != nil {
		return 0, err
	}
	if wanted != nil {
		if pin := wanted.airflowPin(); pin.major != 0 {
			return pin.major, nil
		}
	}
	if !mayImport {
		return 0, nil
	}
	imports, err := p.Runtime.importsSDK(ctx, dir, dagFiles(paths))
	if err != nil || !imports {
		return 0, err
	}
	return 3, nil
}

// mayImportSDK spares most uploads for Airflow 2 a start of Python.
func mayImportSDK(files bundle.Files) bool {
	for name, content := range files {
		if path.Ext(name) == ".py" && bytes.Contains(content, []byte("airflow")) && bytes.Contains(content, []byte("sdk")) {
			return true
		}
	}
	return false
}

// dagFiles leaves out the plugins, among which Airflow looks for no DAG.
func dagFiles(paths []string) []string {
	return slices.DeleteFunc(append([]string{}, paths...), func(path string) bool { return strings.HasPrefix(path, "plugins/") })
}

// importsSDK reports whether a DAG file in a folder, or a module that it loads, has an unguarded import of airflow.sdk.
func (r *Runtime) importsSDK(ctx context.Context, dir string, paths []string) (bool, error) {
	own, err := r.configured(ctx)
	if err != nil {
		return false, err
	}
	sdk, err := r.unpackSDK()
	if err != nil {
		return false, err
	}
	order, _ := json.Marshal(map[string]any{"root": dir, "files": paths}) // Strings always encode.
	orderFile := dir + ".json"
	if err := os.WriteFile(orderFile, order, 0o600); err != nil {
		return false, err
	}
	defer os.Remove(orderFile)
	var output bytes.Buffer
	script := filepath.Join(sdk, "baram_sdk", "runtime", "imports.py")
	if err := r.command(ctx, "", &output, own.Program, "-I", "-S", script, orderFile); err != nil {
		return false, fmt.Errorf("look for imports of airflow.sdk: %w", err)
	}
	return strings.TrimSpace(output.String()) == "true", nil
}
