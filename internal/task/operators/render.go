package operators

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/baram-dev/baram/internal/dag/spec"
	"github.com/baram-dev/baram/internal/task/taskcontext"
	"github.com/baram-dev/baram/internal/templates"
	"github.com/baram-dev/baram/internal/templates/escape"
	"github.com/baram-dev/baram/internal/text/codec"
	"github.com/baram-dev/baram/internal/text/weblink"
)

// Render fills args, a pointer to a struct with JSON tags, with the task's arguments: those of its mapping are laid over
// the written ones, and the template fields are rendered and reported. A field that the task leaves out keeps its value.
func (l *Launch) Render(ctx context.Context, args any) error {
	return l.render(ctx, args, nil)
}

// render takes a function that tells the dialect of SQL templates, given the other arguments as they are rendered.
func (l *Launch) render(ctx context.Context, args any, dialect func() (escape.Mode, error)) error {
	mapped, err := l.Mapped(ctx)
	if err != nil {
		return err
	}
	values := maps.Clone(l.Task.Args)
	if values == nil {
		values = map[string]json.RawMessage{}
	}
	data := map[string]bool{}
	if l.DAG.MappedGroup(l.Task) == nil { // A group's values reach its tasks only through templates.
		for _, arg := range mapped {
			values[arg.Name], data[arg.Name] = arg.Value, !arg.Literal
		}
		delete(values, "params")
	}

	fields := fieldsOf(args)
	rendered := map[string]json.RawMessage{}
	renderField := func(field spec.TemplateField, mode escape.Mode) (err error) {
		value := values[field.Name]
		switch {
		case isNull(value):
		case data[field.Name]:
			value, err = l.checkBuilt(ctx, mode, value)
		default:
			value, err = l.renderValue(ctx, field, mode, value, fields[field.Name])
		}
		if err != nil {
			return fmt.Errorf("render %s: %w", field.Name, err)
		}
		if value != nil {
			values[field.Name] = value
		}
		rendered[field.Name] = value
		return nil
	}
	sources := maps.Clone(values)
	var statements []spec.TemplateField
	for _, field := range spec.TemplateFields(l.Task.Operator) {
		switch field.Mode {
		case "sql":
			statements = append(statements, field)
		case "shell":
			err = renderField(field, escape.Shell)
		default:
			err = renderField(field, escape.Text)
		}
		if err != nil {
			return err
		}
	}
	if l.Task.Operator == "kubernetes_pod" {
		escaped, err := l.podCommands(ctx, sources, values, data)
		if err != nil {
			return err
		}
		maps.Copy(values, escaped)
		maps.Copy(rendered, escaped)
	}
	if err := decode(values, fields); err != nil {
		return err
	}
	if err := l.checkEnvironment(ctx, sources["env"], values["env"], data["env"]); err != nil {
		return fmt.Errorf("render env: %w", err)
	}
	for _, field := range statements {
		mode, err := dialect()
		if err != nil {
			return err
		}
		if err := renderField(field, mode); err != nil {
			return err
		}
		if err := decode(values, fields); err != nil {
			return err
		}
	}
	if err := l.SetRendered(rendered); err != nil {
		return err
	}
	l.args = values
	if l.Task.MapIndexTemplate != "" {
		_, err = l.Context(ctx) // nameInstance needs it after ctx may have ended.
	}
	return err
}

// fieldsOf lists the fields of the struct that args points to, by their JSON names.
func fieldsOf(args any) map[string]reflect.Value {
	value := reflect.ValueOf(args).Elem()
	fields := map[string]reflect.Value{}
	for _, field := range reflect.VisibleFields(value.Type()) {
		if name := field.Tag.Get("json"); name != "" {
			fields[name] = value.FieldByIndex(field.Index)
		}
	}
	return fields
}

// decode works field by field, so that an error names its argument. A mapping or a template can give a value that the
// upload never checked.
func decode(values map[string]json.RawMessage, fields map[string]reflect.Value) error {
	for name, field := range fields {
		value := values[name]
		if isNull(value) {
			continue
		}
		if field.Kind() == reflect.String {
			field.SetString(asText(value))
			continue
		}
		field.SetZero()
		err := json.Unmarshal(value, field.Addr().Interface())
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return fmt.Errorf("%s cannot take a value of the kind %s: check what its template or mapping gives", name, mismatch.Value)
		}
		if err != nil {
			return fmt.Errorf("%s is not valid: %w", name, err)
		}
	}
	return nil
}

// renderValue renders one field. What a lone template gives depends on the field that takes it: text for a string, the
// value itself for a list or an object, and otherwise as render_template_as_native_obj says.
func (l *Launch) renderValue(
	ctx context.Context, field spec.TemplateField, mode escape.Mode, value json.RawMessage, target reflect.Value,
) (json.RawMessage, error) {
	if mode != escape.Text || target.Kind() == reflect.String {
		var sources texts
		if err := json.Unmarshal(value, &sources); err != nil {
			return nil, err
		}
		for i, source := range sources {
			var err error
			sources[i], err = l.renderText(ctx, field, mode, source)
			if err != nil {
				return nil, err
			}
		}
		if value[0] == '[' {
			return encode(sources), nil
		}
		return encode(sources[0]), nil
	}
	if !templates.IsTemplate(string(value)) {
		return templates.RenderJSON(value, false, &templates.Context{}) // With no tags, only line ends change.
	}
	c, err := l.Context(ctx)
	if err != nil {
		return nil, err
	}
	takesText := !target.IsValid() || target.Type() == reflect.TypeFor[json.RawMessage]() || target.Type() == reflect.TypeFor[texts]()
	if isString(value) && !takesText {
		return templates.Evaluate(asText(value), c)
	}
	return templates.RenderJSON(value, l.DAG.RenderTemplateAsNativeObj, c)
}

func (l *Launch) renderText(ctx context.Context, field spec.TemplateField, mode escape.Mode, source string) (string, error) {
	if field.IsFile(source) {
		content, err := l.templateFile(source)
		switch {
		case err == nil:
			text, err := l.renderSource(ctx, mode, content)
			if err != nil {
				return "", fmt.Errorf("%s: %w", source, err)
			}
			return text, nil
		case !errors.Is(err, fs.ErrNotExist):
			return "", err
		case mode != escape.Shell || !strings.HasPrefix(source, "/") && !strings.HasPrefix(source, "./"):
			return "", fmt.Errorf("%s is not among the uploaded files: upload it with the DAG", source)
		} // What is left is the path of a script on the machine, which is a command like any other.
	}
	return l.renderSource(ctx, mode, source)
}

func (l *Launch) renderSource(ctx context.Context, mode escape.Mode, source string) (string, error) {
	if !templates.IsTemplate(source) {
		return templates.Render(source, escape.Text, &templates.Context{}) // With no tags, only line ends change.
	}
	c, err := l.Context(ctx)
	if err != nil {
		return "", err
	}
	return templates.Render(source, mode, c)
}

// templateFile reads an uploaded file as Jinja does, with plain newlines, so that one saved on Windows runs too.
func (l *Launch) templateFile(name string) (string, error) {
	for _, path := range l.DAG.TemplatePaths(l.Fileloc, name) {
		if !filepath.IsLocal(path) {
			continue
		}
		content, err := os.ReadFile(filepath.Join(l.Files, path))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			content, err = codec.Strict(content)
		}
		if errors.Is(err, codec.ErrNotUTF8) {
			return "", fmt.Errorf("%s is not UTF-8: save it in that encoding", name)
		}
		return codec.UnixLines(string(content)), err
	}
	return "", fs.ErrNotExist
}

// Context returns the context of the task's templates. It is built when it is first needed, which many tasks never do.
func (l *Launch) Context(ctx context.Context) (*templates.Context, error) {
	if l.context != nil {
		return l.context, nil
	}
	c, err := taskcontext.New(ctx, l.Backend, l.DAG, l.Assignment)
	if err != nil {
		return nil, err
	}
	c.Hostname, c.MaxBytes, c.TestMode = l.Hostname, l.Limits.RenderedField, l.TestMode
	c.LogURL = weblink.Log(
		l.BaseURL,
		weblink.Try{DagID: l.DagID, RunID: l.Run.RunID, TaskID: l.TaskID, MapIndex: l.MapIndex, Number: l.TryNumber},
	)
	if l.Task.Python == nil { // Python resolves the mapping of its own tasks.
		mapped, err := l.Mapped(ctx)
		if err != nil {
			return nil, err
		}
		values := map[string]json.RawMessage{}
		for _, arg := range mapped {
			values[arg.Name] = arg.Value
		}
		if len(values) > 0 {
			c.Extra = map[string]json.RawMessage{"mapped": encode(values)}
			c.Params = taskcontext.Merge(c.Params, values["params"])
			c.OtherRuns = []escape.RunRef{{DagID: l.DagID, RunID: l.Run.RunID}} // The items may come from its XComs.
		}
	}
	l.context = c
	return c, nil
}

// nameInstance renders map_index_template. As in Airflow that comes last, so it sees the task's rendered arguments.
func (l *Launch) nameInstance() error {
	if l.Task.MapIndexTemplate == "" || l.MapIndex < 0 || l.args == nil || l.context == nil {
		return nil
	}
	c := *l.context
	c.Task = taskcontext.Merge(c.Task, encode(l.args))
	name, err := templates.Render(l.Task.MapIndexTemplate, escape.Text, &c)
	if err != nil {
		return fmt.Errorf("render map_index_template: %w", err)
	}
	l.SetMapIndex(name)
	return nil
}
