package operators

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/baram-dev/baram/internal/operators/extra"
	"github.com/baram-dev/baram/internal/protocol"
)

var (
	// Python's glob, which Airflow uses, gives braces and backslashes no meaning.
	plainInPython = strings.NewReplacer(`\`, `\\`, "{", `\{`, "}", `\}`)
	severalStars  = regexp.MustCompile(`\*+`)
)

func fileSensor(ctx context.Context, l *Launch) (json.RawMessage, error) {
	var args struct {
		Sensor
		Path      string `json:"filepath"`
		ConnID    string `json:"fs_conn_id"`
		Recursive bool   `json:"recursive"`
	}
	if err := l.Render(ctx, &args); err != nil {
		return nil, err
	}
	pattern := strings.TrimSpace(args.Path)
	if pattern == "" {
		return nil, errors.New("filepath is empty: check what its template gives")
	}
	if !path.IsAbs(pattern) {
		base, err := l.baseFolder(ctx, args.ConnID)
		if err != nil {
			return nil, err
		}
		pattern = path.Join(base, pattern)
	}
	return nil, args.Sense(ctx, l, "the file "+pattern, func(ctx context.Context) (bool, error) {
		found, err := findFile(ctx, pattern, args.Recursive)
		if found != "" {
			l.Logf("Found %s", found)
		}
		return found != "", err
	})
}

// baseFolder is where a relative path starts. Airflow's fs_default names the root, and need not exist here.
func (l *Launch) baseFolder(ctx context.Context, connID string) (string, error) {
	conn, err := l.connection(ctx, cmp.Or(connID, "fs_default"))
	if err != nil && (!is[missingConnection](err) || connID != "" && connID != "fs_default") {
		return "", err
	}
	return folderOf(conn)
}

func folderOf(conn protocol.Connection) (string, error) {
	fields, err := extra.Of(conn)
	return cmp.Or(fields.Text("path"), "/"), err
}

func testFolder(_ context.Context, conn protocol.Connection) error {
	folder, err := folderOf(conn)
	if err == nil {
		_, err = os.Stat(folder)
	}
	return err
}

// findFile returns a file that matches, or one that lies in a folder that does.
func findFile(ctx context.Context, pattern string, recursive bool) (found string, err error) {
	glob := plainInPython.Replace(path.Clean(pattern))
	if !recursive {
		glob = severalStars.ReplaceAllString(glob, "*")
	}
	if !doublestar.ValidatePattern(glob) {
		return "", Fatal(fmt.Errorf("filepath %s has a [ that is not closed: write [[] for the character itself", pattern))
	}
	base, glob := doublestar.SplitPattern(glob)
	tree := stoppableFS{os.DirFS(base).(fs.StatFS), ctx.Err}
	err = doublestar.GlobWalk(tree, cmp.Or(glob, "."), func(match string, _ fs.DirEntry) error {
		_ = fs.WalkDir(tree, match, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				found = path.Join(base, name)
				return fs.SkipAll
			}
			return nil
		})
		if found != "" {
			return fs.SkipAll
		}
		return nil
	}, doublestar.WithNoHidden())
	if found != "" {
		return found, nil
	}
	return "", cmp.Or(ctx.Err(), err)
}

// stoppableFS ends a long search by opening no more folders.
type stoppableFS struct {
	fs.StatFS
	stopped func() error
}

func (s stoppableFS) Open(name string) (fs.File, error) {
	if err := s.stopped(); err != nil {
		return nil, err
	}
	return s.StatFS.Open(name)
}
