package python

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"unicode"

	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	requirementsName = "requirements.txt"
	lockName         = "requirements.lock"
	// LockFile is stored with an upload that has a requirements.txt, and lists the versions that were resolved for it.
	LockFile = ".baram/" + lockName
)

// requirements is all that an installer reads.
type requirements struct {
	// files holds requirements.txt and the uploaded files that it names, such as wheels and further lists.
	files map[string][]byte
	key   string
	// lock is nil unless the upload has one that was resolved for these same files.
	lock []byte
}

func newRequirements(files map[string][]byte) *requirements {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		parts = append(parts, name, string(files[name]))
	}
	return &requirements{files: files, key: digest(parts...)}
}

func (r *requirements) lockHeader() string { return "# Resolved for " + r.key + "\n" }

// readRequirements returns nil for an upload that asks for no package.
func readRequirements(dir string) (*requirements, error) {
	upload, files := os.DirFS(dir), map[string][]byte{}
	err := collect(upload, requirementsName, files)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(files[requirementsName]) == 0 {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", requirementsName, err)
	}
	wanted := newRequirements(files)
	if lock, _ := fs.ReadFile(upload, LockFile); bytes.HasPrefix(lock, []byte(wanted.lockHeader())) {
		wanted.lock = lock
	}
	return wanted, nil
}

// collect adds a list of requirements, and what it names, to files. The list loses its comments and blank lines, so
// that they make no new environment.
func collect(upload fs.FS, name string, files map[string][]byte) error {
	content, err := fs.ReadFile(upload, name)
	if err != nil {
		return err
	}
	// PowerShell writes the output of pip freeze as UTF-16.
	if content, _, err = transform.Bytes(utf.BOMOverride(transform.Nop), content); err != nil {
		return err
	}
	var lines []string
	for line := range strings.Lines(string(content)) {
		line, _, _ = strings.Cut(" "+line, " #")
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	files[name] = []byte(strings.Join(lines, "\n"))
	for _, line := range lines {
		words := strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || r == '=' || r == '[' })
		for i, word := range words {
			target := path.Join(path.Dir(name), strings.TrimPrefix(word, "file:"))
			_, seen := files[target]
			switch {
			case seen || i == 0 && !strings.ContainsAny(word, "./"): // A package's name, even if a folder has it too.
			case i == 1 && slices.Contains([]string{"-r", "-c", "--requirement", "--constraint"}, words[0]):
				_ = collect(upload, target, files) // If it is missing, the installer will say so.
			default:
				collectTree(upload, target, files)
			}
		}
	}
	return nil
}

func collectTree(upload fs.FS, root string, files map[string][]byte) {
	_ = fs.WalkDir(upload, root, func(name string, _ fs.DirEntry, _ error) error {
		if content, err := fs.ReadFile(upload, name); err == nil && files[name] == nil && name != LockFile {
			files[name] = content
		}
		return nil
	})
}
