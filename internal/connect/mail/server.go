package mail

import (
	"cmp"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/task/protocol"
)

const (
	sslPort      = 465
	startTLSPort = 587
	plainPort    = 25

	defaultSeconds = 30
	defaultTries   = 5
)

// server says how to reach an SMTP server.
type server struct {
	name     string // for errors
	remedies remedies

	host            string
	port            int
	login, password string
	from            string
	timeout         time.Duration
	tries           int  // How often to connect to a server that hangs up before the login.
	ssl, startTLS   bool // At most one is set.
	skipVerify      bool
	authorities     *x509.CertPool // The system's if nil.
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

// options are the extra of an smtp connection.
type options struct {
	FromEmail  string      `json:"from_email"`
	DisableSSL flag        `json:"disable_ssl"`
	DisableTLS flag        `json:"disable_tls"`
	SSLContext string      `json:"ssl_context"`
	CACert     string      `json:"ca_cert"`
	AuthType   string      `json:"auth_type"`
	Timeout    json.Number `json:"timeout"`
	RetryLimit json.Number `json:"retry_limit"`
}

// serverOf chooses between Airflow's two ways to describe a server. Its smtp provider takes all from the connection,
// and Airflow 2's core only the login, with the rest from its settings. A login never goes to a host other than the
// one that its connection names.
func serverOf(conn protocol.Connection) (*server, error) {
	var extra options
	if err := json.Unmarshal([]byte(cmp.Or(strings.TrimSpace(conn.Extra), "{}")), &extra); err != nil {
		return nil, fmt.Errorf("connection %q: read its extra: %w", conn.ID, err)
	}
	if extra.AuthType == "oauth2" {
		return nil, fmt.Errorf("connection %q has the auth_type oauth2, which only the smtp provider's SmtpNotifier and "+
			"SmtpHook can use: give it a password and the auth_type basic", conn.ID)
	}

	var configured settings
	repeatsHost := conn.Host != defaultHost && conn.Host == configured.text("smtp", "smtp_host")
	saysHow := conn.Port != 0 || bool(extra.DisableSSL || extra.DisableTLS)
	s := connectionServer(conn, extra, configured.sender())
	if conn.Host == "" || repeatsHost && !saysHow {
		var err error
		s, err = configured.server(conn)
		if err != nil {
			return nil, err
		}
	}

	s.from = cmp.Or(extra.FromEmail, s.from)
	s.skipVerify = s.skipVerify || extra.SSLContext == "none"
	if seconds, _ := extra.Timeout.Float64(); seconds > 0 {
		s.timeout = time.Duration(seconds * float64(time.Second))
	}
	if tries, _ := extra.RetryLimit.Int64(); tries > 0 {
		s.tries = int(tries)
	}
	if extra.CACert != "" {
		s.authorities = x509.NewCertPool()
		if !s.authorities.AppendCertsFromPEM([]byte(extra.CACert)) {
			return nil, fmt.Errorf("connection %q: ca_cert must hold a certificate in PEM form", conn.ID)
		}
	}
	return s, configured.err
}

func connectionServer(conn protocol.Connection, extra options, sender string) *server {
	s := &server{
		name: fmt.Sprintf("SMTP server of connection %q", conn.ID), remedies: connectionRemedies,
		host: conn.Host, port: conn.Port, login: conn.Login, password: conn.Password, from: cmp.Or(sender, conn.Login),
		timeout: defaultSeconds * time.Second, tries: defaultTries,
	}
	// With neither disabled, Airflow tries STARTTLS inside SSL and fails. We let the port choose.
	s.ssl = !bool(extra.DisableSSL) && (bool(extra.DisableTLS) || conn.Port == 0 || conn.Port == sslPort)
	s.startTLS = !bool(extra.DisableTLS) && !s.ssl
	switch {
	case conn.Port != 0:
	case s.ssl:
		s.port = sslPort
	case s.startTLS:
		s.port = startTLSPort
	default:
		s.port = plainPort
	}
	return s
}
