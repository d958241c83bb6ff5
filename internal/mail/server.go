package mail

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"

	"github.com/baram-dev/baram/internal/protocol"
)

const (
	sslPort      = 465
	startTLSPort = 587
	plainPort    = 25
)

// server is what a connection says about reaching an SMTP server.
type server struct {
	conn          protocol.Connection
	from          string
	timeout       time.Duration
	ssl, startTLS bool // At most one is set.
	tls           *tls.Config
}

// flag is a boolean that may be written as a string, as all of a URI's extras are.
type flag bool

func (f *flag) UnmarshalJSON(raw []byte) error {
	if string(raw) == "null" {
		return nil
	}
	value, err := strconv.ParseBool(strings.Trim(string(raw), `"`))
	*f = flag(value)
	return err
}

func serverOf(conn protocol.Connection) (*server, error) {
	extra := struct {
		FromEmail  string      `json:"from_email"`
		DisableSSL flag        `json:"disable_ssl"`
		DisableTLS flag        `json:"disable_tls"`
		SSLContext string      `json:"ssl_context"`
		CACert     string      `json:"ca_cert"`
		Timeout    json.Number `json:"timeout"`
	}{}
	if err := json.Unmarshal([]byte(cmp.Or(conn.Extra, "{}")), &extra); err != nil {
		return nil, fmt.Errorf("connection %q: read its extra: %w", conn.ID, err)
	}
	if conn.Host == "" {
		return nil, fmt.Errorf("connection %q has no host: set it to your SMTP server", conn.ID)
	}
	s := &server{conn: conn, from: cmp.Or(extra.FromEmail, conn.Login), timeout: 30 * time.Second}
	if seconds, err := extra.Timeout.Float64(); err == nil && seconds > 0 {
		s.timeout = time.Duration(seconds * float64(time.Second))
	}

	// With neither disabled, Airflow tries STARTTLS inside SSL and fails. We let the port choose.
	s.ssl = !bool(extra.DisableSSL) && (bool(extra.DisableTLS) || conn.Port == 0 || conn.Port == sslPort)
	s.startTLS = !bool(extra.DisableTLS) && !s.ssl
	switch {
	case conn.Port != 0:
	case s.ssl:
		s.conn.Port = sslPort
	case s.startTLS:
		s.conn.Port = startTLSPort
	default:
		s.conn.Port = plainPort
	}

	s.tls = &tls.Config{ServerName: conn.Host, InsecureSkipVerify: extra.SSLContext == "none"} //nolint:gosec // Airflow's opt-out.
	if extra.CACert != "" {
		s.tls.RootCAs = x509.NewCertPool()
		if !s.tls.RootCAs.AppendCertsFromPEM([]byte(extra.CACert)) {
			return nil, fmt.Errorf("connection %q: ca_cert must hold a certificate in PEM form", conn.ID)
		}
	}
	return s, nil
}

// session connects, logs in and calls use.
func (s *server) session(ctx context.Context, use func(*smtp.Client) error) error {
	// go-mail heeds a context only while it dials, and leaves the socket open when a login fails.
	open, hangUp := context.WithCancel(ctx)
	defer hangUp()
	dial := func(dialing context.Context, network, address string) (net.Conn, error) {
		socket, err := new(net.Dialer).DialContext(dialing, network, address)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(open, func() { _ = socket.Close() })
		if s.ssl {
			return tls.Client(socket, s.tls), nil
		}
		return socket, nil
	}

	client, err := gomail.NewClient(s.conn.Host, append(s.options(), gomail.WithDialContextFunc(dial))...)
	var session *smtp.Client
	if err == nil {
		session, err = client.DialToSMTPClientWithContext(ctx)
	}
	if err == nil {
		err = session.UpdateDeadline(s.timeout)
	}
	if err == nil {
		err = use(session)
		_ = session.Quit() // A message that was accepted stays so, even if the goodbye fails.
	}
	if err != nil {
		return fmt.Errorf("SMTP server of connection %q: %w%s", s.conn.ID, cmp.Or(ctx.Err(), err), remedy(err))
	}
	return nil
}

func (s *server) options() []gomail.Option {
	policy := gomail.NoTLS
	if s.startTLS {
		policy = gomail.TLSMandatory // Falling back would show the password to anyone who can hide the offer.
	}
	options := []gomail.Option{
		gomail.WithPort(s.conn.Port), gomail.WithTimeout(s.timeout), gomail.WithTLSPolicy(policy), gomail.WithTLSConfig(s.tls),
	}
	if s.conn.Login == "" || s.conn.Password == "" {
		return options
	}
	// The session is encrypted unless the connection says otherwise, so the mechanisms need not check again.
	return append(options, gomail.WithUsername(s.conn.Login), gomail.WithPassword(s.conn.Password),
		gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlainNoEnc, gomail.SMTPAuthLoginNoEnc))
}

func remedy(err error) string {
	var untrusted *tls.CertificateVerificationError
	var notTLS tls.RecordHeaderError
	switch {
	case errors.As(err, &untrusted):
		return "; put its authority's certificate in the extra ca_cert"
	case errors.As(err, &notTLS):
		return "; the port does not speak SSL, so set the extra disable_ssl"
	case strings.Contains(err.Error(), "does not support STARTTLS"):
		return "; to send unencrypted, set the extras disable_ssl and disable_tls"
	default:
		return ""
	}
}
