package broker

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/baram-dev/baram/internal/connect/certs"
)

// The kinds of address.
const (
	rabbitMQ = "amqp"
	redisDB  = "redis"
	sentinel = "sentinel"
)

// schemes holds Baram's own and Celery's, which Airflow's broker_url may have.
var schemes = map[string]struct {
	kind   string
	secure bool
}{
	"amqp": {rabbitMQ, false}, "amqps": {rabbitMQ, true}, "pyamqp": {rabbitMQ, false}, "librabbitmq": {rabbitMQ, false},
	"redis": {redisDB, false}, "rediss": {redisDB, true}, "sentinel": {sentinel, false},
}

// address is one URL of a broker, without the options for TLS.
type address struct {
	kind string
	url  *url.URL
	// secure is nil for a connection without TLS.
	secure *tls.Config
}

// nextURL finds the semicolon before another URL. Any other may be part of a password.
var nextURL = regexp.MustCompile(`;\s*([a-z]+://)`)

// parseAddresses reads one URL, or as in Celery several with semicolons between them.
func parseAddresses(list string, files certs.Files) ([]address, error) {
	var addresses []address
	for text := range strings.SplitSeq(nextURL.ReplaceAllString(strings.TrimSuffix(list, ";"), "\n$1"), "\n") {
		parsed, err := url.Parse(text)
		if err != nil { // Its text quotes the password.
			return nil, errors.New("it cannot be read; percent-encode special characters in its password")
		}
		a, err := parseAddress(parsed, files)
		if err != nil {
			return nil, err
		}
		if len(addresses) > 0 && a.kind != addresses[0].kind {
			return nil, errors.New("it lists different kinds of broker")
		}
		addresses = append(addresses, a)
	}
	return addresses, nil
}

func parseAddress(parsed *url.URL, settings certs.Files) (address, error) {
	scheme, known := schemes[parsed.Scheme]
	if !known {
		return address{}, fmt.Errorf("%s:// is not supported; use redis://, rediss://, sentinel://, amqp:// or amqps://", parsed.Scheme)
	}
	options := parsed.Query()
	// Each file has a name in Celery's URLs for Redis, and one in RabbitMQ's own.
	files := certs.Files{
		Authorities: cmp.Or(settings.Authorities, take(options, "ssl_ca_certs"), take(options, "cacertfile")),
		Certificate: cmp.Or(settings.Certificate, take(options, "ssl_certfile"), take(options, "certfile")),
		Key:         cmp.Or(settings.Key, take(options, "ssl_keyfile"), take(options, "keyfile")),
	}
	requirement, checkName := take(options, "ssl_cert_reqs"), take(options, "ssl_check_hostname")
	serverName := take(options, "server_name_indication")
	switchedOn, err := strconv.ParseBool(cmp.Or(take(options, "ssl"), "false"))
	if err != nil {
		return address{}, errors.New("ssl must be true or false")
	}
	parsed.RawQuery = options.Encode()

	a := address{kind: scheme.kind, url: parsed}
	hasTLSOptions := files != certs.Files{} || requirement != "" || checkName != ""
	// Sentinel has no scheme for TLS, so its options alone ask for it.
	if !scheme.secure && !switchedOn && (a.kind != sentinel || !hasTLSOptions) {
		if hasTLSOptions {
			return a, errors.New("a certificate or an option for TLS is set, but the URL has no TLS; begin it with rediss:// or amqps://")
		}
		return a, nil
	}
	a.secure, err = files.Config()
	if err != nil {
		return a, err
	}
	a.secure.ServerName = cmp.Or(serverName, parsed.Hostname())
	return a, relax(a.secure, requirement, checkName)
}

// relax applies the options ssl_cert_reqs and ssl_check_hostname, which may be empty.
func relax(secure *tls.Config, requirement, checkName string) error {
	checksName, err := strconv.ParseBool(cmp.Or(checkName, "true"))
	if err != nil {
		return errors.New("ssl_check_hostname must be true or false")
	}
	switch strings.TrimPrefix(strings.ToLower(requirement), "cert_") {
	case "none":
		secure.InsecureSkipVerify = true
	case "", "required", "optional": // For a client, Python takes optional as required.
		if !checksName {
			certs.AcceptAnyHostName(secure)
		}
	default:
		return fmt.Errorf("ssl_cert_reqs=%s is unknown: use required, optional or none", requirement)
	}
	return nil
}

// take removes an option and returns its value.
func take(options url.Values, name string) string {
	value := options.Get(name)
	options.Del(name)
	return value
}

// as returns the URL with one of the library's schemes, which has an s at its end for TLS.
func (a address) as(scheme string) string {
	renamed := *a.url
	renamed.Scheme = scheme
	if a.secure != nil {
		renamed.Scheme += "s"
	}
	return renamed.String()
}
