// Package mail sends email through the SMTP server that an smtp connection or Airflow 2's settings describe.
package mail

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	netmail "net/mail"
	"net/textproto"
	"regexp"
	"strings"

	gomail "github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// Message is one email. No text in it can add a header or a recipient.
type Message struct {
	From        string   // The server's usual sender if empty.
	To, Cc, Bcc []string // An entry may hold several addresses, separated by commas or semicolons.
	Subject     string
	HTML        string
	Headers     map[string]string
	Attachments []Attachment
	// Related makes the attachments parts of the HTML, such as its images, and not files beside it.
	Related bool
	// Raw is a message that is composed already. If it is set, only the addresses above are used, for the envelope.
	Raw string
}

// Attachment is a file that goes with a message.
type Attachment struct {
	Name    string
	Content []byte
}

// Send hands a message to the server, and stops at once when ctx ends. As in Airflow, a message that some recipients
// get is sent: refused then has a sentence on each one that the server will never take.
func Send(ctx context.Context, conn protocol.Connection, message Message) (refused []string, err error) {
	server, err := serverOf(conn)
	if err != nil {
		return nil, err
	}
	message.From = cmp.Or(message.From, server.from)
	composed, err := message.compose()
	if err != nil {
		return nil, err
	}
	from, errFrom := composed.GetSender(false)
	recipients, errTo := composed.GetRecipients()
	if err := errors.Join(errFrom, errTo); err != nil {
		return nil, err
	}
	var content io.WriterTo = composed
	if message.Raw != "" {
		content = strings.NewReader(message.Raw)
	}
	err = server.session(ctx, func(client *smtp.Client) (err error) {
		refused, err = transmit(client, from, recipients, content)
		return err
	})
	return refused, err
}

// transmit stands in for go-mail's Send, which lets one stale address keep a message from everybody, and reports an
// accepted message as failed if the server then hangs up.
func transmit(client *smtp.Client, from string, recipients []string, content io.WriterTo) (refused []string, err error) {
	if err := client.Mail(from); err != nil {
		return nil, fmt.Errorf("sender %s: %w", from, err)
	}
	var refusals []error
	for _, recipient := range recipients {
		err := client.Rcpt(recipient)
		if err == nil {
			continue
		}
		err = fmt.Errorf("recipient %s: %w", recipient, err)
		// A fault that may pass fails the whole message, so that a retry reaches everybody once.
		reply, isReply := errors.AsType[*textproto.Error](err)
		if !isReply || reply.Code < 500 {
			return nil, err
		}
		refusals = append(refusals, err)
		refused = append(refused, "the email went to the others, but the SMTP server refused the "+err.Error())
	}
	if len(refusals) == len(recipients) {
		return nil, errors.Join(refusals...)
	}
	body, err := client.Data()
	if err != nil {
		return nil, err
	}
	if _, err := content.WriteTo(body); err != nil {
		return nil, err
	}
	if err := body.Close(); err != nil {
		return nil, err
	}
	return refused, nil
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
		add := msg.AttachReadSeeker
		if m.Related {
			add = msg.EmbedReadSeeker
		}
		// As in Airflow, the HTML can show a file with src="cid:NAME".
		add(file.Name, bytes.NewReader(file.Content), gomail.WithFileContentID("<"+oneLine(file.Name)+">"))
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
func oneLine(text string) string { return lineBreak.ReplaceAllString(strings.TrimSpace(text), " ") }

var lineBreak = regexp.MustCompile(`\s*[\r\n]\s*`)
