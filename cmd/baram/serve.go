package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/baram-dev/baram/cmd/baram/app"
	"github.com/baram-dev/baram/cmd/baram/config"
)

func serveCommand(build app.Build) *cobra.Command {
	cfg := config.NewServer()
	cmd := &cobra.Command{
		Use: "serve", Short: "Run the server: the API, the scheduler and the local executor", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			log, err := loadSettings(cmd, &cfg.Set, &cfg.Logging)
			if err != nil {
				return err
			}
			server, err := app.Open(cmd.Context(), cfg, build, log)
			if err != nil {
				return err
			}
			hurry, stop := onSecondSignal(cmd.Context())
			defer stop()
			err = server.Run(cmd.Context(), hurry, func() {
				login := "Log in as admin, with the password that it was given."
				if file := filepath.Join(cfg.DataDir, config.AdminPasswordFile); server.NewPassword != "" {
					login = fmt.Sprintf("Log in as admin, with the password %s (kept in %s).", server.NewPassword, file)
				} else if _, err := os.Stat(file); err == nil {
					login = fmt.Sprintf("Log in as admin. Its first password is in %s.", file)
				}
				fmt.Fprintf(cmd.OutOrStdout(), "Baram is ready at %s\n%s\n", server.URL, login)
				go debug.FreeOSMemory() // Starting makes more garbage than an idle server would collect in minutes.
			})
			return errors.Join(err, server.Close())
		},
	}
	cfg.AddFlags(cmd.Flags())
	return cmd
}

// onSecondSignal returns a context that ends at a signal which comes after the one that ended ctx.
func onSecondSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	hurry, cancel := context.WithCancel(context.WithoutCancel(ctx))
	context.AfterFunc(ctx, func() {
		again, stop := signal.NotifyContext(hurry, os.Interrupt, syscall.SIGTERM)
		defer stop()
		<-again.Done()
		cancel()
	})
	return hurry, cancel
}
