package outbox

import (
	"context"
	"errors"
	"html/template"
	"strings"

	"github.com/baram-dev/baram/internal/connect/mail"
	"github.com/baram-dev/baram/models/record"
)

var alert = template.Must(template.New("alert").Parse(`<p>{{.Headline}}.</p>
<p>Run: {{.RunID}}</p>
{{with .Deadline}}<p>{{.}}</p>{{end -}}
{{with .Error}}<pre>{{.}}</pre>{{end}}
{{with .LogURL}}<p><a href="{{.}}">Log</a></p>{{end}}
`))

// email sends the alert of email_on_failure or email_on_retry, or of a missed SLA.
func (o *Outbox) email(ctx context.Context, d record.Delivery) error {
	conn, err := mail.Find(ctx, "", o.cfg.Source.Connection)
	if err != nil {
		return err
	}
	fields := map[string]string{"Headline": headline(d), "RunID": d.RunID, "Error": d.SubjectError, "LogURL": o.logURL(d)}
	if d.Late != nil {
		fields["Deadline"] = describeDeadline(d)
	}
	var body strings.Builder
	err = alert.Execute(&body, fields)
	if err != nil {
		return err
	}
	refused, err := mail.Send(ctx, conn, mail.Message{
		To: d.Email, Subject: "[Baram] " + headline(d), HTML: body.String(),
		// Many mailboxes drop a second copy with the same id.
		Headers: map[string]string{"Message-ID": "<" + d.ID + "@baram.invalid>", "Auto-Submitted": "auto-generated"},
	})
	if len(refused) > 0 { // Another try would only send it to the others again.
		return finalError{errors.New(strings.Join(refused, "; "))}
	}
	return err
}
