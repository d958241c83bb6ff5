package process

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestScratchFoldersAreAlwaysNew(t *testing.T) {
	s, err := Open(t.TempDir(), time.Second)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	used := map[string]bool{}
	for round := range 4 {
		dir, _ := s.Scratch()
		if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 || used[dir] {
			t.Fatalf("%s was used before, or holds %v: %v", dir, entries, err)
		}
		used[dir] = true
		if os.WriteFile(filepath.Join(dir, "left"), nil, 0o600) != nil || s.Discard(dir) != nil {
			t.Fatal("cannot fill and discard", dir)
		}
		if spares, _ := filepath.Glob(filepath.Join(s.Home(), "scratch-*")); round == 1 {
			_ = os.Remove(spares[0]) // As a cleaner of old files would.
		}
	}
}
