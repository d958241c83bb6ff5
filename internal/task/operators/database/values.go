package database

import (
	"bytes"
	"encoding/json"
	"strconv"

	"github.com/baram-dev/baram/internal/text/rawjson"
)

// native turns a parameter into what a driver takes. An object is JSON text, and so is an integer too large for 64 bits.
func native(value json.RawMessage) any {
	text := string(value)
	if integer, err := strconv.ParseInt(text, 10, 64); err == nil {
		return integer
	}
	var decoded any
	if value[0] == '{' || value[0] == '[' || len(bytes.Trim(value, "-0123456789")) == 0 || json.Unmarshal(value, &decoded) != nil {
		return text
	}
	return decoded
}

// toJSON takes nil, text, bytes, which become base64, and numbers. JSON has no infinity, so that becomes text.
func toJSON(value any) json.RawMessage {
	encoded, err := rawjson.Marshal(value)
	if err != nil {
		number, _ := value.(float64)
		return toJSON(strconv.FormatFloat(number, 'g', -1, 64))
	}
	return encoded
}

// verbatim keeps every digit of a number, and every key of a JSON value in its place. NaN becomes text.
func verbatim(text []byte) json.RawMessage {
	var out bytes.Buffer
	if json.Compact(&out, text) != nil {
		return toJSON(string(text))
	}
	return out.Bytes()
}
