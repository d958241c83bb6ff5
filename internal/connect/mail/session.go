package mail

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"syscall"

	gomail "github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"

	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/internal/task/protocol"
)

// session connects, logs in and calls use.
func (s *server) session(ctx context.Context, use func(*smtp.Client) error) error {
	// go-mail heeds a context only while it dials, and leaves the socket open when a login fails.
	open, hangUp := context.WithCancel(ctx)
	defer hangUp()
	client, err := s.connect(open)
	for try := 1; try < s.tries && hungUp(err); try++ {
		client, err = s.connect(open)
	}
	if err == nil {
		err = client.UpdateDeadline(s.timeout)
	}
	if err == nil {
		err = use(client)
		_ = client.Quit() // A message that was accepted stays so, even if the goodbye fails.
	}
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return fmt.Errorf("%s: %w", s.name, ctx.Err())
	}
	var secrets mask.Masker // A server may repeat what it was sent.
	secrets.AddConnection(protocol.Connection{Login: s.login, Password: s.password})
	return fmt.Errorf("%s: %s%s", s.name, secrets.String(err.Error()), s.remedies.of(err))
}

func hungUp(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET) }

// connect logs in. The socket is closed when ctx ends.
func (s *server) connect(ctx context.Context) (*smtp.Client, error) {
	config := &tls.Config{ServerName: s.host, RootCAs: s.authorities, InsecureSkipVerify: s.skipVerify} //nolint:gosec // Airflow's opt-out.
	dial := func(dialing context.Context, network, address string) (net.Conn, error) {
		socket, err := new(net.Dialer).DialContext(dialing, network, address)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, func() { _ = socket.Close() })
		if s.ssl {
			return tls.Client(socket, config), nil
		}
		return socket, nil
	}
	policy := gomail.NoTLS
	if s.startTLS {
		policy = gomail.TLSMandatory // Falling back would show the password to anyone who can hide the offer.
	}
	choices := []gomail.Option{
		gomail.WithPort(s.port), gomail.WithTimeout(s.timeout), gomail.WithDialContextFunc(dial),
		gomail.WithTLSPolicy(policy), gomail.WithTLSConfig(config),
	}
	if s.login != "" && s.password != "" {
		// The session is encrypted unless that is turned off, so the mechanisms need not check again.
		choices = append(choices, gomail.WithUsername(s.login), gomail.WithPassword(s.password),
			gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlainNoEnc, gomail.SMTPAuthLoginNoEnc))
	}
	client, err := gomail.NewClient(s.host, choices...)
	if err != nil {
		return nil, err
	}
	return client.DialToSMTPClientWithContext(ctx)
}

// remedies say what to change after each common failure, in the place where the server is described.
type remedies struct{ untrusted, noSSL, noStartTLS string }

var (
	connectionRemedies = remedies{
		untrusted:  "put its authority's certificate in the extra ca_cert",
		noSSL:      "set the extra disable_ssl",
		noStartTLS: "set the extras disable_ssl and disable_tls",
	}
	settingRemedies = remedies{
		untrusted:  "put its authority's certificate in the connection's extra ca_cert, or set [email] ssl_context to none",
		noSSL:      "set [smtp] smtp_ssl to False",
		noStartTLS: "set [smtp] smtp_starttls to False",
	}
)

func (r remedies) of(err error) string {
	var untrusted *tls.CertificateVerificationError
	var notTLS tls.RecordHeaderError
	switch {
	case errors.As(err, &untrusted):
		return "; " + r.untrusted
	case errors.As(err, &notTLS):
		return "; the port does not speak SSL, so " + r.noSSL
	case strings.Contains(err.Error(), "does not support STARTTLS"):
		return "; to send unencrypted, " + r.noStartTLS
	default:
		return ""
	}
}
