package python

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestOnlyLongUnusedFoldersAreRemoved(t *testing.T) {
	r := New(nil, Options{Dir: t.TempDir()})
	defer r.Close()
	daysAgo := func(days int) time.Time { return time.Now().AddDate(0, 0, -days) }
	for name, days := range map[string]int{"recent": 29, "old": 40, "older": 100} {
		dir := filepath.Join(r.options.Dir, name)
		if err := os.Mkdir(dir, 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, readyName), nil, 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(filepath.Join(dir, readyName), time.Time{}, daysAgo(days)); err != nil {
			t.Fatal(err)
		}
	}
	removed := [3]int{r.RemoveUnused(daysAgo(0), true), r.RemoveUnused(daysAgo(90), false), r.RemoveUnused(daysAgo(0), false)}
	if left, _ := os.ReadDir(r.options.Dir); removed != [3]int{2, 1, 1} || len(left) != 1 || left[0].Name() != "recent" {
		t.Errorf("removed %v, and left %v", removed, left)
	}
}
