package operators

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
)

func httpSensor(ctx context.Context, l *Launch) (json.RawMessage, error) {
	args := struct {
		Sensor
		exchange
		Params Object `json:"request_params"`
		NotYet []int  `json:"response_error_codes_allowlist"`
	}{exchange: exchange{Method: http.MethodGet}, NotYet: []int{http.StatusNotFound}}
	if err := l.Render(ctx, &args); err != nil {
		return nil, err
	}
	return nil, args.Sense(ctx, l, "a good response from "+args.Endpoint, func(ctx context.Context) (bool, error) {
		response, ok, err := args.perform(ctx, l, json.RawMessage(args.Params))
		switch {
		case err != nil:
			return false, err
		case ok:
			return args.passes(ctx, l, response)
		case slices.Contains(args.NotYet, response.StatusCode):
			return false, nil
		}
		return false, l.statusError(response)
	})
}
