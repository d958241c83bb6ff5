package models

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/baram-dev/baram/internal/connect/certs"
)

// parseMySQLURL reads mysql://user:password@host:port/database. The options are those of MySQL's own clients and of Python's
// drivers, as Airflow's settings hold them, and those of Go's driver.
func parseMySQLURL(address string) (*mysql.Config, error) {
	parsed, err := url.Parse(address)
	if err != nil || len(parsed.Path) < 2 { // The error would show the password.
		return nil, errors.New(
			"the URL must have the form mysql://user:password@host:3306/database, with special characters percent-encoded",
		)
	}
	options := mysqlOptions(parsed.Query())
	files, mode, err := options.takeTLS()
	if err != nil {
		return nil, err
	}
	socket := options.take("unix_socket")
	if seconds := options.take("connect_timeout"); seconds != "" {
		options["timeout"] = []string{seconds + "s"}
	}
	// Baram has its own choice for each of these.
	for _, name := range []string{"charset", "use_unicode", "binary_prefix", "local_infile", "read_timeout", "write_timeout"} {
		options.take(name)
	}
	config, err := mysql.ParseDSN("/?" + url.Values(options).Encode())
	if err != nil {
		return nil, err
	}
	for name := range config.Params { // The driver takes what it does not know for a variable of the session.
		if strings.HasPrefix(name, "ssl") || strings.Contains(name, "-") {
			return nil, fmt.Errorf("the URL's option %s is not supported; TLS is set with ssl-mode, ssl-ca, ssl-cert and ssl-key", name)
		}
	}
	config.TLS, config.AllowFallbackToPlaintext, err = files.MySQL(mode)
	if err != nil {
		return nil, err
	}
	if config.TLS != nil {
		config.TLS.ServerName = parsed.Hostname()
	}
	config.User, config.DBName = parsed.User.Username(), parsed.Path[1:]
	config.Passwd, _ = parsed.User.Password()
	config.Addr = net.JoinHostPort(parsed.Hostname(), cmp.Or(parsed.Port(), "3306"))
	if socket != "" {
		config.Net, config.Addr = "unix", socket
	}
	config.Timeout = cmp.Or(config.Timeout, 5*time.Second)
	config.Logger = &mysql.NopLogger{}
	config.DialFunc = dialSocket
	config.ParseTime, config.Loc = true, time.UTC
	config.ClientFoundRows = true   // RowsAffected counts the rows that matched, as elsewhere.
	config.InterpolateParams = true // One round trip for a statement, not two.
	config.MaxAllowedPacket = 0     // Ask the database, so that a large batch is sent in pieces that it takes.
	config.RejectReadOnly = false   // It would hide the error that Store.leaveIfReadOnly looks for.
	return config, nil
}

// mysqlOptions are those of a URL that have yet to be read.
type mysqlOptions url.Values

// take removes an option, which may be spelt with hyphens or with underscores, and returns its value.
func (o mysqlOptions) take(name string) (value string) {
	for _, spelling := range []string{name, strings.ReplaceAll(name, "_", "-")} {
		value = cmp.Or(value, url.Values(o).Get(spelling))
		delete(o, spelling)
	}
	return value
}

// takeTLS removes each driver's options for TLS, and returns what they come to.
func (o mysqlOptions) takeTLS() (files certs.Files, mode string, err error) {
	files = certs.Files{Authorities: o.take("ssl_ca"), Certificate: o.take("ssl_cert"), Key: o.take("ssl_key")}
	if choice := o.take("tls"); choice != "" {
		modes := map[string]string{
			"true": "VERIFY_IDENTITY", "1": "VERIFY_IDENTITY", "false": "DISABLED", "0": "DISABLED",
			"skip-verify": "REQUIRED", "preferred": "PREFERRED",
		}
		mode = modes[strings.ToLower(choice)]
		if mode == "" {
			return files, "", fmt.Errorf("tls=%s is unknown: use true, false, skip-verify or preferred", choice)
		}
	}
	if authorities := o.take("tls_ca"); authorities != "" {
		files.Authorities, mode = authorities, "VERIFY_IDENTITY"
	}
	// The switches of PyMySQL and of Oracle's connector. The strictest comes last.
	for _, option := range []struct{ name, mode string }{
		{"ssl_disabled", "DISABLED"}, {"ssl_verify_cert", "VERIFY_CA"},
		{"ssl_verify_identity", "VERIFY_IDENTITY"}, {"ssl_check_hostname", "VERIFY_IDENTITY"},
	} {
		on, err := strconv.ParseBool(cmp.Or(o.take(option.name), "false"))
		if err != nil {
			return files, "", fmt.Errorf("the URL's option %s must be true or false", option.name)
		}
		if on {
			mode = option.mode
		}
	}
	return files, cmp.Or(o.take("ssl_mode"), mode), nil
}
