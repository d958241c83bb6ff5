package app

import (
	"errors"
	"net"
	"os"
	"testing"
	"testing/synctest"
	"time"
)

func TestAWriteFailsOnlyWhenTheClientStopsReading(t *testing.T) {
	const size = 100
	for name, c := range map[string]struct {
		reads    int
		deadline time.Duration
		written  int
		err      error
	}{
		"slow but steady":         {reads: size, written: size},
		"stopped":                 {reads: 3, written: 3, err: os.ErrDeadlineExceeded},
		"with a deadline of ours": {reads: size, deadline: 2 * stallTimeout, written: 2, err: os.ErrDeadlineExceeded},
	} {
		synctest.Test(t, func(t *testing.T) {
			near, far := net.Pipe()
			conn := &stallConn{Conn: near}
			time.Sleep(time.Hour) // A wait, or a quiet stream.
			done := make(chan struct{})
			go func() {
				defer close(done)
				for range c.reads {
					time.Sleep(stallTimeout * 9 / 10)
					_, _ = far.Read(make([]byte, 1))
				}
			}()
			if c.deadline > 0 {
				_ = conn.SetWriteDeadline(time.Now().Add(c.deadline))
			}
			written, err := conn.Write(make([]byte, size))
			if written != c.written || !errors.Is(err, c.err) {
				t.Errorf("%s: wrote %d bytes, %v", name, written, err)
			}
			_ = conn.Close()
			<-done
		})
	}
}
