package python

import (
	"context"
	"slices"

	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/internal/dag/bundle"
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/internal/task/process"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/tasksdk"
	"github.com/baram-dev/baram/internal/templates"
	"github.com/baram-dev/baram/internal/templates/escape"
)

// parseLookups answers one file. An upload may be a dry run or be refused, so what the file writes is only noted.
type parseLookups struct {
	secrets Secrets
	masker  mask.Masker
	reads   []bundle.Read
	// changes has the last change to each variable, and written the values of those that are not deletions.
	changes []bundle.VariableChange
	written map[string]string
}

func (l *parseLookups) calls() Calls {
	return secretCalls(l, &l.masker).And(Calls{
		"set_variable": func(_ context.Context, c *Call) (any, error) {
			return nil, l.change(bundle.VariableChange{Key: c.Key, Value: c.Value, Description: c.Description})
		},
		"delete_variable": func(_ context.Context, c *Call) (any, error) {
			return nil, l.change(bundle.VariableChange{Key: c.Key, IsDeletion: true})
		},
		"inherited_secrets": func(context.Context, *Call) (any, error) {
			return mask.InEnvironment(process.Environ()), nil
		},
		"can_render": func(_ context.Context, c *Call) (any, error) {
			mode := escape.Text
			if c.Shell {
				mode = escape.Shell
			}
			_, err := templates.Check(c.Value, mode)
			return err == nil, nil
		},
	})
}

// messages answers Airflow 3's task SDK.
func (l *parseLookups) messages() tasksdk.Handlers {
	type variable struct{ Key, Value, Description string }
	return tasksdk.SecretHandlers(l, &l.masker).And(tasksdk.Handlers{
		"PutVariable": tasksdk.Handle(func(_ context.Context, v variable) (tasksdk.Reply, error) {
			return nil, l.change(bundle.VariableChange{Key: v.Key, Value: v.Value, Description: v.Description})
		}),
		"DeleteVariable": tasksdk.Handle(func(_ context.Context, v variable) (tasksdk.Reply, error) {
			return tasksdk.Reply{"type": "OKResponse", "ok": true}, l.change(bundle.VariableChange{Key: v.Key, IsDeletion: true})
		}),
	})
}

func (l *parseLookups) change(change bundle.VariableChange) error {
	if change.IsDeletion {
		delete(l.written, change.Key)
	} else {
		if err := refusal.CheckNewName("a variable's key", change.Key); err != nil {
			return err
		}
		l.written[change.Key] = change.Value
	}
	l.changes = slices.DeleteFunc(l.changes, func(earlier bundle.VariableChange) bool { return earlier.Key == change.Key })
	l.changes = append(l.changes, change)
	l.note(bundle.ChangeOfVariable, change.Key)
	return nil
}

func (l *parseLookups) note(kind, name string) {
	l.reads = append(l.reads, bundle.Read{Kind: kind, Name: name})
}

func (l *parseLookups) Connection(ctx context.Context, id string) (protocol.Connection, error) {
	l.note(bundle.ReadOfConnection, id)
	if l.secrets == nil {
		return protocol.Connection{}, protocol.ErrNotFound
	}
	return l.secrets.Connection(ctx, id)
}

func (l *parseLookups) Variable(ctx context.Context, key string) (string, error) {
	if value, ok := l.written[key]; ok {
		return value, nil
	}
	l.note(bundle.ReadOfVariable, key)
	isDeleted := slices.Contains(l.changes, bundle.VariableChange{Key: key, IsDeletion: true})
	if l.secrets == nil || isDeleted {
		return "", protocol.ErrNotFound
	}
	return l.secrets.Variable(ctx, key)
}

// complete adds the lookups that Python has not reported, as it cannot when it is killed.
func (l *parseLookups) complete(reported []bundle.Read) []bundle.Read {
	known := map[bundle.Read]bool{}
	for _, read := range reported {
		known[bundle.Read{Kind: read.Kind, Name: read.Name}] = true
	}
	for _, read := range l.reads {
		if !known[read] {
			known[read] = true
			reported = append(reported, read)
		}
	}
	return reported
}
