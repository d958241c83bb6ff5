package operators

import (
	"context"

	"github.com/baram-dev/baram/internal/python"
	"github.com/baram-dev/baram/internal/templates"
)

// escapeCalls answers a Python task that is about to run a command or SQL.
func escapeCalls(l *Launch) python.Calls {
	return python.Calls{
		"render_shell": func(ctx context.Context, c *python.Call) (any, error) {
			context, err := l.Context(ctx)
			if err != nil {
				return nil, err
			}
			return templates.Render(c.Value, templates.Shell, context)
		},
	}
}
