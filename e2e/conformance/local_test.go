package conformance

import (
	"testing"

	"github.com/baram-dev/baram/e2e/harness"
)

func TestLocalExecutor(t *testing.T) {
	s := harness.Start(t, harness.Options{Flags: []string{"--heartbeat-timeout", HeartbeatTimeout}})
	Run(t, Executor{Name: "LocalExecutor", Server: s, Lose: func(*testing.T) {
		s.Kill()
		s.Start()
	}})
}
