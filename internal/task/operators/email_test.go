package operators_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/testkit/mailtest"
)

func TestEmail(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	conn, inbox := mailtest.Start(t, mailtest.StartTLS)
	b.Connections["smtp_default"] = conn
	b.Uploads = map[string]string{"body.html": "<p>Report for {{ ds }}</p>", "data/rows.csv": "a,b"}
	const task = `operator: email, to: "a@example.com; b@example.com", subject: "Sales {{ ds }}", html_content: body.html, `

	b.Run(b.Task(task+`bcc: [c@example.com], files: [data/rows.csv], custom_headers: {X-Team: data}`)).Succeeds(t, "")
	if t.Failed() {
		return
	}
	got := <-inbox
	if !slices.Equal(got.To, []string{"a@example.com", "b@example.com", "c@example.com"}) {
		t.Errorf("it went to %v", got.To)
	}
	for _, want := range []string{"Subject: Sales 2024-03-10", "X-Team: data", "<p>Report for 2024-03-10</p>", `filename="rows.csv"`, "YSxi"} {
		if !strings.Contains(string(got.Data), want) {
			t.Errorf("%q is not in:\n%s", want, got.Data)
		}
	}

	huge := filepath.Join(t.TempDir(), "huge.bin")
	if err := os.WriteFile(huge, nil, 0o600); err != nil || os.Truncate(huge, 1<<30) != nil {
		t.Fatal("cannot make a large file", err)
	}
	b.Run(b.Task(task+`files: [`+huge+`]`)).Fails(t, "over the limit of 32 MiB")
	b.Run(b.Task(task+`files: [email.go]`)).Fails(t, "cannot attach email.go")
	b.Run(b.Task(task+`cc: nobody`)).Fails(t, `"nobody" is not a list of email addresses`)
}

func TestEmailGoesThroughAirflow2sSettings(t *testing.T) {
	b := newBench(t)
	server, inbox := mailtest.Start(t, mailtest.StartTLS)
	settings := filepath.Join(t.TempDir(), "airflow.cfg")
	text := fmt.Sprintf("[email]\nssl_context = none\n[smtp]\nsmtp_host = %s\nsmtp_port = %d\n", server.Host, server.Port)
	if err := os.WriteFile(settings, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("AIRFLOW_CONFIG", settings)
	b.Connections["smtp_default"] = protocol.Connection{ID: "smtp_default", Type: "email", Login: server.Login, Password: server.Password}
	b.Uploads = map[string]string{"chart.png": "a picture"}
	const task = `operator: email, to: a@example.com, subject: "Q1  sales\n", html_content: '<img src="cid:chart.png">', files: [chart.png]`

	b.Run(b.Task(task+", conn_id: smpt")).Fails(t, `"smpt"`)
	b.Run(b.Task(task)).Succeeds(t, "")
	if t.Failed() {
		return
	}
	got := <-inbox
	if !got.Encrypted || got.From != "airflow@example.com" {
		t.Errorf("from %s, encrypted: %v", got.From, got.Encrypted)
	}
	for _, want := range []string{"subject: q1  sales\r\n", "content-id: <chart.png>"} {
		if !strings.Contains(strings.ToLower(string(got.Data)), want) {
			t.Errorf("%q is not in:\n%s", want, got.Data)
		}
	}
}
