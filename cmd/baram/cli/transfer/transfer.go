// Package transfer reads and writes the files in which Airflow's CLI imports and exports connections, variables and
// pools. Each is a set of named entries. Errors name the entry or the line, and never quote a value, which may be a
// secret.
package transfer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/baram-dev/baram/internal/text/codec"
)

const maxFileSize = 64 << 20

var errEmpty = errors.New("the file is empty")

// ReadText reads a text file as UTF-8, or as its byte order mark says.
func ReadText(r io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(codec.NewReader(r), maxFileSize+1))
	switch {
	case err != nil:
		return nil, err
	case len(text) > maxFileSize:
		return nil, fmt.Errorf("the file is larger than %d MiB", maxFileSize>>20)
	case !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0:
		return nil, errors.New("the file is not UTF-8 text: save it as UTF-8")
	}
	return text, nil
}

// entries holds the values of a file, as JSON, by name.
type entries map[string]json.RawMessage

func lineAt(text []byte, offset int64) int { return bytes.Count(text[:offset], []byte("\n")) + 1 }

func (e entries) add(name string, value json.RawMessage, line int) error {
	if _, twice := e[name]; twice {
		return fmt.Errorf("line %d: %.80q comes a second time; keep one of them", line, name)
	}
	e[name] = value
	return nil
}

func parseJSON(text []byte) (entries, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errEmpty
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
		return nil, fmt.Errorf("line %d: this is not valid JSON: %w", lineAt(text, max(syntax.Offset-1, 0)), syntax)
	}
	decoder := json.NewDecoder(bytes.NewReader(text)) // The text is valid, so reading it does not fail.
	if first, _ := decoder.Token(); first != json.Delim('{') {
		return nil, errors.New(`the file must hold one object, with a key for each name: {"name": …}`)
	}
	all, line, counted := entries{}, 1, int64(0)
	for decoder.More() {
		name, _ := decoder.Token()
		line, counted = line+lineAt(text[counted:], decoder.InputOffset()-counted)-1, decoder.InputOffset()
		var value json.RawMessage
		_ = decoder.Decode(&value)
		if err := all.add(name.(string), value, line); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// convert reads each entry in the order of the names, and reports every one that is wrong.
func convert[T any](all entries, read func(name string, value json.RawMessage) (T, error)) ([]T, error) {
	var converted []T
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(all)) {
		item, err := read(name, all[name])
		if err != nil {
			errs = append(errs, fmt.Errorf("%.80q: %w", name, err))
		}
		converted = append(converted, item)
	}
	return converted, errors.Join(errs...)
}

// marshal writes JSON with its keys in order, and leaves <, > and & as they are.
func marshal(value any, indent string) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(value) // Callers pass strings, numbers and checked JSON.
	return text.Bytes()
}
