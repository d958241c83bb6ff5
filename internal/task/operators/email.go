package operators

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/baram-dev/baram/internal/connect/mail"
)

// attachmentLimit bounds the files of one email together. They are held in memory, and few servers take more.
const attachmentLimit = 32 << 20

func email(ctx context.Context, l *Launch) (json.RawMessage, error) {
	args := struct {
		ConnID  string  `json:"conn_id"`
		From    string  `json:"from_email"`
		To      texts   `json:"to"`
		Cc      texts   `json:"cc"`
		Bcc     texts   `json:"bcc"`
		Subject string  `json:"subject"`
		HTML    string  `json:"html_content"`
		Files   texts   `json:"files"`
		Headers textMap `json:"custom_headers"`
	}{}
	if err := l.Render(ctx, &args); err != nil {
		return nil, err
	}
	conn, err := mail.Find(ctx, args.ConnID, l.Backend.Connection)
	if err != nil {
		return nil, err
	}
	message := mail.Message{
		From: args.From, To: args.To, Cc: args.Cc, Bcc: args.Bcc, Subject: args.Subject, HTML: args.HTML, Headers: args.Headers,
	}
	message.Attachments, err = l.attachments(args.Files)
	if err != nil {
		return nil, err
	}
	refused, err := mail.Send(ctx, conn, message)
	if err != nil {
		return nil, err
	}
	for _, refusal := range refused {
		l.Log.Line("WARNING", refusal)
	}
	if len(refused) == 0 {
		l.Logf("Sent the email to %s", strings.Join(args.To, ", "))
	}
	return nil, nil
}

func (l *Launch) attachments(names []string) (attachments []mail.Attachment, err error) {
	var size int64
	for _, name := range names {
		path := l.uploaded(name)
		info, err := os.Stat(path)
		if !filepath.IsAbs(path) || err != nil || !info.Mode().IsRegular() {
			return nil, fmt.Errorf("cannot attach %s: upload it with the DAG, or give the full path of a file on %s", name, l.Hostname)
		}
		size += info.Size()
		if size > attachmentLimit {
			return nil, fmt.Errorf("with %s the attachments are over the limit of %s: send a link", name, sizeText(attachmentLimit))
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		attachments = append(attachments, mail.Attachment{Name: filepath.Base(path), Content: content})
	}
	return attachments, nil
}
