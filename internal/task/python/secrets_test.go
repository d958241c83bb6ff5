package python_test

import (
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/protocol"
)

// spellings is Python that writes a secret in the ways of its own libraries.
const spellings = `
import base64, csv, html, io, json, markupsafe, shlex, urllib.parse
def spellings(secret):
    row = io.StringIO()
    csv.writer(row, lineterminator="").writerow([secret])
    return [
        secret, repr(secret), repr(secret.encode()), json.dumps(secret), json.dumps(secret, ensure_ascii=False),
        repr(json.dumps(secret)), json.dumps(json.dumps(secret)), json.dumps(repr(secret)), shlex.quote(secret), row.getvalue(),
        html.escape(secret), str(markupsafe.escape(secret)), secret.encode().hex(), base64.b64encode(secret.encode()).decode(),
        urllib.parse.quote(secret), urllib.parse.quote_plus(secret), urllib.parse.quote(secret, safe=" +"),
    ]
`

// shown returns the lines of a log that start with "shown:" and hold more than a mask in quotes.
func shown(t *testing.T, log string, wantLines int) (lines []string) {
	t.Helper()
	count := 0
	for line := range strings.Lines(log) {
		text, isShown := strings.CutPrefix(line, "shown: ")
		if isShown {
			count++
		}
		if isShown && strings.Trim(text, "b\\'\"\n") != "***" {
			lines = append(lines, line)
		}
	}
	if count != wantLines {
		t.Errorf("the log has %d of %d lines:\n%s", count, wantLines, log)
	}
	return lines
}

func TestNoSpellingOfASecretReachesTheLog(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.Uploads["spelling.py"] = spellings
	b.Connections["db"] = protocol.Connection{ID: "db", Type: "generic", Login: "ana", Password: "p@ss w/\"ö'<\\\t+x"}
	b.Connections["odd"] = protocol.Connection{
		ID: "odd", Type: "generic", Host: "https://ana:in%2Dhost@example.com", Extra: `{'auth': {'privateKey': ['in-quotes']}, 'password': 4711}`,
	}
	b.Variables["settings"] = `{"secrets": {"first": {"value": "in-depth"}}, "db": "postgres://ana:in-url@db/sales"}`
	report := b.Run(b.tasks(`
import base64, spelling
from airflow.hooks.base import BaseHook
from airflow.models import Connection
from airflow.utils.log.secrets_masker import mask_secret
@task
def show():
    os.environ["AIRFLOW_CONN_OWN"] = '{"host": "ana:in-own-host@db", "extra": {"X-Api-Key": "in-header", "tokens": {"a": "in-nest"}}}'
    db, _, _ = map(BaseHook.get_connection, ["db", "odd", "own"])
    Variable.get("settings")
    Connection(password="made-here")
    mask_secret({"credentials": {"token": {"value": "by-hand"}}, "pin_password": 9090})
    texts = [*spelling.spellings(db.password), base64.b64encode(f"ana:{db.password}".encode()).decode()]
    texts += "in-host in-quotes 4711 in-depth in-url in-own-host in-header in-nest made-here by-hand 9090".split()
    for text in texts:
        print("shown:", text)
show()`)("show"))
	report.Is(t, protocol.Succeeded)
	for _, line := range shown(t, report.Log, 29) {
		t.Errorf("the log has %s", line)
	}
}

func TestNoSpellingOfASecretReachesTheDocument(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.Uploads["spelling.py"] = spellings
	b.Connections["db"] = protocol.Connection{ID: "db", Type: "generic", Host: "ana:in-host@db", Password: "p@ss w/\"ö'<"}
	d := b.dag(inDAG(`
import spelling
from airflow.hooks.base import BaseHook
db = BaseHook.get_connection("db")
for i, text in enumerate([db.host, *spelling.spellings(db.password)]):
    BashOperator(task_id=f"t{i}", bash_command="true", env={"SECRET": text})`))
	for _, task := range d.Tasks {
		// A task that Python runs has its arguments from the file, and not from the document.
		if task.Operator != "python" {
			t.Errorf("%s has its secret in the document:\n%s", task.ID, dag.Encode(d))
		}
	}
	if len(d.Tasks) != 18 {
		t.Errorf("the DAG has %d tasks", len(d.Tasks))
	}
}
