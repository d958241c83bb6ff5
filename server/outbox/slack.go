package outbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/internal/task/protocol"
)

const (
	formatSlack     = "slack"
	slackConnection = "slackwebhook"
	slackHost       = "hooks.slack.com"
)

// slackSecret is a password that can only be a webhook's: its whole URL, or the ids of a team and a bot and a token.
var slackSecret = regexp.MustCompile(`^https?://|^/?T\w+/B\w+/\w+$`)

// isSlack reports whether a connection leads to Slack whatever the target's format is.
func isSlack(conn protocol.Connection) bool {
	atSlack := func(address string) bool {
		return strings.HasPrefix(strings.TrimPrefix(strings.TrimSpace(address), "https://")+"/", slackHost+"/")
	}
	return conn.Type == slackConnection || conn.Type == "slack" || atSlack(conn.Host) || atSlack(conn.Password)
}

// slackToken returns the secret end of a webhook's URL, or all of it, or nothing if the connection holds neither.
// Airflow's SlackWebhookHook reads it from a connection of any type.
func slackToken(conn protocol.Connection) string {
	password := strings.TrimSpace(conn.Password)
	if password == "" {
		var extra struct {
			Token string `json:"webhook_token"` // Where the hook's older versions read it.
		}
		_ = json.Unmarshal([]byte(conn.Extra), &extra) // An extra that is no object is reported with the headers.
		return strings.TrimSpace(extra.Token)
	}
	// Other servers take Slack's format too, and may want a login or a signature.
	isForOthers := conn.Login != "" || strings.HasPrefix(password, secretPrefix)
	if isForOthers && !isSlack(conn) && !slackSecret.MatchString(password) {
		return ""
	}
	return password
}

// slackURL joins a connection's address, which is Slack's unless it has one, and its token.
func slackURL(conn protocol.Connection, token string) (*url.URL, error) {
	switch {
	case strings.Contains(token, "://"):
		return parseURL(token)
	case strings.HasPrefix(token, "xox"):
		return nil, errors.New("its password is a token of Slack's API; a target needs the URL of an incoming webhook")
	case token == "" && conn.Host == "":
		return nil, errors.New("it has no password; set that to the URL of Slack's incoming webhook")
	}
	if conn.Host == "" {
		conn.Host, conn.Port = slackHost+"/services", 0
	}
	address, err := connectionURL(conn, "https")
	if err != nil || token == "" {
		return address, err
	}
	return parseURL(strings.TrimRight(address.String(), "/") + "/" + strings.Trim(token, "/"))
}

// slackReason returns the start of Slack's answer to a request that it refused, such as channel_is_archived.
// A proxy's error page may stand in its place and repeat the request, so the URL and the headers are masked.
func slackReason(answer []byte, to destination) string {
	const longestReason, shortestSecret = 200, 8
	var secrets mask.Masker
	secrets.AddConnection(protocol.Connection{Host: to.url})
	address, err := url.Parse(to.url)
	if err != nil {
		return ""
	}
	parts := append(strings.Split(address.Path, "/"), address.Path, address.RawQuery)
	for _, values := range to.header {
		parts = append(parts, values...)
	}
	for _, part := range parts {
		if len(part) >= shortestSecret {
			secrets.Add(part)
		}
	}
	return fmt.Sprintf("%.*s", longestReason, strings.Join(strings.Fields(secrets.String(string(answer))), " "))
}
