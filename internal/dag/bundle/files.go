package bundle

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/baram-dev/baram/internal/refusal"
)

const (
	maxFiles      = 20_000
	maxPathLength = 500
	maxNameLength = 255 // of one file or folder, as on most file systems
)

// Manifest, at the top of an upload, marks the files of a downloaded version. It is hidden, so that no DAG is looked for in it.
const Manifest = ".baram-version.json"

// Limits bound what is read, in bytes. A zero field has its default.
type Limits struct {
	// Upload bounds the parts of a request, and Unpacked the files of an archive or a folder.
	Upload, Unpacked int64
}

func (l Limits) upload() int64   { return cmp.Or(l.Upload, 32<<20) }
func (l Limits) unpacked() int64 { return cmp.Or(l.Unpacked, 128<<20) }

// litter is what tools leave among people's files. Baram's own .baram is here too, so that nobody can upload it.
var litter = []string{
	"__MACOSX", ".DS_Store", "._*", "Thumbs.db", "desktop.ini", "*~", ".*.sw?", ".#*", "..?*",
	".git", ".hg", ".svn", ".worktrees", ".idea", ".vscode", ".ipynb_checkpoints",
	"__pycache__", ".venv", ".tox", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".baram",
}

// IsLitter reports whether a file or folder of this name is never part of a bundle.
func IsLitter(name string) bool {
	return slices.ContainsFunc(litter, func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // The patterns are well-formed.
		return matched
	})
}

// collector gathers files within a budget.
type collector struct {
	files Files
	// left is the bytes that may still come, and setting names the limit that it began as.
	left, limit int64
	setting     string
	entries     int
}

func newCollector(limit int64, setting string) *collector {
	return &collector{files: Files{}, left: limit, limit: limit, setting: setting}
}

func invalid(format string, args ...any) error {
	return refusal.New(refusal.ErrInvalid, format, args...)
}

// spend counts an entry of this size, kept or not, so that nothing endless can be sent.
func (c *collector) spend(size int64) error {
	c.entries++
	if c.entries > maxFiles {
		return refusal.New(refusal.ErrTooLarge, "there are more than %d files: leave out those that no task needs", maxFiles)
	}
	if size < 0 || size > c.left {
		return refusal.New(refusal.ErrTooLarge,
			"the files come to more than %s: leave out those that no task needs, or raise the setting %s",
			formatSize(c.limit), c.setting)
	}
	c.left -= size
	return nil
}

func formatSize(size int64) string {
	if size%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", size>>20)
	}
	return fmt.Sprintf("%d bytes", size)
}

// add reads one file. Its name is as the sender wrote it.
func (c *collector) add(name string, content io.Reader) error {
	name, keep, err := cleanPath(name)
	if err != nil {
		return err
	}
	var data bytes.Buffer
	if _, err := data.ReadFrom(io.LimitReader(content, c.left+1)); err != nil {
		return err
	}
	if err := c.spend(int64(data.Len())); err != nil || !keep {
		return err
	}
	if _, twice := c.files[name]; twice {
		return invalid("two files are named %q: name each by its path, as curl does with -F 'file=@a/x.sql;filename=a/x.sql'", name)
	}
	c.files[name] = bytes.Clone(data.Bytes()) // The buffer has grown in steps, and is up to twice as large.
	return nil
}

// cleanPath returns the path under which a file is kept, or false for litter. Windows tools write backslashes.
func cleanPath(name string) (clean string, keep bool, err error) {
	clean = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	parts := strings.Split(clean, "/")
	switch {
	case len(clean) > maxPathLength || slices.ContainsFunc(parts, func(part string) bool { return len(part) > maxNameLength }):
		return "", false, invalid("the path %.80q… is too long: a path may have %d bytes, and each name in it %d", name, maxPathLength,
			maxNameLength)
	case !utf8.ValidString(clean) || strings.ContainsFunc(clean, unicode.IsControl):
		return "", false, invalid("the path %q is not printable UTF-8 text: rename the file", name)
	case clean == "." || !filepath.IsLocal(clean) || len(parts[0]) == 2 && parts[0][1] == ':':
		return "", false, invalid("the path %q leads out of the upload: name each file by its path within the DAG folder", name)
	}
	return clean, !slices.ContainsFunc(parts, IsLitter), nil
}

// finish returns the files, provided that they can all be written into one folder.
func (c *collector) finish() (Files, error) {
	for name := range c.files {
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			if _, clash := c.files[folder]; clash {
				return nil, invalid("%q is both a file and a folder: rename one of them", folder)
			}
		}
	}
	return c.files, nil
}
