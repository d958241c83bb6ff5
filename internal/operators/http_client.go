package operators

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/operators/extra"
	"github.com/baram-dev/baram/internal/protocol"
	"github.com/baram-dev/baram/internal/templates"
)

// httpOptions are the names that extra_options takes. Any other name in a connection's extra is a header, as in Airflow.
var httpOptions = []string{
	"allow_redirects", "cert", "check_response", "max_redirects", "proxies", "proxy", "stream", "timeout", "trust_env",
	"verify", "verify_ssl",
}

// httpClient sends requests to the address of an http connection.
type httpClient struct {
	http.Client
	base    string
	header  http.Header // the connection's own, which may be credentials
	options extra.Fields
}

func newHTTPClient(conn protocol.Connection, options extra.Fields) (*httpClient, error) {
	fields, err := extra.Of(conn)
	if err != nil {
		return nil, err
	}
	c := &httpClient{header: http.Header{}, options: fields}
	if c.base, err = baseAddress(conn); err != nil {
		return nil, err
	}
	for name := range fields {
		if !slices.Contains(httpOptions, name) {
			c.header.Set(name, fields.Text(name))
		}
	}
	if conn.Login != "" {
		c.header.Set("Authorization", "Basic "+basicCredentials(conn))
	}
	for name, value := range options {
		if !slices.Contains(httpOptions, name) {
			return nil, fmt.Errorf("extra_options has no option %q: it takes %s", name, strings.Join(httpOptions, ", "))
		}
		c.options[name] = value
	}
	if c.Timeout, err = httpTimeout(c.options); err != nil {
		return nil, err
	}
	c.CheckRedirect = c.redirect
	c.Transport, err = httpTransport(c.options)
	return c, err
}

func basicCredentials(conn protocol.Connection) string {
	return base64.StdEncoding.EncodeToString([]byte(conn.Login + ":" + conn.Password))
}

func baseAddress(conn protocol.Connection) (string, error) {
	address := strings.TrimSpace(conn.Host)
	if !strings.Contains(address, "://") {
		scheme := "http"
		if conn.Type == "https" {
			scheme = "https"
		}
		switch schema := strings.ToLower(conn.Schema); schema {
		case "http", "https", "":
			address = cmp.Or(schema, scheme) + "://" + address
		default: // A connection's URI has its path there.
			address = scheme + "://" + address + "/" + conn.Schema
		}
	}
	base, err := url.Parse(address)
	if err != nil || base.Hostname() == "" {
		return "", fmt.Errorf("connection %q has no usable host: set it to an address such as https://api.example.com", conn.ID)
	}
	if conn.Port != 0 && base.Port() == "" {
		base.Host = net.JoinHostPort(base.Hostname(), strconv.Itoa(conn.Port))
	}
	return base.String(), nil
}

// httpTimeout adds up a pair of times to connect and to read, since here one limit holds for the whole request.
func httpTimeout(options extra.Fields) (time.Duration, error) {
	var pair [2]dag.Duration
	var err error
	if text := options.Text("timeout"); text != "" && !options.Decode("timeout", &pair) {
		if pair[0], err = dag.ParseDuration(text); err != nil {
			return 0, fmt.Errorf("the option timeout: %w", err)
		}
	}
	return time.Duration(pair[0] + pair[1]), nil
}

func httpTransport(options extra.Fields) (*http.Transport, error) {
	authorities := cmp.Or(options.Text("verify"), options.Text("verify_ssl"))
	verify, err := strconv.ParseBool(authorities)
	if err == nil {
		authorities = ""
	} else {
		verify = true
	}
	var identity [2]string
	if !options.Decode("cert", &identity) {
		identity[0] = options.Text("cert")
	}
	config, err := extra.TLS(authorities, identity[0], identity[1])
	if err != nil {
		return nil, err
	}
	config.InsecureSkipVerify = !verify

	var proxies map[string]string
	_ = options.Decode("proxies", &proxies) || options.Decode("proxy", &proxies)
	return &http.Transport{
		TLSClientConfig: config, DisableKeepAlives: true,
		Proxy: func(r *http.Request) (*url.URL, error) {
			if proxy := proxies[r.URL.Scheme]; proxy != "" {
				return url.Parse(proxy)
			}
			if options.Is("trust_env", false) {
				return nil, nil
			}
			return http.ProxyFromEnvironment(r)
		},
	}, nil
}

// redirect keeps the connection's credentials from any other server, and from a fall to plain HTTP.
func (c *httpClient) redirect(next *http.Request, earlier []*http.Request) error {
	if c.options.Is("allow_redirects", false) {
		return http.ErrUseLastResponse
	}
	limit, err := strconv.Atoi(c.options.Text("max_redirects"))
	if err != nil {
		limit = 30
	}
	if len(earlier) > limit {
		return fmt.Errorf("gave up after %d redirects", limit)
	}
	if first := earlier[0].URL; next.URL.Host != first.Host || first.Scheme == "https" && next.URL.Scheme != "https" {
		next.Header.Del("Authorization")
		for name := range c.header {
			next.Header.Del(name)
		}
	}
	return nil
}

var unfitForURL = regexp.MustCompile(`%[0-9A-Fa-f]{2}|[^\w\-.~:/?#\[\]@!$&'()*+,;=]`)

// requote escapes what cannot stand in a URL, and leaves alone what is escaped already.
func requote(text string) string {
	return unfitForURL.ReplaceAllStringFunc(text, func(match string) string {
		if len(match) == 3 && match[0] == '%' {
			return match
		}
		return url.PathEscape(match)
	})
}

// request always puts a slash after the base, so that no endpoint can lead to another host.
func (c *httpClient) request(ctx context.Context, method, endpoint string, headers textMap, body string) (*http.Request, error) {
	address := c.base
	if endpoint = strings.TrimSpace(endpoint); endpoint != "" {
		address = strings.TrimSuffix(address, "/") + "/" + requote(strings.TrimPrefix(endpoint, "/"))
	}
	request, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "Baram")
	maps.Copy(request.Header, c.header)
	for name, value := range headers {
		request.Header.Set(name, strings.TrimSpace(value))
	}
	request.Host = request.Header.Get("Host")
	return request, nil
}

var errLongResponse = errors.New("the response is too long")

// send returns the response with its body in UTF-8.
func (c *httpClient) send(request *http.Request, limit int) (*templates.Response, error) {
	response, err := c.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, int64(limit)+1))
	if err != nil {
		return nil, fmt.Errorf("read the response: %w", err)
	}
	if len(body) > limit {
		return nil, errLongResponse
	}
	_, parameters, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	encoding, err := htmlindex.Get(parameters["charset"])
	if err != nil {
		encoding = unicode.UTF8
	}
	body, _, err = transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), body)
	return &templates.Response{StatusCode: response.StatusCode, Header: response.Header, Body: body}, err
}

func testHTTP(ctx context.Context, conn protocol.Connection) error {
	client, err := newHTTPClient(conn, nil)
	if err != nil {
		return err
	}
	request, err := client.request(ctx, http.MethodGet, "", nil, "")
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("the server answered %s", response.Status)
	}
	return nil
}
