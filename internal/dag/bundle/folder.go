package bundle

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/refusal"
)

// ReadPath reads a folder, a single file or an archive from disk, as an upload of it would be read.
func ReadPath(name string, limits Limits) (Files, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		c := newCollector(limits.upload(), "max_upload_size")
		if err := c.addFromDisk(filepath.Base(name), name); err != nil {
			return nil, err
		}
		return unpackLone(c.files, limits)
	}
	listing, err := List(name)
	if err != nil {
		return nil, err
	}
	files, unreadable, err := listing.Read(limits)
	if err == nil && len(unreadable) > 0 {
		err = unreadable
	}
	return files, err
}

// Listing is what a folder held at one moment, without the contents. Links are followed, as in Airflow.
type Listing struct {
	// Root is the folder's path with every link resolved, so that a folder swapped meanwhile is read from one side only.
	Root string
	// Folders are the places on disk where a change could alter the listing.
	Folders []string

	entries    []entry
	unreadable dag.Problems
}

type entry struct {
	name           string
	size, modified int64
	mode           fs.FileMode
}

// List walks a folder. It passes over litter, virtual environments and the folders in except.
func List(folder string, except ...string) (*Listing, error) {
	root, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return nil, err
	}
	var barred []string
	for _, name := range except {
		if resolved, err := filepath.EvalSymlinks(name); err == nil {
			barred = append(barred, resolved)
		}
	}
	l := &Listing{Root: root}
	return l, l.walk(".", root, barred)
}

// walk lists the folder that is called name in the bundle and lies at place on disk. Barred holds the folders above
// it too, so that a link back to one of them is not followed.
func (l *Listing) walk(name, place string, barred []string) error {
	children, err := os.ReadDir(place)
	if err != nil && name == "." {
		return err
	}
	if err != nil {
		l.unreadable = noteUnreadable(l.unreadable, name, err)
	}
	if name != "." && slices.ContainsFunc(children, func(child fs.DirEntry) bool { return child.Name() == "pyvenv.cfg" }) {
		return nil
	}
	l.Folders, barred = append(l.Folders, place), append(barred, place)
	for _, child := range children {
		if len(l.entries) > maxFiles || len(l.Folders) > 2*maxFiles {
			return refusal.New(refusal.ErrTooLarge, "the folder has more than %d files: move out those that no task needs", maxFiles)
		}
		if IsLitter(child.Name()) {
			continue
		}
		childName, childPlace := path.Join(name, child.Name()), filepath.Join(place, child.Name())
		info, err := os.Stat(childPlace)
		if err == nil && child.Type()&fs.ModeSymlink != 0 {
			childPlace, err = filepath.EvalSymlinks(childPlace)
			if err == nil && !info.IsDir() {
				l.Folders = append(l.Folders, filepath.Dir(childPlace))
			}
		}
		switch {
		case err != nil:
			l.unreadable = noteUnreadable(l.unreadable, childName, err)
		case info.Mode().IsRegular():
			l.entries = append(l.entries, entry{childName, info.Size(), info.ModTime().UnixNano(), info.Mode()})
		case info.IsDir() && !slices.Contains(barred, childPlace):
			if err := l.walk(childName, childPlace, barred); err != nil {
				return err
			}
		}
	}
	return nil
}

// noteUnreadable adds a file's problem, unless the file is simply gone, as the target of a dangling link is.
func noteUnreadable(problems dag.Problems, name string, err error) dag.Problems {
	if errors.Is(err, fs.ErrNotExist) {
		return problems
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return append(problems, dag.Problem{File: name, Message: fmt.Sprintf("it cannot be read: %v", err)})
}

// Same reports whether two listings have the same files, as far as sizes and times tell.
func (l *Listing) Same(other *Listing) bool {
	return other != nil && l.Root == other.Root && slices.Equal(l.entries, other.entries) && slices.Equal(l.unreadable, other.unreadable)
}

// Read reads the listed files, and says which files and folders it could not.
func (l *Listing) Read(limits Limits) (files Files, unreadable dag.Problems, err error) {
	c := newCollector(limits.unpacked(), "max_unpacked_size")
	unreadable = slices.Clone(l.unreadable)
	for _, file := range l.entries {
		if file.size > c.left {
			return nil, nil, c.spend(file.size)
		}
		err := c.addFromDisk(file.name, filepath.Join(l.Root, file.name))
		if errors.Is(err, refusal.ErrTooLarge) {
			return nil, nil, err
		}
		if err != nil {
			unreadable = noteUnreadable(unreadable, file.name, err)
		}
	}
	files, err = c.finish()
	return files, unreadable, err
}

func (c *collector) addFromDisk(name, place string) error {
	file, err := os.Open(place)
	if err != nil {
		return err
	}
	return errors.Join(c.add(name, file), file.Close())
}
