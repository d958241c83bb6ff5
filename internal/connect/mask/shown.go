package mask

import (
	"encoding/json"
	"slices"
)

// Address returns a connection's host or schema as the API shows it: without the credentials that are written into it.
func Address(text string) string { return hide(text, embedded(text)) }

// Extra returns a connection's extra as the API shows it. One that is not JSON is hidden whole if it may hold a secret,
// because nothing says where in it the secret ends.
func Extra(text string) string {
	if json.Valid([]byte(text)) {
		return string(rewrite([]byte(text), showText))
	}
	if Sensitive(text) || len(secretsIn(text, false)) > 0 {
		return Hidden
	}
	return text
}

// Variable returns a variable's value as a list on a screen shows it.
func Variable(key, value string) string {
	if Sensitive(key) && value != "" {
		return Hidden
	}
	return Extra(value)
}

// showText masks a string of an extra, whose own name is not sensitive.
func showText(text string) string {
	if isStructured(text) && len(secretFields(text, false)) > 0 {
		return Hidden
	}
	return Address(text)
}

// HoldsMask reports whether a value has the mask where a secret belongs, as one that was copied from the API does.
func HoldsMask(name, value string) bool {
	return slices.Contains(secretsOfValue(value, Sensitive(name)), Hidden)
}
