package python

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/baram-dev/baram/internal/mail"
)

func sendEmail(ctx context.Context, secrets Secrets, c *Call) (any, error) {
	id := cmp.Or(c.Key, mail.DefaultConnection)
	conn, err := secrets.Connection(ctx, id)
	if err != nil {
		return nil, fmt.Errorf("mail goes through the connection %q: %w", id, err)
	}
	for _, path := range c.Paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("attach a file: %w", err)
		}
		c.Mail.Attachments = append(c.Mail.Attachments, mail.Attachment{Name: filepath.Base(path), Content: content})
	}
	return nil, mail.Send(ctx, conn, c.Mail)
}
