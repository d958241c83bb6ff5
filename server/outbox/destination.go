package outbox

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/protocol"
)

// As in Airflow, the extras of an http connection are headers, but for these.
var httpOptions = []string{
	"allow_redirects",
	"cert",
	"check_response",
	"max_redirects",
	"proxies",
	"proxy",
	"stream",
	"timeout",
	"trust_env",
	"verify",
	"verify_ssl",
	"webhook_token",
}

// destination is a target with its connection looked up.
type destination struct {
	url     string
	header  http.Header
	secrets []string
	slack   bool
}

// MaskURL returns the part of a target's URL that may be shown: its scheme and host.
func MaskURL(raw string) string {
	parsed, err := parseURL(raw)
	if err != nil {
		return mask.Hidden
	}
	return parsed.Scheme + "://" + parsed.Host + "/" + mask.Hidden
}

func parseURL(raw string) (*url.URL, error) {
	parsed, err := url.Parse(raw)
	if err != nil || !isScheme(parsed.Scheme) || parsed.Hostname() == "" {
		return nil, errors.New("the URL is malformed; give one such as https://example.com/hook")
	}
	return parsed, nil
}

func isScheme(name string) bool { return name == "http" || name == "https" }

// resolve looks a target's connection up afresh for each try, so that mending it mends the deliveries that are waiting.
func (o *Outbox) resolve(ctx context.Context, target dag.Target) (destination, error) {
	to := destination{url: target.URL, header: http.Header{"User-Agent": {"Baram"}}, slack: target.Format == formatSlack}
	if target.ConnID != "" {
		conn, err := o.cfg.Source.Connection(ctx, target.ConnID)
		if err != nil {
			return to, err
		}
		if err := to.apply(conn); err != nil {
			return to, fmt.Errorf("connection %q: %w", conn.ID, err)
		}
	}
	if to.secrets != nil {
		return to, nil
	}
	own, err := o.ownSecrets(ctx)
	to.secrets = own.inUse(time.Now())
	return to, err
}

func (to *destination) apply(conn protocol.Connection) error {
	to.slack = to.slack || isSlack(conn)
	address, err := to.address(conn)
	if err != nil {
		return err
	}
	to.url = address.String()
	if conn.Type == slackConnection { // Its extra holds options, and no headers.
		return nil
	}

	var extras map[string]any
	if json.Unmarshal([]byte(cmp.Or(conn.Extra, "{}")), &extras) != nil {
		return errors.New("its extra must be a JSON object of headers")
	}
	for name, value := range extras {
		if text, ok := value.(string); ok && !slices.Contains(httpOptions, name) {
			to.header.Set(name, text)
		}
	}
	return nil
}

// address returns a connection's URL. Its password is Slack's token, or the signing secret, or goes with its login.
func (to *destination) address(conn protocol.Connection) (*url.URL, error) {
	token := slackToken(conn)
	if isSlack(conn) || to.slack && token != "" {
		return slackURL(conn, token)
	}
	address, err := connectionURL(conn, "http")
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(conn.Password, secretPrefix) {
		to.secrets = []string{conn.Password}
	} else if conn.Login != "" {
		address.User = url.UserPassword(conn.Login, conn.Password) // net/http makes this Basic authentication.
	}
	return address, nil
}

// connectionURL joins a connection's fields. The schema is the scheme, as in Airflow; if it is no scheme, then the
// connection was written as a URI and the schema is its path.
func connectionURL(conn protocol.Connection, usualScheme string) (*url.URL, error) {
	scheme, path := usualScheme, conn.Schema
	if isScheme(conn.Schema) {
		scheme, path = conn.Schema, ""
	} else if conn.Type == "https" {
		scheme = conn.Type
	}
	if !strings.Contains(conn.Host, "://") {
		conn.Host = scheme + "://" + conn.Host
	}
	address, err := parseURL(conn.Host)
	if err != nil {
		return nil, err
	}
	if conn.Port != 0 && address.Port() == "" {
		address.Host = net.JoinHostPort(address.Hostname(), strconv.Itoa(conn.Port))
	}
	if path != "" {
		address.Path, address.RawPath = strings.TrimSuffix(address.Path, "/")+"/"+path, ""
	}
	return address, nil
}
