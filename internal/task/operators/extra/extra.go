// Package extra reads the extra of a connection, and options of the same form.
package extra

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// Fields are options by name. A connection that came from a URI has only strings, so any value may be written as one.
type Fields map[string]json.RawMessage

// Of reads a connection's extra, without the prefix extra__TYPE__ that Airflow's older forms gave each name.
func Of(conn protocol.Connection) (Fields, error) {
	var written Fields
	if json.Unmarshal([]byte(cmp.Or(strings.TrimSpace(conn.Extra), "{}")), &written) != nil {
		return nil, fmt.Errorf("the extra of connection %q is not a JSON object: correct it, or leave it empty", conn.ID)
	}
	fields := Fields{}
	for name, value := range written {
		fields[strings.TrimPrefix(name, "extra__"+conn.Type+"__")] = value
	}
	return fields, nil
}

// Text returns a string's text, any other value as JSON, and nothing for null or a missing field.
func (f Fields) Text(name string) string {
	var text string
	if json.Unmarshal(f[name], &text) != nil {
		return string(f[name])
	}
	return text
}

// Is reports whether a field is set to this truth value.
func (f Fields) Is(name string, want bool) bool {
	value, err := strconv.ParseBool(f.Text(name))
	return err == nil && value == want
}

// Decode reads a list or an object, and reports whether the field holds one of the right shape.
func (f Fields) Decode(name string, into any) bool {
	return json.Unmarshal([]byte(f.Text(name)), into) == nil
}
