package upgrade

import (
	"bytes"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/baram-dev/baram/testkit/testdb"
)

// dumper is a file of SQL, and the commands that print it and that read it.
type dumper struct {
	file       string
	dump, load []string
}

func dumpers(t *testing.T, database testdb.Database) []dumper {
	address, err := url.Parse(database.URL)
	check(t, err)
	switch address.Scheme {
	case "postgres":
		return []dumper{{
			"baram.sql",
			[]string{"pg_dump", "--no-owner", "--no-privileges", database.URL},
			[]string{"psql", "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", database.URL},
		}}
	case "mysql":
		password, _ := address.User.Password()
		login := []string{
			"--no-defaults", "--host=" + address.Hostname(), "--port=" + address.Port(), "--user=" + address.User.Username(),
			"--password=" + password, strings.TrimPrefix(address.Path, "/"),
		}
		return []dumper{{
			"baram.sql",
			append(append([]string{"mariadb-dump"}, login...), "--hex-blob", "--skip-comments", "--skip-add-drop-table", "--skip-add-locks"),
			append([]string{"mariadb"}, login...),
		}}
	}
	var files []dumper
	for _, name := range []string{"baram", "logs"} {
		path := filepath.Join(database.DataDir, name+".db")
		files = append(files, dumper{name + ".sql", []string{"sqlite3", path, ".dump"}, []string{"sqlite3", "-bail", path}})
	}
	return files
}

func dump(t *testing.T, database testdb.Database, folder string) {
	for _, d := range dumpers(t, database) {
		check(t, os.WriteFile(filepath.Join(folder, d.file), pipe(t, d.dump, nil), 0o600))
	}
}

func restore(t *testing.T, database testdb.Database, folder string) {
	for _, d := range dumpers(t, database) {
		script, err := os.ReadFile(filepath.Join(folder, d.file))
		check(t, err)
		pipe(t, d.load, script)
	}
}

func pipe(t *testing.T, command []string, input []byte) []byte {
	var complaints bytes.Buffer
	cmd := exec.Command(testdb.Need(t, command[0]), command[1:]...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &complaints
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command[0], err, &complaints)
	}
	return output
}
