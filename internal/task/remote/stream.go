package remote

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/internal/task/protocol"
)

// The calls of one launch, between two processes that share nothing but a pair of pipes. HTTP/2 lets any number of calls
// share them, and lets each be cancelled.

// Stream is the calling end.
type Stream struct {
	protocol.Backend
	client *Client
}

// Dial returns the calling end of the pipes. It calls onEnd once the other end has gone.
func Dial(in io.Reader, out io.Writer, onEnd func()) *Stream {
	conn := join(in, out, onEnd)
	client := &Client{server: "http://baram", http: &http.Client{Transport: &http.Transport{
		Protocols: onlyHTTP2(), MaxConnsPerHost: 1, HTTP2: &http.HTTP2Config{StrictMaxConcurrentRequests: true},
		DialContext: func(context.Context, string, string) (net.Conn, error) { return conn, nil },
	}}}
	return &Stream{Backend: backend{client: client}, client: client}
}

// Stop ends a launch, or without a Reason only warns it.
type Stop struct {
	Reason string `json:"reason"`
	// IsLeaving is set if its runner is shutting down.
	IsLeaving bool `json:"is_leaving"`
}

// AwaitStop tells the answering end who is calling, and returns once that wants the launch stopped. Before that it may
// return one warning, and must then be called again.
func (s *Stream) AwaitStop(ctx context.Context, pid int) (stop Stop, err error) {
	err = s.client.exchange(ctx, http.MethodPost, "/stop", pid, &stop)
	return stop, err
}

// Answerer is the answering end. Whatever the caller asks, it acts for one launch only.
type Answerer struct {
	Backend protocol.Backend
	Ref     protocol.Ref
	// AwaitStop answers Stream.AwaitStop.
	AwaitStop func(ctx context.Context, pid int) Stop
}

// Serve answers calls in the background, until in ends.
func (a Answerer) Serve(in io.Reader, out io.Writer) {
	routes := http.NewServeMux()
	routes.HandleFunc("POST /api/v1/calls/{call}", a.call)
	routes.HandleFunc("GET /api/v1/blobs/{hash}", a.blob)
	routes.HandleFunc("POST /api/v1/stop", a.stop)
	server := &http.Server{
		Handler:   routes,
		Protocols: onlyHTTP2(),
	} //nolint:gosec // Its one caller may be silent for as long as its task runs.
	_ = server.Serve(&singleListener{conn: join(in, out, func() {})})
}

func (a Answerer) call(w http.ResponseWriter, r *http.Request) {
	var in Arguments
	if err := json.NewDecoder(r.Body).Decode(&in); err != nil {
		fail(w, fmt.Errorf("%w: %w", protocol.ErrRefused, err))
		return
	}
	answer, err := Answer(r.Context(), a.Backend, a.Ref, r.PathValue("call"), in, func() error { return nil })
	if err != nil {
		fail(w, err)
		return
	}
	reply(w, struct{ Answer any }{answer})
}

func (a Answerer) blob(w http.ResponseWriter, r *http.Request) {
	content, err := a.Backend.Blob(r.Context(), r.PathValue("hash"))
	if err != nil {
		fail(w, err)
		return
	}
	_, _ = w.Write(content)
}

func (a Answerer) stop(w http.ResponseWriter, r *http.Request) {
	var pid int
	if err := json.NewDecoder(r.Body).Decode(&pid); err != nil {
		fail(w, fmt.Errorf("%w: %w", protocol.ErrRefused, err))
		return
	}
	reply(w, a.AwaitStop(r.Context(), pid))
}

func reply(w io.Writer, value any) {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // The caller reports an answer that it cannot read.
}

func fail(w http.ResponseWriter, err error) {
	status := StatusOf(err)
	if status == 0 {
		status = http.StatusServiceUnavailable
	}
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(status)
	reply(w, api.Error{Detail: err.Error()})
}

func onlyHTTP2() *http.Protocols {
	var protocols http.Protocols
	protocols.SetUnencryptedHTTP2(true)
	return &protocols
}

// join makes a connection of two pipes. When in ends, it calls onEnd and closes the connection.
func join(in io.Reader, out io.Writer, onEnd func()) net.Conn {
	near, far := net.Pipe()
	go func() {
		_, _ = io.Copy(far, in)
		onEnd()
		_ = far.Close()
	}()
	go func() {
		_, _ = io.Copy(out, far)
		_, _ = io.Copy(io.Discard, far) // After a failed write, the connection's writer must not be left blocked.
	}()
	return near
}

// singleListener accepts one connection. Its second Accept fails, which ends Serve and leaves the connection served.
type singleListener struct {
	conn net.Conn
	once sync.Once
}

func (l *singleListener) Accept() (conn net.Conn, err error) {
	err = net.ErrClosed
	l.once.Do(func() { conn, err = l.conn, nil })
	return conn, err
}

func (l *singleListener) Close() error { return nil }

func (l *singleListener) Addr() net.Addr { return l.conn.LocalAddr() }
