package mask

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/baram-dev/baram/internal/text/rawjson"
)

// LostError says that a field came back with a mask, and that no stored secret is known to belong in its place.
type LostError struct{ Field string }

func (e LostError) Error() string {
	return fmt.Sprintf("%.200s holds the mask %s, which would be stored in place of the secret; send the secret itself", e.Field, Hidden)
}

// Restore returns what to store for a field that was sent, when the API has shown its stored value as shown.
// A value that comes back as it was shown keeps its secret, and any other mask is a LostError.
func Restore(field, sent, shown, stored string) (string, error) {
	if sent == shown || sent == stored {
		return stored, nil
	}
	if HoldsMask(field, sent) || shown != stored && hasMaskAsWord(sent) {
		return "", LostError{field}
	}
	return sent, nil
}

// hasMaskAsWord tells "Bearer ***" from a password that has asterisks in it.
func hasMaskAsWord(text string) bool {
	return slices.Contains(strings.FieldsFunc(text, func(char rune) bool { return strings.ContainsRune(` :@/=&;"'`, char) }), Hidden)
}

// RestoreExtra does what Restore does, for each field of a connection's extra.
func RestoreExtra(sent, stored string) (string, error) {
	shown := Extra(stored)
	if sent == shown || sent == stored {
		return stored, nil
	}
	if !strings.Contains(sent, Hidden) {
		return sent, nil
	}
	if !json.Valid([]byte(sent)) {
		return "", errors.New("extra is not valid JSON, so the secrets behind its masks (***) cannot be kept; " +
			"look for a trailing comma or single quotes")
	}
	r := restorer{hadSecrets: shown != stored}
	restored, err := r.value("extra", decode(sent), decode(shown), decode(stored))
	if err != nil {
		return "", err
	}
	if reflect.DeepEqual(restored, decode(sent)) {
		return sent, nil
	}
	return encode(restored), nil
}

type restorer struct {
	// hadSecrets is set if the stored extra is shown with masks. Then a mask under any name may be a renamed secret.
	hadSecrets bool
}

func (r restorer) value(path string, sent, shown, stored any) (any, error) {
	if reflect.DeepEqual(sent, shown) {
		return stored, nil
	}
	switch sent := sent.(type) {
	case string:
		wasMasked := !reflect.DeepEqual(shown, stored)
		if HoldsMask(path, sent) || r.hadSecrets && sent == Hidden || wasMasked && hasMaskAsWord(sent) {
			return nil, LostError{path}
		}
	case map[string]any:
		shownFields, _ := shown.(map[string]any)
		storedFields, _ := stored.(map[string]any)
		return r.fields(path, sent, shownFields, storedFields)
	case []any:
		shownItems, _ := shown.([]any)
		storedItems, _ := stored.([]any)
		return r.items(path, sent, shownItems, storedItems)
	}
	return sent, nil
}

func (r restorer) fields(path string, sent, shown, stored map[string]any) (any, error) {
	restored := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(sent)) {
		if HoldsMask("", name) { // The name is an address with a password in it.
			return nil, LostError{path + "." + name}
		}
		value, err := r.value(path+"."+name, sent[name], shown[name], stored[name])
		if err != nil {
			return nil, err
		}
		restored[name] = value
	}
	return restored, nil
}

// items finds the stored item that each sent one stands for. Going by position alone would give an item the secret of
// its neighbour after one is removed or moved.
func (r restorer) items(path string, sent, shown, stored []any) (any, error) {
	places := map[string][]int{}
	for i, item := range shown {
		text := encode(item)
		places[text] = append(places[text], i)
	}
	var changed []int
	for i, item := range sent {
		if i >= len(shown) || !reflect.DeepEqual(item, shown[i]) {
			changed = append(changed, i)
		}
	}
	restored := make([]any, len(sent))
	for i, item := range sent {
		alike := places[encode(item)]
		_, isChanged := slices.BinarySearch(changed, i)
		var err error
		switch {
		case !isChanged && len(sent) >= len(shown):
			restored[i] = stored[i]
		case len(alike) == 1:
			restored[i] = stored[alike[0]]
		case len(changed) == 1 && len(sent) == len(shown): // It was edited in place.
			restored[i], err = r.value(fmt.Sprintf("%s[%d]", path, i), item, shown[i], stored[i])
		default:
			restored[i], err = r.value(fmt.Sprintf("%s[%d]", path, i), item, nil, nil)
		}
		if err != nil {
			return nil, err
		}
	}
	return restored, nil
}

// decode keeps the digits of numbers, and returns nil for a text that is not JSON.
func decode(text string) (value any) {
	if !json.Valid([]byte(text)) {
		return nil
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&value)
	return value
}

func encode(value any) string {
	encoded, _ := rawjson.Marshal(value) // What was decoded can be encoded.
	return string(encoded)
}
