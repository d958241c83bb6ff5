package operators

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"github.com/baram-dev/baram/internal/task/operators/database"
)

func sqlSensor(ctx context.Context, l *Launch) (json.RawMessage, error) {
	var args struct {
		Sensor
		query
		FailOnEmpty bool `json:"fail_on_empty"`
	}
	if err := args.prepare(ctx, l, &args); err != nil {
		return nil, err
	}
	return nil, args.Sense(ctx, l, "the query to give a true value", func(ctx context.Context) (bool, error) {
		var first firstCell
		err := args.run(ctx, l, func(bool) database.Rows { return &first })
		switch {
		case err != nil:
			return false, err
		case first.value == "" && args.FailOnEmpty:
			return false, errors.New("the query gave no rows, and fail_on_empty is set")
		case first.value == "":
			l.Logf("The query gave no rows")
			return false, nil
		}
		l.Logf("The first cell is %s", l.excerpt(first.value, 200))
		number, err := strconv.ParseFloat(first.value, 64)
		return (err != nil || number != 0) && !slices.Contains([]string{"null", "false", `""`, "[]", "{}"}, first.value), nil
	})
}

// firstCell keeps the first cell of the last query, as JSON.
type firstCell struct{ value string }

func (f *firstCell) Start() { f.value = "" }

func (f *firstCell) Add(row []json.RawMessage) error {
	if f.value == "" {
		f.value = string(row[0])
	}
	return nil
}
