package mail_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net"
	netmail "net/mail"
	"slices"
	"strings"
	"testing"

	"github.com/baram-dev/baram/internal/connect/mail"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/testkit/mailtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestSendsUnderEachKindOfSecurity(t *testing.T) {
	for _, security := range []mailtest.Security{mailtest.Plain, mailtest.StartTLS, mailtest.SSL} {
		t.Run(string(security), func(t *testing.T) {
			conn, inbox := mailtest.Start(t, security)
			if err := mail.Test(t.Context(), conn); err != nil {
				t.Fatal(err)
			}
			_, err := mail.Send(t.Context(), conn, mail.Message{
				To: []string{"a@example.com; b@example.com"}, Cc: []string{`"Ops, Seoul" <c@example.com>`}, Bcc: []string{"d@example.com"},
				Subject: "매출 report", HTML: "<b>완료</b>\r\n.\r\nend", Attachments: []mail.Attachment{{Name: "rows.bin", Content: []byte{0, 255}}},
			})
			if err != nil {
				t.Fatal(err)
			}
			got := <-inbox
			if want := []string{"a@example.com", "b@example.com", "c@example.com", "d@example.com"}; !slices.Equal(got.To, want) ||
				got.From != "baram@example.com" || got.Encrypted != (security != mailtest.Plain) {
				t.Errorf("from %s to %v, encrypted: %v", got.From, got.To, got.Encrypted)
			}
			if bytes.Contains(got.Data, []byte("d@example.com")) {
				t.Error("the message shows the blind copy")
			}
			message := must(netmail.ReadMessage(bytes.NewReader(got.Data)))
			if subject := must(new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))); subject != "매출 report" {
				t.Errorf("subject %q", subject)
			}
			_, params, _ := mime.ParseMediaType(message.Header.Get("Content-Type"))
			parts := multipart.NewReader(message.Body, params["boundary"])
			if html := must(io.ReadAll(must(parts.NextPart()))); string(html) != "<b>완료</b>\r\n.\r\nend" {
				t.Errorf("body %q", html)
			}
			file := must(parts.NextPart())
			if content := must(io.ReadAll(base64.NewDecoder(base64.StdEncoding, file))); file.FileName() != "rows.bin" || string(content) != "\x00\xff" {
				t.Errorf("attachment %q holds %q", file.FileName(), content)
			}
		})
	}
}

func TestTextAddsNoHeader(t *testing.T) {
	conn, inbox := mailtest.Start(t, mailtest.Plain)
	const text = "x\r\nX-Added: 1"
	to := []string{"a@example.com"}
	_, err := mail.Send(t.Context(), conn, mail.Message{
		To: to, Subject: text, Headers: map[string]string{"X-Run": text}, Attachments: []mail.Attachment{{Name: text}},
	})
	if err != nil {
		t.Fatal(err)
	}
	if data := (<-inbox).Data; bytes.Contains(data, []byte("\nX-Added")) || !bytes.Contains(data, []byte("\nX-Run: x X-Added: 1\r\n")) {
		t.Errorf("sent:\n%s", data)
	}
	for _, message := range []mail.Message{
		{To: []string{"a@example.com\r\nX-Added: 1"}},
		{To: to, From: "a@example.com\r\nX-Added: 1"},
		{To: to, Headers: map[string]string{text: "1"}},
		{},
	} {
		_, err := mail.Send(t.Context(), conn, message)
		if err == nil {
			t.Errorf("sent %+v", message)
		}
	}
}

func TestFailuresNameTheRemedy(t *testing.T) {
	plain, _ := mailtest.Start(t, mailtest.Plain)
	secure, _ := mailtest.Start(t, mailtest.StartTLS)
	with := func(conn protocol.Connection, extra string) protocol.Connection {
		conn.Extra = extra
		return conn
	}
	wrong := plain
	wrong.Password = "stale"
	for want, conn := range map[string]protocol.Connection{
		"disable_ssl and disable_tls": with(plain, ""),
		"does not speak SSL":          with(plain, `{"disable_tls": "True"}`),
		"ca_cert":                     with(secure, `{"timeout": "20"}`),
		"read its extra":              with(plain, `{"disable_ssl": "maybe"}`),
		"wrong password":              wrong,
		"has no host":                 {},
	} {
		if err := mail.Test(t.Context(), conn); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if err := mail.Test(t.Context(), with(secure, `{"ssl_context": "none"}`)); err != nil {
		t.Errorf("with the check of certificates off: %v", err)
	}
}

func TestCancelEndsAWaitOnASilentServer(t *testing.T) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result := make(chan error)
	go func() {
		result <- mail.Test(ctx, protocol.Connection{Host: "127.0.0.1", Port: listener.Addr().(*net.TCPAddr).Port, Extra: `{"timeout": 3600}`})
	}()
	socket := must(listener.Accept())
	defer socket.Close()
	cancel()
	if err := <-result; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAStaleAddressKeepsTheMessageFromNobodyElse(t *testing.T) {
	conn, inbox := mailtest.Start(t, mailtest.Plain)
	var warnings []string
	send := func(to ...string) (err error) {
		warnings, err = mail.Send(t.Context(), conn, mail.Message{To: to})
		return err
	}
	for _, to := range [][]string{{mailtest.Unknown}, {mailtest.Busy, "a@example.com"}} {
		if err := send(to...); err == nil || !strings.Contains(err.Error(), to[0]) || len(inbox) > 0 {
			t.Errorf("to %v: got %v, and %d messages", to, err, len(inbox))
		}
	}
	if err := send(mailtest.Unknown, "a@example.com"); err != nil {
		t.Fatal(err)
	}
	if got := <-inbox; !slices.Equal(got.To, []string{"a@example.com"}) || len(warnings) != 1 || !strings.Contains(warnings[0], mailtest.Unknown) {
		t.Errorf("it went to %v, with the warnings %q", got.To, warnings)
	}
}
