package tasksdk

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// unsupported holds the messages that Baram refuses, by the reason.
var unsupported = map[string][]string{
	"Baram hands a person's answer to the method that the task goes on with: wait with one of Airflow's HITL operators": {
		"GetHITLDetailResponse", "UpdateHITLDetail",
	},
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
