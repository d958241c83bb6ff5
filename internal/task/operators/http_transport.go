package operators

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"

	"github.com/baram-dev/baram/internal/connect/certs"
)

func (o httpOptions) transport() (*http.Transport, error) {
	authorities := o.authorities
	if o.verify && o.trustEnv {
		authorities = cmp.Or(authorities, os.Getenv("REQUESTS_CA_BUNDLE"), os.Getenv("CURL_CA_BUNDLE"))
	}
	config, err := certs.Files{Authorities: authorities, Certificate: o.certificate, Key: o.key}.Config()
	if err != nil {
		return nil, err
	}
	config.InsecureSkipVerify = !o.verify
	return &http.Transport{
		TLSClientConfig:    config,
		DialContext:        o.dial,
		Proxy:              o.proxy,
		DisableKeepAlives:  true,
		DisableCompression: true, // Go decodes only what it has asked for itself, so readResponse does all of it.
	}, nil
}

// proxy chooses as requests does: by scheme and host, then by scheme, then for all, and last from the environment.
func (o httpOptions) proxy(request *http.Request) (*url.URL, error) {
	scheme, host := request.URL.Scheme, strings.ToLower(request.URL.Hostname())
	for _, key := range []string{scheme + "://" + host, scheme, "all://" + host, "all"} {
		address, found := o.proxies[key]
		switch {
		case !found:
			continue
		case address == "":
			return nil, nil
		case !strings.Contains(address, "://"):
			address = "http://" + address
		}
		proxy, err := url.Parse(address)
		if err != nil { // Its error would quote the address, with any password.
			return nil, fmt.Errorf("the proxy for %s is not a URL", key)
		}
		return proxy, nil
	}
	if !o.trustEnv {
		return nil, nil
	}
	variable := func(name string) string { return cmp.Or(os.Getenv(name), os.Getenv(strings.ToUpper(name))) }
	environment := httpproxy.Config{
		HTTPProxy:  cmp.Or(variable("http_proxy"), variable("all_proxy")),
		HTTPSProxy: cmp.Or(variable("https_proxy"), variable("all_proxy")),
		NoProxy:    cmp.Or(o.proxies["no_proxy"], variable("no_proxy")),
	}
	return environment.ProxyFunc()(request.URL)
}

func (o httpOptions) dial(ctx context.Context, network, address string) (net.Conn, error) {
	dialer := net.Dialer{Timeout: o.connectTimeout}
	conn, err := dialer.DialContext(ctx, network, address)
	if err != nil || o.readTimeout == 0 {
		return conn, err
	}
	return &timedConn{Conn: conn, timeout: o.readTimeout}, nil
}

// timedConn fails once nothing has passed in either direction for its timeout.
type timedConn struct {
	net.Conn
	timeout time.Duration
}

func (c *timedConn) Read(buffer []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.timeout))
	n, err := c.Conn.Read(buffer)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = fmt.Errorf("the server was silent for the timeout of %s", c.timeout)
	}
	return n, err
}

// Write also puts off the deadline of the Read that waits for the response meanwhile.
func (c *timedConn) Write(buffer []byte) (written int, err error) {
	for len(buffer) > written && err == nil {
		_ = c.SetDeadline(time.Now().Add(c.timeout))
		var n int
		n, err = c.Conn.Write(buffer[written:min(len(buffer), written+32<<10)])
		written += n
	}
	return written, err
}
