package mask

import (
	"fmt"
	"strings"
	"sync"
)

// longerThanAWord is the length from which the value of an environment variable is hidden wherever it stands. A shorter
// password, such as "airflow", would put masks in the log of every task.
const longerThanAWord = 16

// formsByEntry holds the result of environmentForms for each entry. Every task asks for the same few.
var formsByEntry sync.Map

// AddEnvironment hides the secrets among the process's environment variables, each given as NAME=value. Tasks, callbacks
// and DAG files inherit them, and may print them all.
func (m *Masker) AddEnvironment(environment []string) {
	for _, entry := range environment {
		found, isKnown := formsByEntry.Load(entry)
		if !isKnown {
			found = environmentForms(entry)
			formsByEntry.Store(entry, found)
		}
		if forms := found.([]string); len(forms) > 0 {
			m.addForms(forms...)
		}
	}
}

// environmentForms returns the texts that would give away the secret in a variable, if it has one.
func environmentForms(entry string) []string {
	name, value, _ := strings.Cut(entry, "=")
	switch {
	case holdsCredentials(value):
		return append([]string{value}, escapedForms(value)...)
	case value == "" || !namesSecret(name):
		return nil
	case len(value) >= longerThanAWord:
		return forms(value)
	}
	// As env, Python and JSON print it.
	return []string{entry, fmt.Sprintf("'%s': '%s'", name, escapeRepr(value)), fmt.Sprintf(`"%s": "%s"`, name, escapeJSON(value))}
}

// InEnvironment returns the values of the environment variables that are secrets or hold one. It leaves out those as
// short as "true", which are switches and stand in many harmless texts.
func InEnvironment(environment []string) []string {
	var values []string
	for _, entry := range environment {
		name, value, _ := strings.Cut(entry, "=")
		if len(value) > len("true") && (namesSecret(name) || holdsCredentials(value)) {
			values = append(values, value)
		}
	}
	return values
}

func holdsCredentials(value string) bool { return len(secretsIn(value, false)) > 0 }

func namesSecret(name string) bool {
	switch {
	case name == "PWD" || name == "OLDPWD" || name == "GOOGLE_APPLICATION_CREDENTIALS": // These are paths.
		return false
	case strings.HasPrefix(name, "AIRFLOW_VAR_") && Sensitive(name):
		return true
	case strings.HasPrefix(name, "AIRFLOW_") && strings.HasSuffix(name, "_KEY"): // Such as Fernet's.
		return true
	}
	return endsSensitive(name)
}
