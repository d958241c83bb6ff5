package operators

import (
	"cmp"
	"context"
	"encoding/json"
)

func dateTimeSensor(ctx context.Context, l *Launch) (json.RawMessage, error) {
	var args struct {
		Sensor
		Target string `json:"target_time"`
	}
	if err := l.Render(ctx, &args); err != nil {
		return nil, err
	}
	// The first round's target holds, or one that counts from now() would never be reached.
	target, err := parseTime("target_time", cmp.Or(asText(l.Memo), args.Target))
	if err != nil {
		return nil, err
	}
	return nil, args.awaitTime(ctx, l, target)
}
