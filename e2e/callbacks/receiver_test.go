// Package callbacks tests webhooks, alert emails and the masking of secrets against a real server.
package callbacks

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/baram-dev/baram/e2e/harness"
)

// message is a request that a receiver got.
type message struct {
	Path, Body string
	Header     http.Header
	Type, Text string
	Data       harness.Object
}

func (m message) id() string { return m.Header.Get("Webhook-Id") }

func (m message) signedWith(t *testing.T, secret string) bool {
	t.Helper()
	verifier, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		t.Fatal(err)
	}
	return verifier.Verify([]byte(m.Body), m.Header) == nil
}

type receiver struct {
	URL string

	t        *testing.T
	mu       sync.Mutex
	messages []message
}

// listen starts a receiver that notes each request, and then lets answer, unless that is nil, reply to it.
func listen(t *testing.T, answer http.HandlerFunc) *receiver {
	r := &receiver{t: t}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, in *http.Request) {
		body, _ := io.ReadAll(in.Body)
		m := message{Path: in.URL.Path, Body: string(body), Header: in.Header}
		_ = json.Unmarshal(body, &m)
		r.mu.Lock()
		r.messages = append(r.messages, m)
		r.mu.Unlock()
		if answer != nil {
			answer(w, in)
		}
	}))
	t.Cleanup(server.Close)
	r.URL = server.URL
	return r
}

// hang answers only when the sender gives up, or the test ends.
func hang(t *testing.T, in *http.Request) {
	select {
	case <-in.Context().Done():
	case <-t.Context().Done():
	}
}

// into puts the receiver's address in place of RECEIVER.
func (r *receiver) into(document string) string {
	return strings.ReplaceAll(document, "RECEIVER", r.URL)
}

func (r *receiver) all() []message {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.messages)
}

// await returns what has come, once that is at least n messages.
func (r *receiver) await(n int) []message {
	r.t.Helper()
	harness.Eventually(r.t, "webhooks", func() bool { return len(r.all()) >= n })
	return r.all()
}

// settled waits for the outbox to be empty. A run's messages are stored by the time it ends, so no more will come.
func settled(t *testing.T, s *harness.Server) {
	t.Helper()
	harness.Eventually(t, "the outbox to empty", func() bool { return deliveries(s, "state=pending") == 0 })
}

func deliveries(s *harness.Server, query string) int {
	return s.Get("/webhookDeliveries?" + query).Int("total_entries")
}
