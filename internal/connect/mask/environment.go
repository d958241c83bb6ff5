package mask

import (
	"fmt"
	"strings"
)

// longerThanAWord is the length from which the value of an environment variable is hidden wherever it stands. A shorter
// password, such as "airflow", would put masks in the log of every task.
const longerThanAWord = 16

// AddEnvironment hides the secrets among environment variables, each given as NAME=value. Tasks, callbacks and DAG files
// inherit them, and may print them all.
func (m *Masker) AddEnvironment(environment []string) {
	for _, entry := range environment {
		name, value, _ := strings.Cut(entry, "=")
		switch {
		case holdsCredentials(value):
			m.addForms(value)
			m.addForms(escapedForms(value)...)
		case value == "" || !namesSecret(name):
		case len(value) >= longerThanAWord:
			m.Add(value)
		default: // As env, Python and JSON print it.
			m.addForms(entry, fmt.Sprintf("'%s': '%s'", name, escapeRepr(value)), fmt.Sprintf(`"%s": "%s"`, name, escapeJSON(value)))
		}
	}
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
