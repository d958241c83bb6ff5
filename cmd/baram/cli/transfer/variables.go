package transfer

import (
	"bytes"
	"encoding/json"
)

// Variable is an entry of a variables file.
type Variable struct {
	Key, Value string
	// Whole is set for an entry with the keys value and description, which has two readings. Airflow 3 writes a
	// variable in that way, and Value and Description hold what it means. From Airflow 2, Whole is the value.
	Whole, Description string
}

// ParseVariables reads a JSON object. As in Airflow, a value that is no string is stored as indented JSON.
func ParseVariables(text []byte) ([]Variable, error) {
	all, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	return convert(all, func(key string, value json.RawMessage) (Variable, error) { return readVariable(key, value), nil })
}

func readVariable(key string, entry json.RawMessage) Variable {
	var fields map[string]json.RawMessage
	var description string
	_ = json.Unmarshal(entry, &fields) // Anything but an object leaves it empty.
	if len(fields) != 2 || fields["value"] == nil || json.Unmarshal(fields["description"], &description) != nil {
		return Variable{Key: key, Value: textOf(entry)}
	}
	return Variable{Key: key, Value: textOf(fields["value"]), Description: description, Whole: textOf(entry)}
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
		raw := json.RawMessage(variable.Value)
		if json.Valid(raw) && readVariable(variable.Key, bytes.TrimSpace(raw)).Value == variable.Value {
			all[variable.Key] = raw
		}
	}
	return marshal(all, "    ")
}
