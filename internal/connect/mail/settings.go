package mail

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/task/airflowconf"
	"github.com/baram-dev/baram/internal/task/protocol"
)

// Airflow 2's defaults, which it also writes into a new airflow.cfg.
const (
	defaultConnection = "smtp_default"
	defaultBackend    = "airflow.utils.email.send_email_smtp"
	defaultHost       = "localhost"
	defaultSender     = "airflow@example.com"
)

// Find returns the connection with this id, or without an id the default one. The default need not exist, since
// Airflow 2's settings can describe the server alone. The lookup reports a missing connection as protocol.ErrNotFound.
func Find(ctx context.Context, id string, lookup func(context.Context, string) (protocol.Connection, error)) (protocol.Connection, error) {
	usual, err := airflowconf.Get("email", "email_conn_id")
	if err != nil {
		return protocol.Connection{}, err
	}
	usual = cmp.Or(usual, defaultConnection)
	id = cmp.Or(id, usual)
	conn, err := lookup(ctx, id)
	if errors.Is(err, protocol.ErrNotFound) && id == usual {
		return protocol.Connection{ID: id}, nil
	}
	if err != nil {
		return conn, fmt.Errorf("mail goes through the connection %q: %w", id, err)
	}
	return conn, nil
}

// settings reads the sections [smtp] and [email] of Airflow's configuration, and gathers the errors.
type settings struct{ err error }

func (s *settings) text(section, key string) string {
	value, err := airflowconf.Get(section, key)
	s.err = cmp.Or(s.err, err)
	return value
}

func (s *settings) flag(key string, fallback bool) bool {
	switch text := strings.ToLower(strings.TrimSpace(s.text("smtp", key))); text {
	case "":
		return fallback
	case "t", "true", "1":
		return true
	case "f", "false", "0":
		return false
	default:
		s.err = cmp.Or(s.err, fmt.Errorf("the setting [smtp] %s must be True or False, not %.40q", key, text))
		return fallback
	}
}

func (s *settings) number(key string, fallback int) int {
	text := strings.TrimSpace(s.text("smtp", key))
	if text == "" {
		return fallback
	}
	number, err := strconv.ParseUint(text, 10, 16)
	if err != nil || number == 0 {
		s.err = cmp.Or(s.err, fmt.Errorf("the setting [smtp] %s must be a number from 1 to 65535, not %.40q", key, text))
	}
	return int(number)
}

// sender returns the address that somebody has set, if any.
func (s *settings) sender() string {
	from := s.text("smtp", "smtp_mail_from")
	if from == "" || from == defaultSender {
		return s.text("email", "from_email")
	}
	return from
}

// server returns the server as Airflow 2's send_email reaches it: only the login comes from the connection.
func (s *settings) server(conn protocol.Connection) (*server, error) {
	backend := s.text("email", "email_backend")
	if backend != "" && backend != defaultBackend {
		return nil, fmt.Errorf("the setting [email] email_backend is %.100s, which only Python's send_email can call: "+
			"give the connection %q the host and login of that service's SMTP server", backend, conn.ID)
	}
	host, port := s.text("smtp", "smtp_host"), s.text("smtp", "smtp_port")
	if host == "" && port == "" && s.sender() == "" && s.err == nil {
		return nil, fmt.Errorf("connection %q is missing or has no host, and [smtp] smtp_host is not set: "+
			"set either to your SMTP server", conn.ID)
	}
	found := &server{
		name: "the SMTP server of the settings [smtp]", remedies: settingRemedies,
		host: cmp.Or(host, defaultHost), port: s.number("smtp_port", plainPort),
		login: conn.Login, password: conn.Password, from: cmp.Or(s.sender(), defaultSender),
		timeout: time.Duration(s.number("smtp_timeout", defaultSeconds)) * time.Second,
		tries:   s.number("smtp_retry_limit", defaultTries),
		ssl:     s.flag("smtp_ssl", false), skipVerify: s.text("email", "ssl_context") == "none",
	}
	found.startTLS = s.flag("smtp_starttls", true) && !found.ssl
	if conn.Login == "" || conn.Password == "" {
		found.login = cmp.Or(s.text("smtp", "smtp_user"), conn.Login)
		found.password = cmp.Or(s.text("smtp", "smtp_password"), conn.Password)
	}
	for _, key := range []string{"smtp_password_cmd", "smtp_password_secret"} {
		if found.password == "" && s.text("smtp", key) != "" {
			return nil, fmt.Errorf("the setting [smtp] %s is not supported: put the login and password in the connection %q", key, conn.ID)
		}
	}
	return found, s.err
}
