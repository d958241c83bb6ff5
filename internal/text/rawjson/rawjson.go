// Package rawjson reads and writes JSON as bytes, for values whose key order and digits must survive.
package rawjson

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"strings"
	"unicode/utf16"
)

// Members yields the keys and raw values of a JSON object in the order written, which a Go map would lose. The
// input must be valid JSON; anything but an object has no members. The values alias it.
func Members(object []byte) iter.Seq2[string, json.RawMessage] {
	return func(yield func(string, json.RawMessage) bool) {
		object = bytes.TrimSpace(object)
		if len(object) == 0 || object[0] != '{' {
			return
		}
		var key []byte
		depth, start := 0, 1
		for i := 1; i < len(object); i++ {
			switch c := object[i]; {
			case c == '"':
				for i++; object[i] != '"'; i++ {
					if object[i] == '\\' {
						i++
					}
				}
			case c == '{' || c == '[':
				depth++
			case depth > 0 && (c == '}' || c == ']'):
				depth--
			case depth == 0 && c == ':':
				key, start = bytes.TrimSpace(object[start:i]), i+1
			case depth == 0 && key != nil && (c == ',' || c == '}'):
				if !yield(Unquote(key), bytes.TrimSpace(object[start:i])) {
					return
				}
				start = i + 1
			}
		}
	}
}

// Unquote reads a valid JSON string.
func Unquote(quoted []byte) (text string) {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return string(quoted[1 : len(quoted)-1])
	}
	_ = json.Unmarshal(quoted, &text) // Valid input cannot fail.
	return text
}

// AppendString appends text as a JSON string.
func AppendString(out []byte, text string) []byte {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return append(append(append(out, '"'), text...), '"')
	}
	quoted, _ := Marshal(text) // A string always encodes.
	return append(out, quoted...)
}

// AppendKey starts the next member of the open object that out ends in.
func AppendKey(out []byte, key string) []byte {
	return append(AppendString(AppendComma(out), key), ':')
}

// AppendComma separates the next element of an open object or list from the one before, if there is one.
func AppendComma(out []byte) []byte {
	if last := out[len(out)-1]; last != '{' && last != '[' {
		return append(out, ',')
	}
	return out
}

// Marshal is json.Marshal without the HTML escapes, which would make && and > in a command unreadable.
func Marshal(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

// EscapeRune writes a character as Python's json.dumps writes one that is not ASCII: \uXXXX, or a pair of those.
func EscapeRune(r rune) string {
	if r <= 0xffff {
		return fmt.Sprintf(`\u%04x`, r)
	}
	high, low := utf16.EncodeRune(r)
	return fmt.Sprintf(`\u%04x\u%04x`, high, low)
}
