package operators

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/baram-dev/baram/internal/dag"
)

func timeDeltaSensor(ctx context.Context, l *Launch) (json.RawMessage, error) {
	var args struct {
		Sensor
		Delta dag.Duration `json:"delta"`
	}
	if err := l.Render(ctx, &args); err != nil {
		return nil, err
	}
	return nil, args.awaitTime(ctx, l, cmp.Or(l.Run.DataIntervalEnd, &l.Run.RunAfter).Add(time.Duration(args.Delta)))
}
