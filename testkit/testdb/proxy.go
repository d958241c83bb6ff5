package testdb

import (
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
)

// Proxy stands on loopback between a store and its database, as a network or a load balancer does.
type Proxy struct {
	// URL is the database's, through the proxy.
	URL string

	t      testing.TB
	target atomic.Value // of string
	// era counts the calls of Silence. A connection passes bytes on only in the era in which it was made.
	era    atomic.Int32
	frozen atomic.Bool
}

// StartProxy starts a proxy that is gone when the test ends.
func StartProxy(t testing.TB, database string) *Proxy {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	through, err := url.Parse(database)
	must(t, err)
	through.Host = listener.Addr().String()
	p := &Proxy{URL: through.String(), t: t}
	p.PointAt(database)

	var work sync.WaitGroup
	var conns []net.Conn
	accepting := make(chan struct{})
	go func() {
		defer close(accepting)
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := net.Dial("tcp", p.target.Load().(string))
			if err != nil {
				_ = client.Close()
				continue
			}
			conns = append(conns, client, server)
			era := p.era.Load()
			work.Go(func() { p.forward(client, server, era) })
			work.Go(func() { p.forward(server, client, era) })
		}
	}()
	t.Cleanup(func() {
		_ = listener.Close()
		<-accepting
		for _, conn := range conns {
			_ = conn.Close()
		}
		work.Wait()
	})
	return p
}

func (p *Proxy) forward(from, to net.Conn, era int32) {
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		if p.era.Load() != era || p.frozen.Load() {
			return // Both ends stay open, and hear nothing.
		}
		if err == nil {
			_, err = to.Write(buffer[:n])
		}
		if err != nil {
			_ = to.Close()
			return
		}
	}
}

// PointAt sends new connections to the server of another URL.
func (p *Proxy) PointAt(database string) {
	parsed, err := url.Parse(database)
	must(p.t, err)
	p.target.Store(parsed.Host)
}

// Silence has the open connections pass nothing on from now on, as after a firewall has forgotten them. New ones work.
func (p *Proxy) Silence() { p.era.Add(1) }

// Freeze silences the new connections too.
func (p *Proxy) Freeze() { p.frozen.Store(true) }
