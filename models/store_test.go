package models_test

import (
	"errors"
	"strings"
	"testing"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/testkit/testdb"
)

func TestNewerDatabaseIsRefused(t *testing.T) {
	testdb.EachDatabase(t, func(t *testing.T, database testdb.Database) {
		store := database.Open(t)
		err := store.Write(t.Context(), func(tx *gorm.DB) error {
			return tx.Exec("INSERT INTO schema_versions (version_id, is_applied) VALUES (9999, TRUE)").Error
		})
		if err := errors.Join(err, store.Close()); err != nil {
			t.Fatal(err)
		}
		if _, err := models.Open(t.Context(), database.URL, database.DataDir); err == nil || !strings.Contains(err.Error(), "newer Baram") {
			t.Fatalf("got %v", err)
		}
	})
}

func TestSecondServerOnOneSQLiteFileIsRefused(t *testing.T) {
	database := testdb.Database{DataDir: t.TempDir() + "/a folder?#"}
	database.Open(t)
	if _, err := models.Open(t.Context(), "", database.DataDir); err == nil || !strings.Contains(err.Error(), "another Baram") {
		t.Fatalf("got %v", err)
	}
}

func TestFilesAreStoredByContent(t *testing.T) {
	testdb.Each(t, func(t *testing.T, store *models.Store) {
		files := map[string][]byte{"a.sh": []byte("echo\x00\xff"), "lib/copy.sh": []byte("echo\x00\xff"), "lib/__init__.py": nil}
		for range 2 {
			if fileset, err := store.PutFiles(t.Context(), files); err != nil || fileset != models.FilesetHash(files) {
				t.Fatal(fileset, err)
			}
		}
		listed, err := models.FindFiles(store.Read(t.Context()), models.FilesetHash(files))
		if err != nil || len(listed) != len(files) {
			t.Fatal(listed, err)
		}
		for _, file := range listed {
			if content, err := models.FindBlob(store.Read(t.Context()), file.Hash); err != nil || string(content) != string(files[file.Path]) {
				t.Errorf("%s: %q, %v", file.Path, content, err)
			}
		}
	})
}

func TestLogChunksComeBackInOrderAndOnce(t *testing.T) {
	testdb.Each(t, func(t *testing.T, store *models.Store) {
		for _, chunk := range []models.LogChunk{
			{AttemptID: "a", Round: 2, Seq: 0, Content: []byte("3")},
			{AttemptID: "a", Round: 1, Seq: 0, Content: []byte("1")},
			{AttemptID: "a", Round: 1, Seq: 1, Content: []byte("2")},
			{AttemptID: "a", Round: 1, Seq: 1, Content: []byte("again")},
			{AttemptID: "b", Round: 1, Seq: 0, Content: []byte("other")},
		} {
			if err := store.AppendLog(t.Context(), chunk); err != nil {
				t.Fatal(err)
			}
		}
		chunks, err := store.ReadLog(t.Context(), "a", 1, 0, 10)
		if err != nil || len(chunks) != 2 || string(chunks[0].Content)+string(chunks[1].Content) != "23" {
			t.Fatal(chunks, err)
		}
	})
}

func TestAuditEntryCommitsWithTheFirstChangeThatSucceeds(t *testing.T) {
	testdb.Each(t, func(t *testing.T, store *models.Store) {
		ctx := models.WithAudit(t.Context(), &models.Audit{Entry: record.EventLog{Event: "post_pool", Owner: "admin"}})
		create := func(name string) error {
			return store.Write(ctx, func(tx *gorm.DB) error { return tx.Create(&record.Pool{Name: name}).Error })
		}
		if err := create(record.DefaultPool); !errors.Is(err, gorm.ErrDuplicatedKey) {
			t.Fatalf("got %v", err)
		}
		var entries []record.EventLog
		if err := errors.Join(create("a"), create("b"), store.Read(ctx).Find(&entries).Error); err != nil || len(entries) != 1 {
			t.Fatal(entries, err)
		}
	})
}
