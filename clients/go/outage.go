package baram

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"
)

const retryDelay = 500 * time.Millisecond

// isOutage tells what a restart can cause from what will not mend, such as a refusal or an untrusted certificate.
func isOutage(err error) bool {
	switch StatusOf(err) {
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	}
	_, broken := errors.AsType[*net.OpError](err)
	_, unanswered := errors.AsType[*url.Error](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return !untrusted && (broken || unanswered || errors.Is(err, io.ErrUnexpectedEOF))
}

// Persist repeats a call, which must be safe to repeat, until the server answers it or has been away for MaxOutage.
func Persist[T any](ctx context.Context, c *Client, call func() (T, error)) (T, error) {
	var since time.Time
	for {
		result, err := call()
		away := isOutage(err)
		if ctx.Err() != nil {
			return result, err
		}
		if c.OnOutage != nil && away && since.IsZero() {
			c.OnOutage(err)
		} else if c.OnOutage != nil && !away && !since.IsZero() {
			c.OnOutage(nil)
		}
		if since.IsZero() {
			since = time.Now()
		}
		if !away || time.Since(since) >= c.MaxOutage {
			return result, err
		}
		if err := pause(ctx); err != nil {
			return result, err
		}
	}
}

func pause(ctx context.Context) error {
	select {
	case <-time.After(retryDelay):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
