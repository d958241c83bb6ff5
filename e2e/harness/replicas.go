package harness

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/baram-dev/baram/testkit/testdb"
)

// Replicas starts servers together on one empty database, and returns them with the leader first.
func Replicas(t testing.TB, url string, count int, flags ...string) []*Server {
	servers := make([]*Server, count)
	var starting sync.WaitGroup
	for i := range servers {
		servers[i] = New(t, Options{Database: testdb.Database{URL: url}, Flags: flags})
		starting.Go(func() {
			if err := servers[i].TryStart(); err != nil {
				t.Error(err)
			}
		})
	}
	starting.Wait()
	if t.Failed() {
		t.FailNow()
	}
	return LeaderFirst(t, servers)
}

// LeaderFirst waits until one of the servers leads, and moves it to the front.
func LeaderFirst(t testing.TB, servers []*Server) []*Server {
	Eventually(t, "a leader", func() bool {
		for i, s := range servers {
			if s.Leads() {
				servers[0], servers[i] = s, servers[0]
				return true
			}
		}
		return false
	})
	return servers
}

// Leads reports whether the server answers, and is the leading replica.
func (s *Server) Leads() bool {
	response, err := s.Try(http.MethodGet, metricsPath, nil)
	return err == nil && strings.Contains(response.Body, "\nbaram_leader 1\n")
}
