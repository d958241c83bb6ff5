package main

import (
	"log/slog"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/baram-dev/baram/internal/config"
	"github.com/baram-dev/baram/internal/worker"
)

func runAttemptCommand() *cobra.Command {
	cfg := config.NewAttempt(filepath.Join(os.TempDir(), "baram"))
	cmd := &cobra.Command{
		Use: "run-attempt", Short: "Run one launch of a task, as the Kubernetes executor's pods do", Args: cobra.NoArgs, Hidden: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := cfg.Load(os.Environ()); err != nil {
				return err
			}
			return worker.RunAttempt(cmd.Context(), cfg, slog.Default())
		},
	}
	cfg.AddFlags(cmd.Flags())
	return cmd
}
