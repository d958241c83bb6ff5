package outbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/models/record"
)

const (
	requestTimeout = 15 * time.Second
	maxAnswer      = 64 << 10
)

// newClient makes a client that follows no redirect and uses no proxy, since either would get round the deny list.
func newClient(deny []netip.Prefix) *http.Client {
	// The check comes after the name is resolved, on the very address that is dialled.
	dialer := &net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		peer, err := netip.ParseAddrPort(address)
		if err != nil {
			return err
		}
		return checkAddress(deny, peer.Addr())
	}}
	return &http.Client{
		Timeout:       requestTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DialContext: dialer.DialContext, TLSHandshakeTimeout: requestTimeout, ForceAttemptHTTP2: true,
			MaxIdleConns: crowded, MaxIdleConnsPerHost: perReceiver, IdleConnTimeout: 30 * time.Second,
			MaxResponseHeaderBytes: maxAnswer,
		},
	}
}

func checkAddress(deny []netip.Prefix, address netip.Addr) error {
	// A prefix contains no address that has a zone or is IPv4 in IPv6 form, and dialling "any address" reaches loopback.
	address = address.Unmap().WithZone("")
	switch address {
	case netip.IPv4Unspecified():
		address = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	case netip.IPv6Unspecified():
		address = netip.IPv6Loopback()
	}
	for _, network := range deny {
		if network.Contains(address) {
			return finalError{fmt.Errorf("the setting webhook_deny forbids %s", network)}
		}
	}
	return nil
}

// post sends one signed request.
func (o *Outbox) post(ctx context.Context, d record.Delivery, target dag.Target) (status int, err error) {
	to, err := o.resolve(ctx, target)
	if err != nil {
		return 0, err
	}
	body, err := o.compose(ctx, d, target, to)
	if err != nil {
		return 0, err
	}
	if err := sign(to.header, d.ID, time.Now(), body, to.secrets); err != nil {
		return 0, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to.url, bytes.NewReader(body))
	if err != nil {
		return 0, withoutURL(err, to.url)
	}
	request.Header = to.header
	response, err := o.client.Do(request)
	if err != nil {
		return 0, withoutURL(err, to.url)
	}
	defer response.Body.Close()
	// Reading the answer frees the socket for the next request. Only Slack's is kept: an error page often repeats secrets.
	answer, _ := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	var reason string
	if to.slack && response.StatusCode >= http.StatusBadRequest {
		reason = slackReason(answer, to)
	}
	return response.StatusCode, verdict(response, reason)
}

func verdict(response *http.Response, reason string) error {
	status := response.StatusCode
	answered := strings.TrimSpace(fmt.Sprintf("the receiver answered %d %s", status, http.StatusText(status)))
	if reason != "" {
		answered += ": " + reason
	}
	switch seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 32); {
	case status/100 == 2:
		return nil
	case status/100 == 3:
		return errors.New(answered + "; redirects are not followed, so give the final URL")
	case status == http.StatusGone:
		return finalError{errors.New(answered)}
	case err == nil:
		return busyError{errors.New(answered), time.Duration(seconds) * time.Second}
	default:
		return errors.New(answered)
	}
}

// withoutURL drops the URL that net/http puts in front of every error.
func withoutURL(err error, secretURL string) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	return fmt.Errorf("post to %s: %w", MaskURL(secretURL), err)
}
