package config

import (
	"errors"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/connect/certs"
)

// Host is the settings of a machine that runs tasks.
type Host struct {
	DataDir         string
	Python          string
	InstallPackages bool
	KillGrace       time.Duration
}

// Remote is what a worker and a pod have in common: they run tasks for a server elsewhere.
type Remote struct {
	Host
	Server, ServerCA string
}

func (c *Remote) define(s *Set, dataDir string) {
	define(s, &c.Server, "server", publicURL, "", "The server's URL, such as `https://baram.example.com`.")
	define(
		s,
		&c.ServerCA,
		"server_ca",
		path,
		"",
		"A PEM file with the authority that signed the server's certificate. Unset, the system's are trusted.",
	)
	define(s, &c.DataDir, "data_dir", path, dataDir, "The folder for tasks' working files and Python environments.")
	define(s, &c.Python, "python", program, "python3", "The interpreter for Python tasks.")
	define(s, &c.InstallPackages, "install_packages", boolean, "true", "Whether to install the Python packages that DAGs ask for.")
	define(s, &c.KillGrace, "kill_grace", duration(0, time.Second), "5s", "How long a stopped task has between SIGTERM and SIGKILL.").
		airflow("core", "killed_task_cleanup_time")
}

// required returns an error if a setting is empty.
func required(value, key, remedy string) error {
	if value == "" {
		return errors.New(key + " is not set; give " + remedy)
	}
	return nil
}

func (c *Remote) checkTogether() error {
	return errors.Join(required(c.Server, "server", "the server's URL"), required(c.DataDir, "data_dir", "a folder"))
}

// Attempt is the settings of `baram run-attempt`.
type Attempt struct {
	Set
	Remote
	AttemptID string
	Round     int
	TokenFile string
}

// NewAttempt returns the defaults. dataDir is that of data_dir.
func NewAttempt(dataDir string) *Attempt {
	c := &Attempt{}
	s := &c.Set
	c.define(s, dataDir)
	define(s, &c.AttemptID, "attempt", text, "", "The attempt's id.")
	define(s, &c.Round, "round", count, "1", "Which launch of the attempt to run.")
	define(s, &c.TokenFile, "token_file", path, "", "A file with the attempt's token.")
	c.check = func() error {
		return errors.Join(c.checkTogether(), required(c.AttemptID, "attempt", "its id"), required(c.TokenFile, "token_file", "a path"))
	}
	return c
}

// Host returns the settings with which the server runs tasks itself.
func (c *Server) Host() Host {
	return Host{DataDir: c.DataDir, Python: c.Python, InstallPackages: c.InstallPackages, KillGrace: c.KillGrace}
}

// Worker is the settings of `baram worker`.
type Worker struct {
	Set
	Remote
	Logging
	Token         string
	Broker        string
	BrokerTLS     certs.Files
	Queues        []string
	Concurrency   int
	ShutdownGrace time.Duration
}

// NewWorker returns the defaults.
func NewWorker() *Worker {
	c := &Worker{}
	s := &c.Set
	s.group = "Workers"
	define(s, &c.Token, "token", text, "", "A token with the role Worker.").hide()
	defineBroker(s, &c.Broker, &c.BrokerTLS)
	define(s, &c.Queues, "queues", listOf(text), "default", "The queues to take tasks from.")
	define(s, &c.Concurrency, "concurrency", count, "16", "How many tasks this worker runs at once.").
		airflow("celery", "worker_concurrency")
	define(s, &c.ShutdownGrace, "shutdown_grace", duration(0, time.Second), "24h", "How long a stopping worker lets running tasks go on.")
	c.Remote.define(s, ".baram")
	c.Logging.define(s)
	s.neighbour = func() *Set { return &NewServer().Set }
	c.check = func() error {
		return errors.Join(c.checkTogether(),
			required(c.Token, "token", "one from: baram tokens create --name workers --role Worker"),
			required(c.Broker, "broker", "the same redis:// or amqp:// URL as the server has"),
			required(strings.Join(c.Queues, ""), "queues", "at least one"))
	}
	return c
}

func defineBroker(s *Set, address *string, files *certs.Files) {
	brokerURL := serviceURL("redis", "rediss", "sentinel", "amqp", "amqps", "pyamqp", "librabbitmq")
	define(s, address, "broker", brokerURL, "", "The URL of Redis or RabbitMQ, for the queue executor.").
		hide().airflow("celery", "broker_url")
	define(s, &files.Authorities, "broker_ca", path, "",
		"A PEM file with the authority that signed the broker's certificate. Unset, the system's are trusted.").
		airflow("celery", "ssl_cacert")
	define(s, &files.Certificate, "broker_cert", path, "", "A PEM file with the certificate to show a broker that asks for one.").
		airflow("celery", "ssl_cert")
	define(s, &files.Key, "broker_key", path, "", "A PEM file with the key of `broker_cert`, unless that holds it too.").
		airflow("celery", "ssl_key")
}
