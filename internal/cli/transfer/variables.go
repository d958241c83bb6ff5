package transfer

import (
	"bytes"
	"encoding/json"
)

// Variable is an entry of a variables file.
type Variable struct{ Key, Value string }

// ParseVariables reads a JSON object. As in Airflow, a value that is no string is stored as indented JSON.
func ParseVariables(text []byte) ([]Variable, error) {
	all, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	return convert(all, func(key string, value json.RawMessage) (Variable, error) { return Variable{key, textOf(value)}, nil })
}

func textOf(value json.RawMessage) (text string) {
	if value[0] == '"' {
		_ = json.Unmarshal(value, &text) // The value is valid.
		return text
	}
	var indented bytes.Buffer
	_ = json.Indent(&indented, value, "", "  ")
	return indented.String()
}

// WriteVariables writes a value as JSON only where importing that gives the same text again, and otherwise as a
// string. Airflow unwraps every value that parses, and so loses the quotes of "a".
func WriteVariables(variables []Variable) []byte {
	all := map[string]any{}
	for _, variable := range variables {
		all[variable.Key] = variable.Value
		if raw := json.RawMessage(variable.Value); json.Valid(raw) && textOf(bytes.TrimSpace(raw)) == variable.Value {
			all[variable.Key] = raw
		}
	}
	return marshal(all, "    ")
}
