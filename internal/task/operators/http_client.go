package operators

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/internal/task/operators/extra"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/templates"
)

// httpClient sends requests to the address of an http connection, as Airflow's HttpHook does through the requests package.
type httpClient struct {
	http.Client
	base            string
	login, password string
	header          http.Header // the connection's own, which may be credentials
	options         httpOptions
	// secrets learns the credentials that the client makes.
	secrets *mask.Masker
}

func newHTTPClient(conn protocol.Connection, options extra.Fields, secrets *mask.Masker) (*httpClient, error) {
	fields, err := extra.Of(conn)
	if err != nil {
		return nil, err
	}
	if fields.Is("srv_lookup", true) {
		return nil, fmt.Errorf("connection %q has srv_lookup, which is not supported: set its host to the server itself", conn.ID)
	}
	delete(fields, "srv_lookup")
	c := &httpClient{login: conn.Login, password: conn.Password, header: http.Header{}, secrets: secrets}
	c.base, err = baseAddress(conn)
	if err != nil {
		return nil, err
	}
	c.options, err = readHTTPOptions(fields, options)
	if err != nil {
		return nil, err
	}
	for name, value := range fields {
		if !slices.Contains(httpOptionNames, name) && !isNull(value) {
			c.header.Set(name, fields.Text(name))
		}
	}
	c.Jar, err = cookiejar.New(nil)
	if err != nil {
		return nil, err
	}
	c.CheckRedirect = c.redirect
	c.Transport, err = c.options.transport()
	return c, err
}

// setBasicAuth writes the credentials in Latin-1, as requests does. Those that requests would refuse go in UTF-8.
func (c *httpClient) setBasicAuth(request *http.Request, login, password string) {
	pair, err := charmap.ISO8859_1.NewEncoder().String(login + ":" + password)
	if err != nil {
		pair = login + ":" + password
	}
	encoded := base64.StdEncoding.EncodeToString([]byte(pair))
	c.secrets.Add(password, encoded)
	request.Header.Set("Authorization", "Basic "+encoded)
}

// useNetrc gives a request that has no credentials those that the machine keeps for its host.
func (c *httpClient) useNetrc(request *http.Request) {
	if !c.options.trustEnv || request.Header.Get("Authorization") != "" || request.URL.User != nil {
		return
	}
	login, password := netrcLogin(request.URL.Hostname())
	if login+password != "" {
		c.setBasicAuth(request, login, password)
	}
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

// redirect corrects the request that Go has made from the first one.
func (c *httpClient) redirect(next *http.Request, earlier []*http.Request) error {
	if !c.options.allowRedirects {
		return http.ErrUseLastResponse
	}
	if len(earlier) > c.options.maxRedirects {
		return fmt.Errorf("gave up after %d redirects", c.options.maxRedirects)
	}
	first, last := earlier[0], earlier[len(earlier)-1]
	if next.Response.StatusCode == http.StatusMovedPermanently && last.Method != http.MethodPost {
		next.Method = last.Method // Go turns a DELETE into a GET, which would succeed and delete nothing.
	}
	next.URL.RawQuery = requote(next.URL.RawQuery)
	if first.Header.Get("Referer") == "" {
		next.Header.Del("Referer") // Go puts the last address there, whose query may hold a key.
	}

	// Once the way has led to another server, that server chooses the next requests, so none of them gets the credentials.
	next.Header["Authorization"] = first.Header["Authorization"] // Go drops it if the host's name only changes its case.
	chain := append(slices.Clone(earlier), next)
	for i, request := range chain[1:] {
		if !sameServer(chain[i].URL, request.URL) {
			next.Header.Del("Authorization")
			next.Header.Del("Cookie")
			for name := range c.header {
				next.Header.Del(name)
			}
		}
	}
	c.useNetrc(next)
	return nil
}

// sameServer also holds for a step up from HTTP to HTTPS on their usual ports.
func sameServer(from, to *url.URL) bool {
	endpoint := func(address *url.URL) string {
		usualPort := map[string]string{"http": "80", "https": "443"}[address.Scheme]
		return address.Scheme + ":" + cmp.Or(address.Port(), usualPort)
	}
	stepsUp := endpoint(from) == "http:80" && endpoint(to) == "https:443"
	return strings.EqualFold(from.Hostname(), to.Hostname()) && (endpoint(from) == endpoint(to) || stepsUp)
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
	endpoint = strings.TrimSpace(endpoint)
	if endpoint != "" {
		address = strings.TrimSuffix(address, "/") + "/" + requote(strings.TrimPrefix(endpoint, "/"))
	}
	request, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.URL = request.URL.ResolveReference(request.URL) // This resolves . and .. in the path.
	request.Header.Set("User-Agent", "Baram")
	request.Header.Set("Accept", "*/*")
	request.Header.Set("Accept-Encoding", "gzip, deflate")
	maps.Copy(request.Header, c.header)
	for name, value := range headers {
		request.Header.Set(name, strings.TrimSpace(value))
	}
	if c.login != "" {
		c.setBasicAuth(request, c.login, c.password)
	}
	c.useNetrc(request)
	request.Host = request.Header.Get("Host")
	return request, nil
}

func (c *httpClient) send(request *http.Request, limit int) (*templates.Response, error) {
	response, err := c.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return readResponse(response, limit)
}

func testHTTP(ctx context.Context, conn protocol.Connection) error {
	client, err := newHTTPClient(conn, nil, &mask.Masker{})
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
