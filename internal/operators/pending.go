package operators

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/baram-dev/baram/internal/templates"
)

// Until the template engine is in the tree, a task that uses a template fails.
var errNoTemplates = errors.New("templates are not built yet")

func tIsTemplate(s string) bool { return strings.Contains(s, "{{") || strings.Contains(s, "{%") }

func tRender(string, templates.Mode, *templates.Context) (string, error) { return "", errNoTemplates }

func tEvaluate(string, *templates.Context) (json.RawMessage, error) { return nil, errNoTemplates }

func tTruth(string, *templates.Context) (bool, error) { return false, errNoTemplates }

func tRenderJSON(json.RawMessage, bool, *templates.Context) (json.RawMessage, error) {
	return nil, errNoTemplates
}
