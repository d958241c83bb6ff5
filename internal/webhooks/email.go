package webhooks

import (
	"context"
	"html/template"
	"strings"

	"github.com/baram-dev/baram/internal/mail"
	"github.com/baram-dev/baram/models"
)

var alert = template.Must(template.New("alert").Parse(`<p>{{.Headline}}.</p>
<p>Run: {{.RunID}}</p>
{{with .Error}}<pre>{{.}}</pre>{{end}}
{{with .LogURL}}<p><a href="{{.}}">Log</a></p>{{end}}
`))

// email sends the alert of email_on_failure or email_on_retry.
func (o *Outbox) email(ctx context.Context, d models.Delivery) error {
	conn, err := o.cfg.Vault.Connection(ctx, mail.DefaultConnection)
	if err != nil {
		return err
	}
	var body strings.Builder
	err = alert.Execute(&body, map[string]string{"Headline": headline(d), "RunID": d.RunID, "Error": d.SubjectError, "LogURL": o.logURL(d)})
	if err != nil {
		return err
	}
	return mail.Send(ctx, conn, mail.Message{
		To: d.Email, Subject: "[Baram] " + headline(d), HTML: body.String(),
		// Many mailboxes drop a second copy with the same id.
		Headers: map[string]string{"Message-ID": "<" + d.ID + "@baram.invalid>", "Auto-Submitted": "auto-generated"},
	})
}
