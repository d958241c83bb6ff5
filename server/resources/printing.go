package resources

import (
	"math"
	"strings"

	"github.com/baram-dev/baram/internal/templates/jinja"
)

// Printer writes a JSON value as Python would. It is a template because the engine already does that.
type Printer struct{ template *jinja.Template }

// The forms in which Airflow's API shows and stores values.
var (
	PythonStr          = newPrinter("{{ value }}")
	PythonJSON         = newPrinter("{{ dumps(value) }}")
	PythonIndentedJSON = newPrinter("{{ dumps(value, indent=2) }}")
)

func newPrinter(source string) Printer {
	template, _ := new(jinja.Env).Parse(source) // The sources are constant, and parse.
	return Printer{template}
}

// Print fails if the value is not JSON, or is too large or too deep for the engine.
func (p Printer) Print(value []byte) (string, error) {
	parts, err := p.template.Render(&jinja.Session{
		MaxOutput: math.MaxInt32,
		Lookup: func(s *jinja.Session, name string) (jinja.Value, bool) {
			if name == "dumps" {
				return jinja.Of(jinja.Func(jinja.JSONDumps)), true
			}
			return s.FromJSON(value), true
		},
	})
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(part.Text)
	}
	return text.String(), err
}
