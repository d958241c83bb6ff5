package config

import (
	"errors"
	"time"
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
	define(s, &c.ServerCA, "server_ca", path, "", "A PEM file with the authority that signed the server's certificate. Unset, the system's are trusted.")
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
	c.Remote.define(s, dataDir)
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
