package operators

import (
	"context"
	"encoding/json"
	"io"

	"github.com/baram-dev/baram/internal/task/process"
)

func bashSensor(ctx context.Context, l *Launch) (json.RawMessage, error) {
	var args struct {
		Sensor
		script
		RetryCode *int `json:"retry_exit_code"`
	}
	if err := l.Render(ctx, &args); err != nil {
		return nil, err
	}
	return nil, args.Sense(ctx, l, "the command to exit with 0", func(ctx context.Context) (bool, error) {
		last := lastLine{limit: errorLine}
		exit, err := args.poke(ctx, l, io.MultiWriter(l.Log, &last))
		if err != nil || exit.Code == 0 {
			return err == nil, err
		}
		if args.RetryCode != nil && exit.Code != *args.RetryCode {
			return false, Fatal(l.exitError("the command", exit, last.String()))
		}
		l.Logf("The command %s", exit)
		return false, nil
	})
}

// poke runs the command as Airflow's sensor does: from a file, and each time in a new folder.
func (s script) poke(ctx context.Context, l *Launch, output io.Writer) (process.Exit, error) {
	s.fromFile = true
	if s.Cwd == "" {
		dir, err := l.Processes.Scratch()
		if err != nil {
			return process.Exit{}, err
		}
		defer l.Processes.Discard(dir) //nolint:errcheck // The supervisor removes what is left.
		s.Cwd = dir
	}
	return s.run(ctx, l, output)
}
