package taskcontext

import (
	"bytes"
	"encoding/json"
)

// Member is one entry of a JSON object.
type Member struct {
	Name  string
	Value json.RawMessage
}

// Members lists the entries of a JSON object in the order written. ok is false for any other value.
func Members(object json.RawMessage) (members []Member, ok bool) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	if token, _ := decoder.Token(); token != json.Delim('{') {
		return nil, false
	}
	for decoder.More() {
		token, _ := decoder.Token()
		var m Member
		m.Name, ok = token.(string)
		if !ok || decoder.Decode(&m.Value) != nil {
			return nil, false
		}
		members = append(members, m)
	}
	return members, true
}

// Merge lays one JSON object over another. As in a Python dict, a key keeps the place where it first stood.
func Merge(base, over json.RawMessage) json.RawMessage {
	if len(over) == 0 {
		return base
	}
	first, _ := Members(base)
	second, _ := Members(over)
	var names []string
	values := map[string]json.RawMessage{}
	for _, m := range append(first, second...) {
		if values[m.Name] == nil {
			names = append(names, m.Name)
		}
		values[m.Name] = m.Value
	}
	entries := make([][]byte, len(names))
	for i, name := range names {
		quoted, _ := json.Marshal(name) // A string always encodes.
		entries[i] = append(append(quoted, ':'), values[name]...)
	}
	return append(append([]byte("{"), bytes.Join(entries, []byte(","))...), '}')
}
