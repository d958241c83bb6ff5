package uploads

import (
	"bytes"
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/dag/bundle"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
)

// rememberingParser spares a synced folder from running every Python file again whenever one file changes.
type rememberingParser struct {
	bundle.PythonParser
	// result came from files with these hashes, parsed for this Airflow.
	hashes  map[string]string
	airflow int
	result  *bundle.PythonResult
	// parsedAt says when each file of the result was run.
	parsedAt map[string]time.Time
}

// Parse runs again the files that a change may affect, and those that failed last time.
func (p *rememberingParser) Parse(ctx context.Context, files bundle.Files, paths []string, airflow int) (*bundle.PythonResult, error) {
	hashes := make(map[string]string, len(files))
	for name, content := range files {
		hashes[name] = record.Hash(content)
	}
	result, stale := &bundle.PythonResult{Files: map[string]bundle.PythonFile{}}, paths
	reuse := p.result != nil && p.airflow == airflow && p.onlyLeavesChanged(files, hashes, paths)
	if reuse {
		result.Extra = p.result.Extra
		stale = slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
			last, ok := p.result.Files[name]
			result.Files[name] = last
			return ok && len(last.Errors) == 0 && hashes[name] == p.hashes[name]
		})
	}
	if !reuse || len(stale) > 0 {
		fresh, err := p.PythonParser.Parse(ctx, files, stale, airflow)
		if err != nil {
			return nil, err
		}
		maps.Copy(result.Files, fresh.Files)
		result.Extra = fresh.Extra
	}
	parsedAt := map[string]time.Time{}
	for _, name := range paths {
		parsedAt[name] = p.parsedAt[name]
	}
	now := models.Now()
	for _, name := range stale {
		parsedAt[name] = now
	}
	p.hashes, p.airflow, p.result, p.parsedAt = hashes, airflow, result, parsedAt
	return result, nil
}

// forget has the next Parse run a file again.
func (p *rememberingParser) forget(name string) {
	if p.result != nil {
		delete(p.result.Files, name)
	}
}

// forgetChanges is for when the files' changes to variables have been made, which must not be made again without a parse.
func (p *rememberingParser) forgetChanges() {
	if p.result == nil {
		return
	}
	for name, file := range p.result.Files {
		file.Changes = nil
		p.result.Files[name] = file
	}
}

// onlyLeavesChanged reports whether every file that was added, changed or removed is a DAG file that no other Python
// file names, and so cannot have been imported.
func (p *rememberingParser) onlyLeavesChanged(files bundle.Files, hashes map[string]string, paths []string) bool {
	either := maps.Clone(hashes)
	maps.Copy(either, p.hashes)
	for name := range either {
		if hashes[name] == p.hashes[name] {
			continue
		}
		_, wasDAGFile := p.result.Files[name]
		module := strings.TrimSuffix(path.Base(name), ".py")
		if !wasDAGFile && !slices.Contains(paths, name) || module == "__init__" {
			return false
		}
		for other, content := range files {
			if other != name && path.Ext(other) == ".py" && bytes.Contains(content, []byte(module)) {
				return false
			}
		}
	}
	return true
}
