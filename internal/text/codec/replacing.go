package codec

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReplacingDecoder is NewDecoder with U+FFFD for a byte that is no part of a character, as the requests package has it.
func NewReplacingDecoder(name string) (transform.Transformer, error) {
	decoder, err := NewDecoder(name)
	switch decoder := decoder.(type) {
	case escaping:
		return decoder.Transformer, nil
	case escapingUTF8:
		return unicode.UTF8.NewDecoder(), nil
	}
	return decoder, err
}
