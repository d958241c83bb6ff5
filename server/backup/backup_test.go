package backup

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/testkit/testdb"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func archiveOf(t *testing.T, store *models.Store) []byte {
	t.Helper()
	snapshot, err := Take(t.Context(), store)
	check(t, err)
	var archive bytes.Buffer
	check(t, errors.Join(snapshot.Archive(&archive), snapshot.Close()))
	return archive.Bytes()
}

func names(t *testing.T, dir string) (all string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	check(t, err)
	for _, entry := range entries {
		all += entry.Name() + " "
	}
	return all
}

// Like a task, the writer stores a log and then commits its result, here two rows that belong together.
func TestABackupUnderWritesIsOneMoment(t *testing.T) {
	live := testdb.Database{DataDir: filepath.Join(t.TempDir(), "data?#% 서울")}
	store := live.Open(t)
	ctx, stop := context.WithCancel(t.Context())
	acknowledged := make(chan int)
	var writer sync.WaitGroup
	defer writer.Wait()
	defer stop()
	writer.Go(func() {
		for n := 1; ctx.Err() == nil; n++ {
			name := fmt.Sprint(n)
			err := errors.Join(
				store.AppendLog(t.Context(), models.LogChunk{AttemptID: name, Round: 1, Content: bytes.Repeat([]byte(name), 4000)}),
				store.Write(t.Context(), func(tx *gorm.DB) error {
					return errors.Join(tx.Create(&record.EventLog{Event: name}).Error, tx.Create(&record.Dataset{URI: name}).Error)
				}))
			if err != nil {
				t.Error(err)
			}
			select {
			case acknowledged <- n:
			default:
			}
		}
	})

	for range 3 {
		before := <-acknowledged
		restored := testdb.Database{DataDir: filepath.Join(t.TempDir(), "new")}
		check(t, Restore(t.Context(), bytes.NewReader(archiveOf(t, store)), restored.DataDir))
		if got := names(t, restored.DataDir); got != "baram.db logs.db " {
			t.Errorf("restored %s", got)
		}
		copied := restored.Open(t)
		var entries, datasets int64
		check(t, copied.Read(ctx).Model(&record.EventLog{}).Count(&entries).Error)
		check(t, copied.Read(ctx).Model(&record.Dataset{}).Count(&datasets).Error)
		chunks, err := copied.ReadLog(ctx, fmt.Sprint(entries), 0, 0, 1)
		check(t, err)
		if entries != datasets || entries < int64(before) || len(chunks) != 1 {
			t.Errorf("after %d commits, the copy has %d and %d rows, and %d chunks of the last log", before, entries, datasets, len(chunks))
		}
	}
}

func TestNoCopyIsLeftInTheDataFolder(t *testing.T) {
	live := testdb.Database{DataDir: t.TempDir()}
	store := live.Open(t)
	abandoned := filepath.Join(live.DataDir, ".snapshot-1")
	check(t, os.WriteFile(abandoned, nil, 0o600))
	check(t, os.Chtimes(abandoned, time.Time{}, time.Now().Add(-2*time.Hour)))
	archiveOf(t, store)
	if left := names(t, live.DataDir); strings.Contains(left, "snapshot") {
		t.Errorf("the folder has %s", left)
	}
}

func TestBadArchivesChangeNothing(t *testing.T) {
	whole := archiveOf(t, testdb.SQLite(t))
	flipped := bytes.Clone(whole)
	flipped[len(flipped)/2] ^= 1
	var foreign bytes.Buffer
	packed := gzip.NewWriter(&foreign)
	archive := tar.NewWriter(packed)
	check(t, errors.Join(archive.WriteHeader(&tar.Header{Name: "../baram.db"}), archive.Close(), packed.Close()))

	for name, bad := range map[string][]byte{
		"empty": nil, "text": []byte(`{"detail": "no"}`), "half": whole[:len(whole)/2], "no checksum": whole[:len(whole)-4],
		"flipped": flipped, "foreign": foreign.Bytes(),
	} {
		dir := t.TempDir()
		nightly := filepath.Join(dir, "nightly.tar.gz")
		check(t, Save(bytes.NewReader(whole), nightly))
		for _, err := range []error{Save(bytes.NewReader(bad), nightly), Restore(t.Context(), bytes.NewReader(bad), dir)} {
			if err == nil || !strings.Contains(err.Error(), "not a whole backup") {
				t.Errorf("%s: %v", name, err)
			}
		}
		if kept, _ := os.ReadFile(nightly); !bytes.Equal(kept, whole) || names(t, dir) != "nightly.tar.gz " {
			t.Errorf("%s: the folder has %s, and %d of %d bytes", name, names(t, dir), len(kept), len(whole))
		}
	}
}

func TestRestoreRefuses(t *testing.T) {
	live := testdb.Database{DataDir: t.TempDir()}
	store := live.Open(t)
	if err := Restore(t.Context(), bytes.NewReader(archiveOf(t, store)), live.DataDir); err == nil || !strings.Contains(err.Error(), "already has baram.db") {
		t.Errorf("over a database: %v", err)
	}
	check(t, store.Write(t.Context(), func(tx *gorm.DB) error {
		return tx.Exec("INSERT INTO schema_versions (version_id, is_applied) VALUES (9999, TRUE)").Error
	}))
	dir := t.TempDir()
	if err := Restore(t.Context(), bytes.NewReader(archiveOf(t, store)), dir); err == nil || !strings.Contains(err.Error(), "newer Baram") || names(t, dir) != "" {
		t.Errorf("from a newer release: %v, leaving %s", err, names(t, dir))
	}
}
