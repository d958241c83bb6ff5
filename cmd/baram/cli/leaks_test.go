package cli

import (
	"os"
	"path/filepath"
	"testing"
)

func TestErrorsShowNoPasswordOfAnAddress(t *testing.T) {
	sh, server := beside(t)
	address := "http://ana:hunter2@" + server.URL[len("http://"):]
	sh.fails(1, "dags list --token wrong --server", address).says("ana:***@", "refused the token").hides("hunter2")
	sh.fails(1, "dags list --token wrong --server ana:hunter2@example.com").says("not the address").hides("hunter2")
	sh.fails(1, "serve --base-url", address).says("ana:***@", "no user").hides("hunter2")
}

func TestOtherAccountsCannotReadTheDatabase(t *testing.T) {
	_, server := beside(t)
	for _, name := range []string{"baram.db", "baram.db-wal", "logs.db", "logs.db-wal"} {
		info, err := os.Stat(filepath.Join(server.DataDir, name))
		if err != nil {
			t.Fatal(err)
		}
		if info.Mode().Perm() != 0o600 {
			t.Errorf("%s has the mode %s", name, info.Mode())
		}
	}
}
