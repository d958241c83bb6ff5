package models_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	"gorm.io/gorm"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/testkit/testdb"
)

func TestEveryDatabaseKeepsNamesAndTimesExactly(t *testing.T) {
	testdb.Each(t, func(t *testing.T, store *models.Store) {
		at := time.Date(2101, 2, 3, 4, 5, 6, 789012000, time.UTC)
		long := strings.Repeat("a", 2999)
		names := []string{"E", "e", "e ", "é", "🙂", strings.Repeat("🙃", 250)}
		err := store.Write(t.Context(), func(tx *gorm.DB) (err error) {
			for _, name := range names {
				err = errors.Join(err, tx.Create(&record.Pool{Name: name}).Error)
			}
			return errors.Join(err, tx.Create([]record.Dataset{{URI: long + "b", CreatedAt: at}, {URI: long + "B", CreatedAt: at}}).Error)
		})
		if err != nil {
			t.Fatal(err)
		}
		db := store.Read(t.Context())
		for _, name := range names {
			var found []string
			if err := db.Model(&record.Pool{}).Where("name = ?", name).Pluck("name", &found).Error; err != nil || len(found) != 1 || found[0] != name {
				t.Errorf("%q finds %q, %v", name, found, err)
			}
		}
		var found []record.Dataset
		if err := db.Where("uri = ? AND created_at = ?", long+"B", at).Find(&found).Error; err != nil || len(found) != 1 || found[0].CreatedAt != at {
			t.Errorf("found %d datasets, %v", len(found), err)
		}
	})
}

func eachShared(t *testing.T, test func(t *testing.T, database testdb.Database)) {
	t.Helper()
	t.Parallel()
	testdb.EachDatabase(t, func(t *testing.T, database testdb.Database) {
		if database.URL != "" {
			test(t, database)
		}
	})
}

func TestServersThatStartTogetherMigrateOnce(t *testing.T) {
	eachShared(t, func(t *testing.T, database testdb.Database) {
		var servers errgroup.Group
		for range 3 {
			servers.Go(func() error {
				store, err := models.Open(t.Context(), database.URL, "")
				if err != nil {
					return err
				}
				return store.Close()
			})
		}
		if err := servers.Wait(); err != nil {
			t.Fatal(err)
		}
		var applied int64
		if err := database.Open(t).Read(t.Context()).Table("schema_versions").Where("version_id = 1").Count(&applied).Error; err != nil || applied != 1 {
			t.Fatal(applied, err)
		}
	})
}

func TestTheDatabaseEndsAFrozenLeadersTransaction(t *testing.T) {
	eachShared(t, func(t *testing.T, database testdb.Database) {
		store := database.Open(t)
		ctx, cancel := context.WithTimeout(t.Context(), 40*time.Second)
		defer cancel()
		frozen, err := store.Begin(ctx, 0)
		if err != nil {
			t.Fatal(err)
		}
		if _, taken, err := store.TakeLead(ctx, models.Lease{}, "other"); err != nil || !taken {
			t.Fatal(taken, err)
		}
		if err := frozen.Commit(); err == nil {
			t.Fatal("the old leader committed after the takeover")
		}
	})
}

func TestMySQLFinishesAnInterruptedMigration(t *testing.T) {
	t.Parallel()
	database := testdb.Database{URL: testdb.MySQLURL(t)}
	err := database.Open(t).Write(t.Context(), func(tx *gorm.DB) error {
		return errors.Join(tx.Exec("DELETE FROM schema_versions WHERE version_id > 0").Error, tx.Exec("DROP TABLE event_logs").Error)
	})
	if err != nil {
		t.Fatal(err)
	}
	var entries []record.EventLog
	if err := database.Open(t).Read(t.Context()).Find(&entries).Error; err != nil {
		t.Fatal(err)
	}
}

func TestBadMySQLURLsNameTheCauseAndHideThePassword(t *testing.T) {
	t.Parallel()
	good := testdb.MySQLURL(t)
	for url, want := range map[string]string{
		"mysql://baram:hunter2@127.0.0.1":                "must have the form",
		"mysql://baram:hunter2/x@127.0.0.1/db":           "percent-encoded",
		strings.Replace(good, "throwaway", "hunter2", 1): "Access denied",
		good + "?tls=true":                               "TLS",
		good + "?tls-ca=dialects_test.go":                "no PEM certificate",
	} {
		if _, err := models.Open(t.Context(), url, ""); err == nil || !strings.Contains(strings.ToLower(err.Error()), strings.ToLower(want)) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", url, err, want)
		}
	}
}

func TestAFileThatMySQLCannotHoldIsRefused(t *testing.T) {
	t.Parallel()
	store := testdb.Database{URL: testdb.MySQLURL(t)}.Open(t)
	var packet int
	if err := store.Read(t.Context()).Raw("SELECT @@max_allowed_packet").Scan(&packet).Error; err != nil {
		t.Fatal(err)
	}
	if err := store.PutBlobs(t.Context(), make([]byte, packet+1)); !errors.Is(err, refusal.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
	fits := make([]byte, packet-64<<10)
	err := store.PutBlobs(t.Context(), fits)
	if back, errBack := models.FindBlob(store.Read(t.Context()), record.Hash(fits)); err != nil || len(back) != len(fits) {
		t.Errorf("%d of %d bytes came back: %v, %v", len(back), len(fits), err, errBack)
	}
}

func TestWaitingTooLongForALockInMySQLIsAnOutage(t *testing.T) {
	t.Parallel()
	store := testdb.Database{URL: testdb.MySQLURL(t)}.Open(t)
	holder, err := store.Begin(t.Context(), 0)
	if err != nil {
		t.Fatal(err)
	}
	defer holder.Rollback()
	if err := store.Read(t.Context()).Exec("SELECT id FROM leader FOR UPDATE NOWAIT").Error; !models.IsOutage(err) {
		t.Errorf("got %v", err)
	}
	if err := store.Read(t.Context()).Exec("SELECT nothing FROM leader").Error; err == nil || models.IsOutage(err) {
		t.Errorf("a mistake gives %v", err)
	}
}

func TestPostgresIgnoresAStricterDefaultIsolation(t *testing.T) {
	t.Parallel()
	database := testdb.Database{URL: testdb.PostgresURL(t)}
	var level string
	err := database.Open(t).Read(t.Context()).Exec(`DO $$ BEGIN
		EXECUTE format('ALTER DATABASE %I SET default_transaction_isolation = serializable', current_database()); END $$`).Error
	err = errors.Join(err, database.Open(t).Read(t.Context()).Raw("SHOW transaction_isolation").Scan(&level).Error)
	if err != nil || level != "read committed" {
		t.Error(level, err)
	}
}
