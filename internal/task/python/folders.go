package python

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/baram-dev/baram/internal/task/process"
)

const (
	// readyName is the file that marks a folder as complete. Its time is that of the folder's last use.
	readyName  = ".ready"
	keptUnused = 30 * 24 * time.Hour
)

// buildOnce has build fill dir, unless this or another process has done so. A virtualenv holds its own path, so it
// cannot be built elsewhere and moved into place.
func buildOnce(ctx context.Context, dir string, build func() error) error {
	if markUsed(dir) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return err
	}
	lock, err := os.Create(dir + ".lock")
	if err != nil {
		return err
	}
	defer lock.Close()
	for {
		err = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			break
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(50 * time.Millisecond):
		}
	}
	if err != nil || markUsed(dir) {
		return err
	}
	removeUnused(filepath.Dir(dir), time.Now(), false) // It makes room.
	if err := process.RemoveAll(dir); err != nil {     // What a crash has left.
		return err
	}
	if err := build(); err != nil {
		_ = process.RemoveAll(dir)
		return err
	}
	return os.WriteFile(filepath.Join(dir, readyName), nil, 0o600)
}

// markUsed reports whether the folder is complete.
func markUsed(dir string) bool {
	now := time.Now()
	err := os.Chtimes(filepath.Join(dir, readyName), now, now)
	return !errors.Is(err, os.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
}

// RemoveUnused removes, or in a dry run only counts, the folders that were last used before a time. It spares those
// used within keptUnused, where a long task may still run. What is removed is built again if it is ever needed.
func (r *Runtime) RemoveUnused(before time.Time, dryRun bool) int {
	return removeUnused(r.options.Dir, before, dryRun)
}

func removeUnused(parent string, before time.Time, dryRun bool) (removed int) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		marker := filepath.Join(parent, entry.Name(), readyName)
		if info, err := os.Stat(marker); err == nil && time.Since(info.ModTime()) > keptUnused && info.ModTime().Before(before) {
			removed++
			if !dryRun && os.Remove(marker) == nil {
				_ = process.RemoveAll(filepath.Dir(marker))
			}
		}
	}
	return removed
}

// WriteFiles writes an upload into a new folder of the supervisor's home. The caller removes it.
func (r *Runtime) WriteFiles(files map[string][]byte) (string, error) {
	dir, err := os.MkdirTemp(r.processes.Home(), "python-")
	if err != nil {
		return "", err
	}
	if err := writeFiles(dir, files); err != nil {
		_ = process.RemoveAll(dir)
		return "", err
	}
	return dir, nil
}

func writeFiles(dir string, files map[string][]byte) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for name, content := range files {
		if err := root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			return err
		}
		if err := root.WriteFile(name, content, 0o700); err != nil {
			return err
		}
	}
	return nil
}
