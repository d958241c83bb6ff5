package models_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/testkit/certtest"
	"github.com/baram-dev/baram/testkit/testdb"
)

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantOutage(t *testing.T, err error) {
	t.Helper()
	if !models.IsOutage(err) || models.IsRefusedForGood(err) {
		t.Fatalf("want an outage, got %v", err)
	}
}

func TestASlowStatementGoesOnAndASilentOneEnds(t *testing.T) {
	t.Parallel()
	testdb.EachShared(t, func(t *testing.T, url string) {
		proxy := testdb.StartProxy(t, url)
		store := testdb.Database{URL: proxy.URL}.Open(t)
		// A page that is read slowly: its connection is in use and quiet, but nobody waits on it.
		page, err := store.Read(t.Context()).Raw("SELECT REPEAT('x', 100000) UNION ALL SELECT REPEAT('y', 100000)").Rows()
		noError(t, err)
		defer page.Close()
		tx, err := store.Begin(t.Context(), 0)
		noError(t, err)
		sleep := map[string]string{"postgres": "SELECT pg_sleep(7.5)", "mysql": "DO SLEEP(7.5)"}[store.Dialect()]
		noError(t, tx.DB.Exec(sleep).Error)
		rows := 0
		for page.Next() {
			rows++
		}
		if rows != 2 || page.Err() != nil {
			t.Fatalf("the page has %d rows: %v", rows, page.Err())
		}

		// A commit takes no context, and the transaction that it leaves behind has the lease locked.
		proxy.Silence()
		wantOutage(t, tx.Commit())
		tx, err = store.Begin(t.Context(), 0)
		noError(t, err)
		noError(t, tx.Commit())
	})
}

func TestAWaitForALockIsNamedWhileItLasts(t *testing.T) {
	t.Parallel()
	store := testdb.Database{URL: testdb.PostgresURL(t)}.Open(t)
	holder := store.Read(t.Context()).Begin()
	noError(t, holder.Exec("SET LOCAL idle_in_transaction_session_timeout = 0").Error)
	noError(t, holder.Exec("LOCK TABLE leader IN SHARE MODE").Error)
	written := make(chan error, 1)
	go func() { written <- store.Write(t.Context(), touchLease) }()
	for !strings.Contains(fmt.Sprint(store.Trouble()), "waiting for a lock") {
		select {
		case err := <-written:
			t.Fatalf("the write has ended with %v", err)
		case <-time.After(100 * time.Millisecond):
		}
	}
	noError(t, holder.Commit().Error)
	noError(t, <-written)
	noError(t, store.Trouble())
}

func TestPgBouncerKeepsTheSessionsSettings(t *testing.T) {
	t.Parallel()
	store := testdb.Database{URL: testdb.ThroughPgBouncer(t, testdb.PostgresURL(t))}.Open(t)
	var limit string
	noError(t, store.Read(t.Context()).Raw("SHOW idle_in_transaction_session_timeout").Scan(&limit).Error)
	if limit != "5s" {
		t.Errorf("a transaction may be idle for %s", limit)
	}
	// The database must know the session by the name that it had through the pooler.
	noError(t, store.Read(t.Context()).Exec("SELECT pg_sleep(7.5)").Error)
}

func touchLease(tx *gorm.DB) error { return tx.Exec("UPDATE leader SET beat = beat + 1").Error }

func TestPostgresConnectionsThatTurnReadOnlyAreLeft(t *testing.T) {
	t.Parallel()
	store := testdb.Database{URL: testdb.PostgresURL(t)}.Open(t)
	noError(t, store.Write(t.Context(), func(tx *gorm.DB) error { return tx.Exec("SET default_transaction_read_only = on").Error }))
	_, err := store.Begin(t.Context(), 0)
	wantOutage(t, err)
	noError(t, store.Write(t.Context(), touchLease))
}

// tryURLs opens each URL, and wants an error with the text, or none if that is empty.
func tryURLs(t *testing.T, base string, cases map[string]string) {
	t.Helper()
	for options, want := range cases {
		store, err := models.Open(t.Context(), base+"?"+options, "")
		if err == nil {
			noError(t, store.Close())
		}
		if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", options, err, want)
		}
	}
}

func TestPostgresOverTLS(t *testing.T) {
	t.Parallel()
	server, client := certtest.New(t, "server"), certtest.New(t, "baram")
	postgres := testdb.StartPostgresWithTLS(t, server, client)
	url := "postgresql+psycopg2://baram@" + postgres.Address() + "/postgres"
	own := "&sslcert=" + client.Certificate + "&sslkey=" + client.Key
	tryURLs(t, url, map[string]string{
		"sslmode=disable":       "no encryption",
		"sslmode=require":       "client certificate",
		"sslmode=require" + own: "",
		"sslmode=verify-full&sslrootcert=" + server.Authority + own: "",
		"sslmode=verify-full&sslrootcert=" + client.Authority + own: "unknown authority",
		"gssencmode=require": "not supported",
	})
}

func TestMySQLOverTLSAndAfterAFailover(t *testing.T) {
	t.Parallel()
	server, client := certtest.New(t, "server"), certtest.New(t, "baram")
	mariaDB := testdb.StartMariaDB(t, "--ssl-cert="+server.Certificate, "--ssl-key="+server.Key, "--ssl-ca="+client.Authority)
	admin := mariaDB.NewDatabase(t)
	as := func(user string) string { return strings.Replace(admin, "baram:throwaway", user, 1) }
	// Neither has the right to write to a read-only server.
	database := admin[strings.LastIndex(admin, "/")+1:]
	mariaDB.Exec(t, "GRANT ALL ON "+database+".* TO secure@'127.0.0.1' IDENTIFIED BY 'a' REQUIRE SSL")
	mariaDB.Exec(t, "GRANT ALL ON "+database+".* TO certified@'127.0.0.1' IDENTIFIED BY 'a' REQUIRE X509")

	url := strings.Replace(as("secure:a"), "mysql://", "mysql+mysqldb://", 1)
	tryURLs(t, url, map[string]string{
		"ssl-mode=REQUIRED&charset=utf8&connect_timeout=30": "",
		"ssl_mode=DISABLED":                                   "Access denied",
		"ssl-mode=sometimes":                                  "is unknown",
		"ssl_capath=/etc/ssl":                                 "ssl_capath is not supported",
		"ssl_ca=" + client.Authority:                          "unknown authority",
		"ssl-mode=VERIFY_CA":                                  "unknown authority",
		"ssl-mode=VERIFY_IDENTITY&ssl-ca=" + server.Authority: "",
	})
	tryURLs(t, strings.Replace(url, "127.0.0.1", "localhost", 1), map[string]string{
		"ssl_ca=" + server.Authority:                          "",
		"ssl-mode=VERIFY_CA&ssl_ca=" + server.Authority:       "",
		"ssl-mode=VERIFY_IDENTITY&ssl_ca=" + server.Authority: "localhost",
		"ssl_verify_identity=true&ssl_ca=" + server.Authority: "localhost",
		"tls-ca=" + server.Authority:                          "localhost",
	})
	tryURLs(t, as("certified:a"), map[string]string{
		"ssl-mode=REQUIRED": "Access denied",
		"ssl-mode=REQUIRED&ssl_cert=" + client.Certificate + "&ssl_key=" + client.Key: "",
	})

	store := testdb.Database{URL: url}.Open(t)
	noError(t, store.Ping(t.Context()))
	mariaDB.Exec(t, "SET GLOBAL read_only = 1")
	wantOutage(t, store.Write(t.Context(), touchLease))
	wantOutage(t, store.Ping(t.Context())) // The readers have left the old primary too.
	if trouble := store.Trouble(); !strings.Contains(fmt.Sprint(trouble), "read-only") {
		t.Errorf("the trouble is %v", trouble)
	}
	mariaDB.Exec(t, "SET GLOBAL read_only = 0")
	noError(t, store.Write(t.Context(), touchLease))
	noError(t, store.Trouble())
}
