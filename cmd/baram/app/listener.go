package app

import (
	"errors"
	"net"
	"os"
	"sync/atomic"
	"time"
)

// stallTimeout is how long a client may take no byte of an answer before its connection is closed.
const stallTimeout = time.Minute

// stallListener gives every write to a client a deadline, which moves on while the client reads. http.Server's WriteTimeout
// counts from the request instead, and would cut off event streams, waits and slow downloads.
type stallListener struct{ net.Listener }

func (l stallListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &stallConn{Conn: conn}, nil
}

type stallConn struct {
	net.Conn
	// hasDeadline tells that the connection's user has set a deadline of its own, as TLS does to close. That one then holds.
	hasDeadline atomic.Bool
}

func (c *stallConn) Write(data []byte) (written int, err error) {
	if c.hasDeadline.Load() {
		return c.Conn.Write(data)
	}
	for progressed := time.Now(); ; {
		// The kernel wakes a writer only when much of its buffer is free, which can take a slow reader minutes. Trying again
		// shows whether any of it is.
		if err := c.Conn.SetWriteDeadline(time.Now().Add(stallTimeout / 6)); err != nil {
			return written, err
		}
		n, err := c.Conn.Write(data[written:])
		written += n
		if n > 0 {
			progressed = time.Now()
		}
		if !errors.Is(err, os.ErrDeadlineExceeded) || c.hasDeadline.Load() || time.Since(progressed) >= stallTimeout {
			return written, err
		}
	}
}

func (c *stallConn) SetDeadline(at time.Time) error {
	c.hasDeadline.Store(!at.IsZero())
	return c.Conn.SetDeadline(at)
}

func (c *stallConn) SetWriteDeadline(at time.Time) error {
	c.hasDeadline.Store(!at.IsZero())
	return c.Conn.SetWriteDeadline(at)
}

// CloseWrite lets net/http deliver a refusal to a client that is still sending.
func (c *stallConn) CloseWrite() error {
	if tcp, ok := c.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return nil
}
