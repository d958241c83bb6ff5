package dag

import "encoding/json"

// Backoff is the factor by which the delay before a retry grows with each try. 0 and 1 leave it as it is.
type Backoff float64

// doubling is the Backoff that a document writes as true.
const doubling Backoff = 2

// Grows reports whether the delay depends on the try.
func (b Backoff) Grows() bool { return b > 0 && b != 1 }

// MarshalJSON writes true for doubling, and any other factor as a number.
func (b Backoff) MarshalJSON() ([]byte, error) {
	if b == doubling {
		return []byte("true"), nil
	}
	return json.Marshal(float64(b))
}

// UnmarshalJSON reads a boolean or a number.
func (b *Backoff) UnmarshalJSON(raw []byte) error {
	switch string(raw) {
	case "true":
		*b = doubling
	case "false":
		*b = 0
	default:
		return json.Unmarshal(raw, (*float64)(b))
	}
	return nil
}
