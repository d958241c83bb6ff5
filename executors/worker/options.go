package worker

import (
	"crypto/tls"
	"time"

	"github.com/baram-dev/baram/executors/host"
	"github.com/baram-dev/baram/executors/queue/broker"
)

// Remote is what a worker and a pod have in common: they run tasks for a server elsewhere.
type Remote struct {
	Host host.Options
	// Server is the server's URL. Without ServerTLS, the system's authorities are trusted.
	Server    string
	ServerTLS *tls.Config
}

// Options are the settings of a Worker.
type Options struct {
	Remote
	// Token has the role Worker.
	Token       string
	Broker      broker.Dialer
	Queues      []string
	Concurrency int
	// ShutdownGrace is how long a stopping worker lets running tasks go on.
	ShutdownGrace time.Duration
	// Version is that of the binary, which the API shows.
	Version string
}

// Attempt names the launch that RunAttempt runs.
type Attempt struct {
	Remote
	AttemptID string
	Round     int
	// TokenFile holds the launch's own token.
	TokenFile string
}
