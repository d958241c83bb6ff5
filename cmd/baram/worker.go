package main

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/baram-dev/baram/cmd/baram/config"
	"github.com/baram-dev/baram/executors/host"
	"github.com/baram-dev/baram/executors/queue/broker"
	"github.com/baram-dev/baram/executors/worker"
	"github.com/baram-dev/baram/internal/task/runas"
)

func runAttemptCommand() *cobra.Command {
	cfg := config.NewAttempt(filepath.Join(os.TempDir(), "baram"))
	cmd := &cobra.Command{
		Use: "run-attempt", Short: "Run one launch of a task, as the Kubernetes executor's pods do", Args: cobra.NoArgs, Hidden: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := cfg.Load(os.Environ()); err != nil {
				return err
			}
			remote, err := remoteOptions(cfg.Remote)
			if err != nil {
				return err
			}
			attempt := worker.Attempt{Remote: remote, AttemptID: cfg.AttemptID, Round: cfg.Round, TokenFile: cfg.TokenFile}
			return worker.RunAttempt(cmd.Context(), attempt, slog.Default())
		},
	}
	cfg.AddFlags(cmd.Flags())
	return cmd
}

func runAsCommand() *cobra.Command {
	return &cobra.Command{
		Use: runas.Command, Short: "Run one launch of a task under its run_as_user", Args: cobra.NoArgs, Hidden: true,
		RunE: func(cmd *cobra.Command, _ []string) error { return host.RunAs(cmd.Context(), os.Stdin, os.Stdout) },
	}
}

func workerCommand(version string) *cobra.Command {
	cfg := config.NewWorker()
	cmd := &cobra.Command{
		Use: "worker", Short: "Run the tasks that a server puts in a broker's queues", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			log, err := loadSettings(cmd, &cfg.Set, &cfg.Logging)
			if err != nil {
				return err
			}
			w, err := openWorker(cfg, version, log)
			if err != nil {
				return err
			}
			hurry, stop := onSecondSignal(cmd.Context())
			defer stop()
			err = w.Run(cmd.Context(), hurry, func() {
				queues := strings.Join(w.Queues(), ", ")
				fmt.Fprintf(cmd.OutOrStdout(), "Worker %s is ready for %d tasks at once from: %s\n", w.ID(), cfg.Concurrency, queues)
			})
			return errors.Join(err, w.Close())
		},
	}
	cfg.AddFlags(cmd.Flags())
	return cmd
}

func openWorker(cfg *config.Worker, version string, log *slog.Logger) (*worker.Worker, error) {
	dial, err := broker.New(cfg.Broker, &cfg.BrokerTLS)
	if err != nil {
		return nil, err
	}
	remote, err := remoteOptions(cfg.Remote)
	if err != nil {
		return nil, err
	}
	return worker.Open(worker.Options{
		Remote: remote, Token: cfg.Token, Broker: dial, Queues: cfg.Queues, Concurrency: cfg.Concurrency,
		ShutdownGrace: cfg.ShutdownGrace, Version: version,
	}, log)
}

func remoteOptions(cfg config.Remote) (worker.Remote, error) {
	secure, err := config.Trusting(cfg.ServerCA)
	return worker.Remote{Host: host.Options(cfg.Host), Server: cfg.Server, ServerTLS: secure}, err
}

// loadSettings settles a command's settings, and starts the log that they ask for.
func loadSettings(cmd *cobra.Command, settings *config.Set, logging *config.Logging) (*slog.Logger, error) {
	if err := settings.Load(os.Environ()); err != nil {
		return nil, err
	}
	log := logging.Logger(cmd.ErrOrStderr())
	slog.SetDefault(log)
	for _, warning := range settings.Warnings() {
		log.Warn(warning)
	}
	return log, nil
}
