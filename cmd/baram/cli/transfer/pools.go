package transfer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// Pool is an entry of a pools file. A nil Description leaves that of an existing pool alone.
type Pool struct {
	Name            string  `json:"-"`
	Description     *string `json:"description"`
	IncludeDeferred bool    `json:"include_deferred"`
	Slots           int     `json:"slots"`
}

// ParsePools reads a JSON object of pools by name.
func ParsePools(text []byte) ([]Pool, error) {
	all, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	return convert(all, func(name string, value json.RawMessage) (Pool, error) {
		var form struct {
			Pool
			Slots json.Number `json:"slots"` // It takes "4" too, as Airflow does.
		}
		decoder := json.NewDecoder(bytes.NewReader(value))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&form); err != nil {
			return Pool{}, fmt.Errorf(`write a pool like {"slots": 4, "description": "", "include_deferred": false}: %w`, err)
		}
		slots, err := form.Slots.Int64()
		if err != nil {
			return Pool{}, errors.New("a pool needs slots, as a whole number")
		}
		form.Name, form.Pool.Slots = name, int(slots)
		return form.Pool, nil
	})
}

// WritePools is the reverse of ParsePools.
func WritePools(pools []Pool) []byte {
	all := map[string]Pool{}
	for _, pool := range pools {
		all[pool.Name] = pool
	}
	return marshal(all, "    ")
}
