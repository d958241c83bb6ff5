package python

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/baram-dev/baram/internal/connect/mail"
)

// sendEmail answers with a sentence on each recipient that the server refused.
func sendEmail(ctx context.Context, secrets Secrets, c *Call) (any, error) {
	conn, err := mail.Find(ctx, c.Key, secrets.Connection)
	if err != nil {
		return nil, err
	}
	for _, path := range c.Paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("attach a file: %w", err)
		}
		c.Mail.Attachments = append(c.Mail.Attachments, mail.Attachment{Name: filepath.Base(path), Content: content})
	}
	return mail.Send(ctx, conn, c.Mail)
}
