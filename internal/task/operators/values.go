package operators

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/baram-dev/baram/internal/text/rawjson"
)

// Object is an argument that must be a JSON object. It stays raw, so that key order and large integers survive.
type Object json.RawMessage

// UnmarshalJSON refuses any other kind of value.
func (o *Object) UnmarshalJSON(data []byte) error {
	switch {
	case isNull(data):
	case data[0] == '{':
		*o = bytes.Clone(data)
	default:
		return errors.New("it must be an object")
	}
	return nil
}

// texts is an argument that is one text or a list of them.
type texts []string

func (t *texts) UnmarshalJSON(data []byte) error {
	var items []json.RawMessage
	if json.Unmarshal(data, &items) != nil {
		items = []json.RawMessage{data}
	}
	for _, item := range items {
		*t = append(*t, asText(item))
	}
	return nil
}

// textMap is an argument such as env, whose values a mapping or a native template may have left as numbers.
type textMap map[string]string

func (m *textMap) UnmarshalJSON(data []byte) error {
	var values map[string]json.RawMessage
	if json.Unmarshal(data, &values) != nil {
		return errors.New("it must be an object")
	}
	if values != nil {
		*m = make(textMap, len(values))
	}
	for name, value := range values {
		(*m)[name] = asText(value)
	}
	return nil
}

// pairs lists the entries as name=value, in order.
func (m textMap) pairs() []string {
	pairs := slices.Sorted(maps.Keys(m))
	for i, name := range pairs {
		pairs[i] = name + "=" + m[name]
	}
	return pairs
}

// asText gives a JSON string's text, nothing for null, and any other value as JSON.
func asText(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

func isNull(value json.RawMessage) bool { return len(value) == 0 || string(value) == "null" }

func isString(value json.RawMessage) bool { return len(value) > 0 && value[0] == '"' }

// encode is for values that cannot fail to encode. It leaves <, > and & as they are.
func encode(value any) json.RawMessage {
	encoded, err := rawjson.Marshal(value)
	if err != nil {
		panic(err)
	}
	return encoded
}

func sizeText(size int) string {
	if size%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", size>>20)
	}
	return fmt.Sprintf("%d bytes", size)
}

// excerpt shortens text for a log line or an error. It masks first, since half a secret would no longer be recognised.
func (l *Launch) excerpt(text string, limit int) string {
	text = l.Secrets.String(strings.TrimSpace(text))
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
