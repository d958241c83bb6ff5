package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"

	"github.com/baram-dev/baram/internal/text/codec"
)

const defaultFile = "baram.toml"

// readFile returns the file's values, each spelt as on the command line.
func (set *Set) readFile() (map[string]string, error) {
	optional := set.file == ""
	if optional {
		set.file = defaultFile
	}
	data, err := os.ReadFile(set.file)
	if optional && errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("read the settings: %w", err)
	}
	var table map[string]any
	err = toml.Unmarshal(codec.Decode(data), &table)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := syntax.Position()
		return nil, fmt.Errorf(`%s:%d:%d: %w; write each setting as key = "value"`, set.file, line, column, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", set.file, err)
	}

	values := map[string]string{}
	var errs []error
	for _, key := range slices.Sorted(maps.Keys(table)) {
		values[key], err = set.fileValue(key, table[key])
		if err != nil {
			delete(values, key)
			errs = append(errs, fmt.Errorf("%s: %w", set.file, err))
		}
	}
	return values, errors.Join(errs...)
}

func (set *Set) fileValue(key string, value any) (string, error) {
	if _, ok := value.(map[string]any); ok {
		return "", fmt.Errorf("[%s] is a section, and this file has none; put every key at the top", key)
	}
	s, _ := set.nearest(key)
	if s.key != key && set.neighbour != nil {
		if other, _ := set.neighbour().nearest(key); other.key == key {
			s = other
		}
	}
	if s.key != key {
		return "", fmt.Errorf("%.64q is not a setting; the nearest is %q", key, s.key)
	}
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	} else if s.kind != kindList {
		return "", fmt.Errorf("%s takes one value, not a list", key)
	}
	texts := make([]string, len(items))
	for i, item := range items {
		switch item := item.(type) {
		case string, int64, bool:
			texts[i] = fmt.Sprint(item)
		case float64:
			texts[i] = strconv.FormatFloat(item, 'f', -1, 64)
		default:
			return "", fmt.Errorf("%s: put the value in double quotes", key)
		}
		// Without quotes, TOML would turn the password 1.10 into 1.1.
		if _, quoted := item.(string); s.secret && !quoted {
			return "", fmt.Errorf("%s: put the value in double quotes", key)
		}
	}
	return strings.Join(texts, ","), nil
}

// nearest returns the setting whose key, or whose name in Airflow, is fewest edits away.
func (set *Set) nearest(key string) (best *setting, distance int) {
	key = strings.ToLower(key[:min(len(key), 64)])
	for _, s := range set.settings {
		d := levenshtein.ComputeDistance(key, s.key)
		if d > 1 && key == s.option {
			d = 1
		}
		if best == nil || d < distance {
			best, distance = s, d
		}
	}
	return best, distance
}
