// Package airflowconf reads those of Airflow's own settings that change what a task does. It looks where the SDK's conf
// does, so that a task gets the same value whether Go or Python runs it.
package airflowconf

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Get returns the variable AIRFLOW__SECTION__KEY, or else the option in Airflow's file, or else an empty string.
func Get(section, key string) (string, error) {
	value, isSet := os.LookupEnv(strings.ToUpper("AIRFLOW__" + section + "__" + key))
	if isSet {
		return value, nil
	}
	path := File()
	if path == "" {
		return "", nil
	}
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("read Airflow's setting [%s] %s: %w", section, key, err)
	}
	return find(string(content), section, key), nil
}

// File returns the path that AIRFLOW_CONFIG or AIRFLOW_HOME gives, or an empty string if neither is set.
func File() string {
	path, home := os.Getenv("AIRFLOW_CONFIG"), os.Getenv("AIRFLOW_HOME")
	if path == "" && home != "" {
		return filepath.Join(home, "airflow.cfg")
	}
	return path
}

// find reads a value of one line from a file in the format of Python's configparser. The last of several counts.
func find(content, section, key string) (value string) {
	var current string
	for line := range strings.Lines(strings.TrimPrefix(content, "\uFEFF")) {
		line = strings.TrimSpace(line)
		if header, isHeader := strings.CutPrefix(line, "["); isHeader {
			current, _, _ = strings.Cut(header, "]")
			continue
		}
		delimiter := strings.IndexAny(line, "=:")
		if delimiter > 0 && strings.EqualFold(current, section) && strings.EqualFold(strings.TrimSpace(line[:delimiter]), key) {
			value = strings.TrimSpace(line[delimiter+1:])
		}
	}
	return strings.ReplaceAll(value, "%%", "%")
}
