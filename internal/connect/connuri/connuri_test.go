package connuri_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/connect/connuri"
	"github.com/baram-dev/baram/internal/task/protocol"
)

// The file holds what Airflow 2.10.5 read from each text, and the URI that it then wrote.
func TestAgreesWithAirflow(t *testing.T) {
	raw, err := os.ReadFile("testdata/airflow.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Text, URI  string
		Connection protocol.Connection
	}
	if err := json.Unmarshal(raw, &cases); err != nil || len(cases) == 0 {
		t.Fatal(err)
	}
	for _, c := range cases {
		if got, err := connuri.Parse("c", c.Text+"\r\n"); err != nil || got != c.Connection {
			t.Errorf("%s:\ngot  %+v, %v\nwant %+v", c.Text, got, err, c.Connection)
		}
		if got := connuri.URI(c.Connection); got != c.URI {
			t.Errorf("%s:\nwrote %s\nwant  %s", c.Text, got, c.URI)
		}
	}
}

func TestBothFormsKeepAwkwardText(t *testing.T) {
	for _, extra := range []string{"", `{}`, `{"b":[1.0,12345678901234567890],"a":"<&>"}`, "not json"} {
		conn := protocol.Connection{
			ID: "c", Type: "my_type", Host: "https://example.com/A b", Port: 1, Schema: "a/b?",
			Login: "서울:@", Password: "%41 +#/\"\n", Extra: extra,
		}
		for _, text := range []string{connuri.URI(conn), connuri.JSON(conn)} {
			if got, err := connuri.Parse("c", text); err != nil || got != conn {
				t.Errorf("%s: got %+v, %v", text, got, err)
			}
		}
	}
}

func TestErrorsNameTheCauseButNotThePassword(t *testing.T) {
	for text, want := range map[string]string{
		"postgres://ana:hunter2/x@host/db":      "%2F",
		"host=h password=hunter2":               "a JSON object or a URI",
		`{"password": hunter2}`:                 "not valid JSON",
		`{"pasword": "hunter2"}`:                `unknown field "pasword"`,
		`{"port": "hunter2", "conn_type": "x"}`: "the port is not a number",
	} {
		_, err := connuri.Parse("c", text)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestAPasswordInAHostKeepsItsCase(t *testing.T) {
	conn, err := connuri.Parse("db", "mongo://Ana%3APass%40Host:27017")
	if err != nil || conn.Host != "ana:Pass@Host" { // As Python's urlsplit reads it.
		t.Errorf("got %q, %v", conn.Host, err)
	}
}
