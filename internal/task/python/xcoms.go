package python

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/baram-dev/baram/internal/budget"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/taskcontext"
)

// pullXComs answers xcom_pull. This process holds one large value at a time, however many the task asks for.
func pullXComs(ctx context.Context, source protocol.Source, c *Call) (any, error) {
	pull, err := taskcontext.FindXComs(ctx, source, c.XComQuery)
	if errors.Is(err, protocol.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	count := len(pull.XComs)
	if c.Alone && count > 0 && (len(c.MapIndexes) > 0 || pull.XComs[0].MapIndex < 0) {
		count = 1 // One instance of one task gives only its latest value.
	}
	return streamed{count: count, item: func(i int, share *budget.Share) ([]byte, error) {
		value, err := pull.Take(ctx, i, share)
		if err != nil {
			return nil, err
		}
		xcom := pull.XComs[i]
		xcom.Value = value
		return json.Marshal(xcom)
	}}, nil
}
