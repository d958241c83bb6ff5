package operators

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/baram-dev/baram/internal/task/operators/extra"
	"github.com/baram-dev/baram/internal/task/operators/glob"
	"github.com/baram-dev/baram/internal/task/protocol"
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
	pattern := args.Path
	if strings.TrimSpace(pattern) == "" {
		return nil, errors.New("filepath is empty: check what its template gives")
	}
	if !filepath.IsAbs(pattern) {
		base, err := l.baseFolder(ctx, args.ConnID)
		if err != nil {
			return nil, err
		}
		base, err = filepath.Abs(base)
		if err != nil {
			return nil, err
		}
		pattern = strings.TrimSuffix(base, "/") + "/" + pattern
	}
	return nil, args.Sense(ctx, l, "the file "+pattern, func(ctx context.Context) (bool, error) {
		found := findFile(ctx, pattern, args.Recursive)
		if found != "" {
			l.Logf("Found %s", found)
		}
		return found != "", ctx.Err()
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
func findFile(ctx context.Context, pattern string, recursive bool) string {
	for match := range glob.Matches(ctx, pattern, recursive) {
		info, err := os.Stat(match)
		if err != nil {
			continue
		}
		if info.Mode().IsRegular() {
			return match
		}
		if found := fileWithin(ctx, match); found != "" {
			return found
		}
	}
	return ""
}

// fileWithin looks as Python's os.walk does: a link to a folder is neither a file nor followed.
func fileWithin(ctx context.Context, folder string) string {
	if ctx.Err() != nil {
		return ""
	}
	folder = strings.TrimSuffix(folder, "/") + "/"
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		path := folder + entry.Name()
		if !entry.IsDir() && !isFolder(path) {
			return path
		}
		if !entry.IsDir() {
			continue
		}
		if found := fileWithin(ctx, path); found != "" {
			return found
		}
	}
	return ""
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
