package runner

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/baram-dev/baram/internal/task/process"
	"github.com/baram-dev/baram/internal/task/protocol"
)

// An upload carries no modes, so every file may be run.
const readOnly = 0o555

// UseFiles calls use with the folder that the launches of a fileset have.
func (r *Runner) UseFiles(ctx context.Context, fileset string, use func(ctx context.Context, dir string)) error {
	dir, release, err := r.filesets.get(ctx, fileset, func() (string, error) { return r.unpack(ctx, r.backend, fileset) })
	defer release()
	if err == nil {
		use(ctx, dir)
	}
	return err
}

// unpack writes a fileset to a read-only folder. The folder is named after it, so that a warm interpreter which outlives
// the cache's entry finds its modules in the same place again.
func (r *Runner) unpack(ctx context.Context, source protocol.Source, fileset string) (string, error) {
	dir := filepath.Join(r.processes.Home(), "files-"+filepath.Base(fileset))
	if err := writeFiles(ctx, source, fileset, dir); err != nil {
		_ = process.RemoveAll(dir)
		return "", fmt.Errorf("fetch the DAG's files: %w", err)
	}
	return dir, nil
}

func writeFiles(ctx context.Context, source protocol.Source, fileset, dir string) error {
	var files []protocol.File
	if fileset != "" {
		var err error
		files, err = source.Files(ctx, fileset)
		if err != nil {
			return err
		}
	}
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	for _, file := range files {
		if !filepath.IsLocal(file.Path) {
			return fmt.Errorf("%s lies outside the upload", file.Path)
		}
		content, err := source.Blob(ctx, file.Hash)
		if err != nil {
			return fmt.Errorf("%s: %w", file.Path, err)
		}
		path := filepath.Join(dir, file.Path)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := writeProgram(path, content); err != nil {
			return err
		}
	}
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		return os.Chmod(path, readOnly)
	})
}

// writeProgram holds off forks while the file is open. A child would keep the descriptor until its exec, and running the
// file in that moment fails with "text file busy".
func writeProgram(path string, content []byte) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, content, readOnly)
}
