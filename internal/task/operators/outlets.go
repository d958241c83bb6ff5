package operators

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// mostOutletEvents bounds the asset events that the scheduler records for one try.
const mostOutletEvents = 1000

// checkOutlets refuses updates that the scheduler could not record. As Airflow does, it drops the events that were added to
// an alias that is not among the outlets.
func (l *Launch) checkOutlets() error {
	if l.Outlets != nil {
		l.OutletEvents = slices.DeleteFunc(l.OutletEvents, func(event protocol.OutletEvent) bool {
			return event.Alias != "" && !slices.Contains(l.Outlets, protocol.AssetKey{Alias: event.Alias})
		})
	}
	if len(l.OutletEvents) > mostOutletEvents {
		return fmt.Errorf("a task can update %d assets at most, and this one has %d", mostOutletEvents, len(l.OutletEvents))
	}
	for _, event := range l.OutletEvents {
		if !isObjectOrNull(event.Extra) || !isObjectOrNull(event.AssetExtra) {
			return fmt.Errorf("the extra of the asset %.100q, and of its event, must be a dict", event.URI)
		}
	}
	return protocol.CheckOutlets(l.Outlets, l.OutletEvents)
}

func isObjectOrNull(value json.RawMessage) bool {
	return isNull(value) || bytes.HasPrefix(bytes.TrimSpace(value), []byte("{"))
}
