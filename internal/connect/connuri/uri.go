package connuri

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// wholeExtra is the query key that carries an extra which is more than names and strings.
const wholeExtra = "__extra__"

// net/url refuses what these URIs often have: a second scheme before the host, a percent-encoded host, a bare %.
var (
	uriParts = regexp.MustCompile(`^(?P<type>[A-Za-z][\w+.-]*)://(?P<scheme>[A-Za-z][\w+.-]*://)?` +
		`(?:(?P<user>[^/?#]*)@)?(?:\[(?P<ipv6>[^\]]*)\]|(?P<host>[^:/?#]*))(?::(?P<port>[^/?#]*))?` +
		`(?:/(?P<schema>[^?#]*))?(?:\?(?P<query>[^#]*))?(?:#.*)?$`)
	escapedByte = regexp.MustCompile(`%[0-9A-Fa-f]{2}`)
)

func parseURI(id, text string) (protocol.Connection, error) {
	match := uriParts.FindStringSubmatch(text)
	if match == nil {
		return protocol.Connection{}, errors.New("a connection is a JSON object or a URI such as postgres://user:password@host:5432/schema")
	}
	part := func(name string) string { return match[uriParts.SubexpIndex(name)] }
	port, err := parsePort(part("port"))
	if err != nil {
		return protocol.Connection{}, fmt.Errorf("%w: if the password has /, ? or # in it, write them as %%2F, %%3F and %%23", err)
	}
	host := hostOf(part("ipv6") + part("host"))
	if host != "" {
		host = part("scheme") + host
	}
	login, password, _ := strings.Cut(part("user"), ":")
	return protocol.Connection{
		ID: id, Type: normalType(strings.ToLower(part("type"))), Host: host, Port: port, Schema: unescape(part("schema")),
		Login: unescape(login), Password: unescape(password), Extra: extraOf(part("query")),
	}, nil
}

// hostOf lowers the case of a host as Python's urlsplit does: only up to the first escape, which spares a password
// that is written into it. A path or a URL keeps all of its case.
func hostOf(escaped string) string {
	host := unescape(escaped)
	if strings.Contains(host, "/") {
		return host
	}
	name, _, _ := strings.Cut(escaped, "%")
	return strings.ToLower(name) + host[len(name):]
}

// extraOf turns a query into a JSON object with the same order of keys. The last value of a repeated key wins.
func extraOf(query string) string {
	var keys []string
	values := map[string]string{}
	for pair := range strings.SplitSeq(strings.ReplaceAll(query, "+", " "), "&") {
		if pair == "" {
			continue
		}
		key, value, _ := strings.Cut(pair, "=")
		key = unescape(key)
		if _, seen := values[key]; !seen {
			keys = append(keys, key)
		}
		values[key] = unescape(value)
	}
	if extra, whole := values[wholeExtra]; whole || len(keys) == 0 {
		return extra
	}
	members := make([]string, len(keys))
	for i, key := range keys {
		members[i] = marshal(key) + ": " + marshal(values[key])
	}
	return "{" + strings.Join(members, ", ") + "}"
}

// URI writes the URI form, as Airflow's get_uri does. It has no id and no description.
func URI(conn protocol.Connection) string {
	uri := "//"
	if conn.Type != "" {
		uri = strings.ReplaceAll(strings.ToLower(conn.Type), "_", "-") + "://"
	}
	host := conn.Host
	if scheme, rest, ok := strings.Cut(host, "://"); ok {
		uri, host = uri+scheme+"://", rest
	}
	user := escape(conn.Login)
	if conn.Password != "" {
		user += ":" + escape(conn.Password)
	}
	if user != "" || host == "" && conn.Port != 0 {
		uri += user + "@"
	}
	uri += escape(host)
	if conn.Port != 0 {
		uri += ":" + strconv.Itoa(conn.Port)
	}
	if conn.Schema != "" || conn.Extra != "" {
		uri += "/" + escape(conn.Schema)
	}
	if conn.Extra != "" {
		uri += "?" + queryOf(conn.Extra)
	}
	return uri
}

func queryOf(extra string) string {
	whole := wholeExtra + "=" + url.QueryEscape(extra)
	if !isObject(extra) {
		return whole
	}
	var words []string // Keys and values in turn.
	tokens := json.NewDecoder(strings.NewReader(extra))
	for _, _ = tokens.Token(); tokens.More(); {
		token, _ := tokens.Token() // The text is valid.
		word, isString := token.(string)
		if !isString {
			return whole
		}
		words = append(words, url.QueryEscape(word))
	}
	if len(words) == 0 {
		return whole
	}
	var pairs []string
	for i := 0; i < len(words); i += 2 {
		pairs = append(pairs, words[i]+"="+words[i+1])
	}
	return strings.Join(pairs, "&")
}

func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

// unescape leaves a % that starts no escape as it is, as Python does.
func unescape(text string) string {
	return escapedByte.ReplaceAllStringFunc(text, func(escaped string) string {
		decoded, _ := hex.DecodeString(escaped[1:]) // The pattern admits only hex digits.
		return string(decoded)
	})
}
