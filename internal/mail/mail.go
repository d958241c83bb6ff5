// Package mail sends email through the SMTP server that an Airflow smtp connection describes.
package mail

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	netmail "net/mail"
	"net/textproto"
	"regexp"
	"strings"

	gomail "github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"

	"github.com/baram-dev/baram/internal/protocol"
)

// DefaultConnection is the id of the connection that mail goes through unless a task names another.
const DefaultConnection = "smtp_default"

// Message is one email. No text in it can add a header or a recipient.
type Message struct {
	From        string   // The connection's from_email if empty, or else its login.
	To, Cc, Bcc []string // An entry may hold several addresses, separated by commas or semicolons.
	Subject     string
	HTML        string
	Headers     map[string]string
	Attachments []Attachment
	// Warn, if set, hears of the recipients that the server will never take. Otherwise the server's log does.
	Warn func(text string) `json:"-"`
}

// Attachment is a file that goes with a message.
type Attachment struct {
	Name    string
	Content []byte
}

// Send hands a message to the connection's server, and stops at once when ctx ends.
func Send(ctx context.Context, conn protocol.Connection, message Message) error {
	server, err := serverOf(conn)
	if err != nil {
		return err
	}
	if message.From == "" {
		message.From = server.from
	}
	composed, err := message.compose()
	if err != nil {
		return err
	}
	if message.Warn == nil {
		message.Warn = func(text string) { slog.Warn(text) }
	}
	return server.session(ctx, func(client *smtp.Client) error { return transmit(client, composed, message.Warn) })
}

// transmit stands in for go-mail's Send, which lets one stale address keep a message from everybody, and reports an
// accepted message as failed if the server then hangs up.
func transmit(client *smtp.Client, msg *gomail.Msg, warn func(string)) error {
	from, errFrom := msg.GetSender(false)
	recipients, errTo := msg.GetRecipients()
	if err := errors.Join(errFrom, errTo); err != nil {
		return err
	}
	if err := client.Mail(from); err != nil {
		return fmt.Errorf("sender %s: %w", from, err)
	}
	var refused []error
	for _, recipient := range recipients {
		if err := client.Rcpt(recipient); err != nil {
			err = fmt.Errorf("recipient %s: %w", recipient, err)
			// A fault that may pass fails the whole message, so that a retry reaches everybody once.
			if reply, ok := errors.AsType[*textproto.Error](err); !ok || reply.Code < 500 {
				return err
			}
			refused = append(refused, err)
		}
	}
	if len(refused) == len(recipients) {
		return errors.Join(refused...)
	}
	body, err := client.Data()
	if err != nil {
		return err
	}
	if _, err := msg.WriteTo(body); err != nil {
		return err
	}
	if err := body.Close(); err != nil {
		return err
	}
	for _, err := range refused {
		warn("the email went to the others, but the SMTP server refused the " + err.Error())
	}
	return nil
}

// Test connects and logs in, and sends nothing.
func Test(ctx context.Context, conn protocol.Connection) error {
	server, err := serverOf(conn)
	if err != nil {
		return err
	}
	return server.session(ctx, func(*smtp.Client) error { return nil })
}

var headerName = regexp.MustCompile(`^[!-9;-~]+$`)

func (m Message) compose() (*gomail.Msg, error) {
	msg := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	if err := msg.From(m.From); err != nil {
		return nil, fmt.Errorf("the sender %q is not an email address: set from_email in the connection's extra", m.From)
	}
	to, errTo := parseAddresses(m.To)
	cc, errCc := parseAddresses(m.Cc)
	bcc, errBcc := parseAddresses(m.Bcc)
	if err := errors.Join(errTo, errCc, errBcc); err != nil {
		return nil, err
	}
	if len(to)+len(cc)+len(bcc) == 0 {
		return nil, errors.New("the email has no recipient")
	}
	msg.ToMailAddress(to...)
	msg.CcMailAddress(cc...)
	msg.BccMailAddress(bcc...)

	msg.Subject(oneLine(m.Subject))
	for name, value := range m.Headers {
		if !headerName.MatchString(name) {
			return nil, fmt.Errorf("%q is not a header name: use printable ASCII without spaces or colons", name)
		}
		msg.SetGenHeader(gomail.Header(name), oneLine(value))
	}
	msg.SetBodyString(gomail.TypeTextHTML, m.HTML)
	for _, file := range m.Attachments {
		msg.AttachReadSeeker(file.Name, bytes.NewReader(file.Content))
	}
	return msg, nil
}

func parseAddresses(entries []string) ([]*netmail.Address, error) {
	var all []*netmail.Address
	for _, entry := range entries {
		if strings.TrimSpace(entry) == "" {
			continue
		}
		list, err := netmail.ParseAddressList(strings.ReplaceAll(strings.TrimSpace(entry), ";", ","))
		if err != nil {
			return nil, fmt.Errorf("%q is not a list of email addresses: %w", entry, err)
		}
		all = append(all, list...)
	}
	return all, nil
}

// oneLine joins the lines of a header's value, since a template often ends in a newline.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
