package python_test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/testkit/mailtest"
)

func TestSendEmailGoesThroughAirflow2sSettings(t *testing.T) {
	server, inbox := mailtest.Start(t, mailtest.Plain)
	t.Setenv("AIRFLOW__SMTP__SMTP_HOST", server.Host)
	t.Setenv("AIRFLOW__SMTP__SMTP_PORT", strconv.Itoa(server.Port))
	t.Setenv("AIRFLOW__SMTP__SMTP_STARTTLS", "False")
	b := newBench(t)
	b.Connections["smtp_default"] = protocol.Connection{ID: "smtp_default", Type: "email", Login: server.Login, Password: server.Password}
	report := b.Run(b.tasks(`
from email.mime.text import MIMEText
from airflow.utils import email
@task
def send():
    email.send_email(['"Doe, Jo" <a@example.com>', "unknown@example.com"], "Hi", "<p>", files=[__file__], mime_subtype="related")
    message, recipients = email.build_mime_message("etl@example.com", "a@example.com", "Built", "<p>", bcc="b@example.com")
    message.attach(MIMEText("added by hand"))
    email.send_mime_email("etl@example.com", recipients, message)
send()`)("send"))
	report.Is(t, protocol.Succeeded)
	if t.Failed() {
		return
	}
	holds(t, report.Log, "WARNING", "refused the recipient <"+mailtest.Unknown)
	holds(t, string((<-inbox).Data), `"Doe, Jo" <a@example.com>`, "multipart/related", "<dag.py>")
	built := <-inbox
	holds(t, string(built.Data), "Subject: Built", "added by hand")
	if built.From != "etl@example.com" || !slices.Equal(built.To, []string{"a@example.com", "b@example.com"}) {
		t.Errorf("from %s to %v", built.From, built.To)
	}
}

func TestSendEmailUsesTheBackendThatIsSet(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.Uploads["own_mail.py"] = "def send(to, subject, html_content, **options): print('own backend:', to, subject, options['conn_id'])"
	report := b.Run(b.tasks(`
from airflow.utils.email import send_email
@task
def send():
    os.environ["AIRFLOW__EMAIL__EMAIL_BACKEND"] = "own_mail.send"
    send_email(["a@example.com", "b@example.com"], "Hi", "<p>")
send()`)("send"))
	report.Is(t, protocol.Succeeded)
	holds(t, report.Log, "own backend: a@example.com, b@example.com Hi smtp_default")
}
