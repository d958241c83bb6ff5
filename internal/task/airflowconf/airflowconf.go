// Package airflowconf reads those of Airflow's own settings that change what a task does. It looks where the SDK's conf
// does, so that a task gets the same value whether Go or Python runs it.
package airflowconf

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Get returns the variable AIRFLOW__SECTION__KEY, or else the option in Airflow's file, or else an empty string.
func Get(section, key string) (string, error) {
	value, isSet := os.LookupEnv(strings.ToUpper("AIRFLOW__" + section + "__" + key))
	if isSet {
		return expand(value), nil
	}
	path := File()
	if path == "" {
		return "", nil
	}
	value, err := read(path, strings.ToLower(section), strings.ToLower(key))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("read Airflow's setting [%s] %s from %s: %w", section, key, path, err)
	}
	return expand(value), nil
}

func read(path, section, key string) (string, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	file, err := parse(string(content))
	if err != nil {
		return "", err
	}
	value, _ := file.raw(section, key)
	return file.interpolate(section, value, 0), nil
}

// File returns the path that AIRFLOW_CONFIG or AIRFLOW_HOME gives, or an empty string if neither is set.
func File() string {
	path, home := os.Getenv("AIRFLOW_CONFIG"), os.Getenv("AIRFLOW_HOME")
	if path == "" && home != "" {
		return filepath.Join(home, "airflow.cfg")
	}
	return path
}

// variable matches $NAME and ${NAME}.
var variable = regexp.MustCompile(`\$(\w+|\{[^}]*\})`)

// expand replaces variables and a leading ~, as Airflow does in every value. A variable that is not set stays as written.
func expand(value string) string {
	value = variable.ReplaceAllStringFunc(value, func(written string) string {
		content, isSet := os.LookupEnv(strings.Trim(written, "${}"))
		if !isSet {
			return written
		}
		return content
	})
	home, hasHome := os.LookupEnv("HOME")
	if hasHome && (value == "~" || strings.HasPrefix(value, "~/")) {
		return strings.TrimRight(home, "/") + value[1:]
	}
	return value
}
