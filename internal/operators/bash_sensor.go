package operators

import (
	"context"
	"encoding/json"
	"io"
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
		exit, err := args.run(ctx, l, io.MultiWriter(l.Log, &last))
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
