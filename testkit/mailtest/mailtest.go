// Package mailtest runs an SMTP server on loopback for tests.
package mailtest

import (
	"crypto/tls"
	"encoding/json"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// Security is how the server encrypts.
type Security string

// The kinds of Security.
const (
	Plain    Security = "plain"
	StartTLS Security = "STARTTLS"
	SSL      Security = "SSL"
)

// The recipients that the server refuses, for good and for now.
const (
	Unknown = "unknown@example.com"
	Busy    = "busy@example.com"
)

// Received is a message that the server accepted.
type Received struct {
	From      string
	To        []string
	Data      []byte
	Encrypted bool
}

// Start runs a server until the test ends. It returns a connection that can log in to it, and what it receives.
func Start(t testing.TB, security Security) (protocol.Connection, <-chan Received) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	certified := httptest.NewTLSServer(nil) // Only for its certificate, which is good for loopback.
	certified.Close()
	config := &tls.Config{Certificates: certified.TLS.Certificates, MinVersion: tls.VersionTLS12}
	extra, err := json.Marshal(map[string]any{
		"from_email": "baram@example.com", "disable_ssl": security != SSL, "disable_tls": security != StartTLS,
		"ca_cert": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certified.Certificate().Raw})),
	})
	if err != nil {
		t.Fatal(err)
	}
	conn := protocol.Connection{
		ID: "smtp_default", Type: "smtp", Host: "127.0.0.1", Port: listener.Addr().(*net.TCPAddr).Port,
		Login: "mailer", Password: "smtp-password", Extra: string(extra),
	}

	inbox := make(chan Received, 100)
	server := smtp.NewServer(smtp.BackendFunc(func(c *smtp.Conn) (smtp.Session, error) {
		return &session{socket: c, account: conn, inbox: inbox}, nil
	}))
	server.AllowInsecureAuth, server.ErrorLog = true, log.New(io.Discard, "", 0)
	switch security {
	case StartTLS:
		server.TLSConfig = config
	case SSL:
		listener = tls.NewListener(listener, config)
	case Plain:
	}
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		_ = server.Serve(listener) // It ends with the listener.
	}()
	t.Cleanup(func() {
		_, _ = server.Close(), listener.Close() // The server knows the listener only once Serve has begun.
		<-stopped
	})
	return conn, inbox
}

type session struct {
	socket   *smtp.Conn
	account  protocol.Connection
	inbox    chan<- Received
	loggedIn bool
	message  Received
}

func (s *session) AuthMechanisms() []string { return []string{sasl.Plain} }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, login, password string) error {
		s.loggedIn = login == s.account.Login && password == s.account.Password
		if !s.loggedIn {
			return errors.New("wrong password")
		}
		return nil
	}), nil
}

func (s *session) Mail(from string, _ *smtp.MailOptions) error {
	if !s.loggedIn {
		return smtp.ErrAuthRequired
	}
	s.message.From = from
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	switch to {
	case Unknown:
		return &smtp.SMTPError{Code: 550, Message: "no such mailbox"}
	case Busy:
		return &smtp.SMTPError{Code: 450, Message: "try again later"}
	}
	s.message.To = append(s.message.To, to)
	return nil
}

func (s *session) Data(data io.Reader) (err error) {
	s.message.Data, err = io.ReadAll(data)
	if err == nil {
		_, s.message.Encrypted = s.socket.TLSConnectionState()
		s.inbox <- s.message
	}
	return err
}

func (s *session) Reset()        { s.message = Received{} }
func (s *session) Logout() error { return nil }
