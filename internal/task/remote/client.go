// Package remote carries the runner's protocol over HTTP. A Client claims launches, and gets a protocol.Backend for
// each. Answer is the server's end of that Backend's calls.
package remote

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/text/rawjson"
)

const (
	// answerTimeout is longer than the server itself waits for its scheduler.
	answerTimeout = 75 * time.Second
	// idleConnections is enough for every task of a large worker to keep its own.
	idleConnections = 256
)

// ErrDenied is the server's refusal of a token.
var ErrDenied = errors.New("the server refused the token")

// kinds gives the protocol's errors their statuses. ErrRunExists comes before the ErrRefused that it is a case of.
var kinds = []struct {
	err    error
	status int
}{
	{protocol.ErrOver, http.StatusGone},
	{protocol.ErrNotFound, http.StatusNotFound},
	{protocol.ErrRunExists, http.StatusConflict},
	{protocol.ErrRefused, http.StatusBadRequest},
	{protocol.ErrRefused, http.StatusRequestEntityTooLarge},
	{ErrDenied, http.StatusUnauthorized},
	{ErrDenied, http.StatusForbidden},
}

// StatusOf returns the HTTP status that carries an error of the protocol, and 0 for any other.
func StatusOf(err error) int {
	for _, kind := range kinds {
		if errors.Is(err, kind.err) {
			return kind.status
		}
	}
	return 0
}

// refusal keeps the server's own words.
type refusal struct {
	kind   error
	detail string
}

func (r refusal) Error() string { return r.detail }

func (r refusal) Unwrap() error { return r.kind }

// Client talks to the server with one token.
type Client struct {
	http          *http.Client
	server, token string
}

// NewClient takes the server's URL without /api/v1, and a Worker token or an attempt's own. secure may be nil.
func NewClient(server, token string, secure *tls.Config) *Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig, transport.ResponseHeaderTimeout = secure, answerTimeout
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = idleConnections, idleConnections
	// All of HTTP/2's calls share a connection, and would hang together when that is cut without a word.
	transport.HTTP2 = &http.HTTP2Config{SendPingTimeout: 5 * time.Second, PingTimeout: 5 * time.Second}
	return &Client{server: server, token: token, http: &http.Client{
		Transport:     transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Close closes the connections that are not in use.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Grant is a launch that has been claimed.
type Grant struct {
	Assignment protocol.Assignment `json:"assignment"`
	Settings   protocol.Settings   `json:"settings"`
	Token      string              `json:"token"`
}

// Claim takes a launch, or returns protocol.ErrOver. With the same id it may be repeated.
func (c *Client) Claim(ctx context.Context, ref protocol.Ref, id, runner string) (grant Grant, err error) {
	err = c.exchange(ctx, http.MethodPost, pathOf(ref)+"/claim", api.AttemptClaim{ClaimID: id, Runner: runner}, &grant)
	return grant, err
}

// Backend returns the backend of a claimed launch. It serves no other launch.
func (c *Client) Backend(grant Grant) protocol.Backend {
	return backend{client: &Client{http: c.http, server: c.server, token: grant.Token}, path: pathOf(grant.Assignment.Ref)}
}

// CheckIn is a worker's sign of life.
func (c *Client) CheckIn(ctx context.Context, news api.WorkerCheckIn) (orders api.WorkerOrders, err error) {
	err = c.exchange(ctx, http.MethodPost, "/attempts/checkIn", news, &orders)
	return orders, err
}

func pathOf(ref protocol.Ref) string {
	return fmt.Sprintf("/attempts/%s/rounds/%d", url.PathEscape(ref.AttemptID), ref.Round)
}

func (c *Client) exchange(ctx context.Context, method, path string, body, answer any) error {
	content, err := rawjson.Marshal(body) // A task's JSON is stored as it was written.
	if err != nil {
		return fmt.Errorf("%w: %w", protocol.ErrRefused, err)
	}
	reply, err := c.send(ctx, method, path, bytes.NewBuffer(content))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(reply, answer); err != nil {
		return fmt.Errorf("%s did not answer as Baram does: %w", c.server, err)
	}
	return nil
}

func (c *Client) send(ctx context.Context, method, path string, body io.Reader) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.server+"/api/v1"+path, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", "application/json")
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode == http.StatusOK {
		return content, err
	}
	var problem api.Error
	if response.Header.Get("Content-Type") != "application/problem+json" || json.Unmarshal(content, &problem) != nil {
		// A proxy is speaking. Its 404 must not pass for a missing variable, but it will never take a body that is too large.
		problem.Detail = fmt.Sprintf("%s answered %s", c.server, response.Status)
		if response.StatusCode != http.StatusRequestEntityTooLarge {
			return nil, errors.New(problem.Detail)
		}
	}
	for _, kind := range kinds {
		if kind.status == response.StatusCode {
			return nil, refusal{kind.err, problem.Detail}
		}
	}
	return nil, errors.New(problem.Detail)
}
