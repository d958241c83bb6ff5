package tasksdk

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/baram-dev/baram/internal/task/protocol"
)

const noPeople = "Baram does not have Airflow's human-in-the-loop operators yet: wait with a sensor on a variable"

// unsupported holds the messages that Baram refuses, by the reason.
var unsupported = map[string][]string{
	noPeople: {"CreateHITLDetailPayload", "GetHITLDetailResponse", "UpdateHITLDetail"},
}

func refusals() Handlers {
	handlers := stateRefusals()
	for reason, kinds := range unsupported {
		for _, kind := range kinds {
			handlers[kind] = func(context.Context, json.RawMessage) (Reply, error) {
				return nil, fmt.Errorf("%s is %w: %s", kind, protocol.ErrRefused, reason)
			}
		}
	}
	return handlers
}
