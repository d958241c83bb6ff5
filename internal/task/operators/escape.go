package operators

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"github.com/baram-dev/baram/internal/templates"
	"github.com/baram-dev/baram/internal/templates/escape"
)

// checkBuilt refuses a command or SQL that a mapping has taken from an XCom, if a trigger's text in it would run.
func (l *Launch) checkBuilt(ctx context.Context, mode escape.Mode, value json.RawMessage) (json.RawMessage, error) {
	if mode == escape.Text {
		return value, nil
	}
	c, err := l.Context(ctx)
	if err != nil {
		return nil, err
	}
	var built texts
	if err := json.Unmarshal(value, &built); err != nil {
		return nil, err
	}
	for _, text := range built {
		if _, err := escape.Escape(escape.BuiltDraft(text), mode, c.ForEscaping()); err != nil {
			return nil, err
		}
	}
	return value, nil
}

// checkEnvironment refuses an env whose names a template or a mapping has given, if a trigger has set one that runs code.
func (l *Launch) checkEnvironment(ctx context.Context, written, rendered json.RawMessage, isData bool) error {
	if isNull(rendered) || !isData && !isString(written) {
		return nil
	}
	var env textMap
	if err := json.Unmarshal(rendered, &env); err != nil {
		return err
	}
	c, err := l.Context(ctx)
	if err != nil {
		return err
	}
	return escape.CheckEnvironment(env, c.ForEscaping())
}

// podCommands escapes the code in the commands of a pod's containers, such as the word after sh -c. It takes the task's
// arguments as they are written and as they are rendered, and returns those that it has to change.
func (l *Launch) podCommands(
	ctx context.Context, sources, rendered map[string]json.RawMessage, data map[string]bool,
) (map[string]json.RawMessage, error) {
	c, err := l.Context(ctx)
	if err != nil {
		return nil, err
	}
	written, final := map[string]any{}, map[string]any{}
	for _, name := range []string{"cmds", "arguments", "pod_template_dict"} {
		final[name] = decodeAny(rendered[name])
		if !data[name] {
			written[name] = decodeAny(sources[name])
		}
	}
	if err := escapeCommand(c, written, final, "cmds", "arguments"); err != nil {
		return nil, fmt.Errorf("render cmds and arguments: %w", err)
	}
	for _, kind := range []string{"initContainers", "containers"} {
		writtenContainers := podContainers(written["pod_template_dict"], kind)
		for i, container := range podContainers(final["pod_template_dict"], kind) {
			var source map[string]any
			if i < len(writtenContainers) {
				source = writtenContainers[i]
			}
			if err := escapeCommand(c, source, container, "command", "args"); err != nil {
				return nil, fmt.Errorf("render pod_template_dict: %w", err)
			}
		}
	}
	escaped := map[string]json.RawMessage{}
	for name, value := range final {
		if value != nil {
			escaped[name] = encode(value)
		}
	}
	return escaped, nil
}

// decodeAny reads JSON that is known to be valid or absent, and keeps its numbers as they are written.
func decodeAny(raw json.RawMessage) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	_ = decoder.Decode(&value)
	return value
}

func podContainers(pod any, kind string) []map[string]any {
	manifest, _ := pod.(map[string]any)
	spec, _ := manifest["spec"].(map[string]any)
	items, _ := spec[kind].([]any)
	containers := make([]map[string]any, len(items))
	for i, item := range items {
		containers[i], _ = item.(map[string]any)
	}
	return containers
}

// escapeCommand escapes the command that two keys of final hold: a program with its first arguments, and further arguments.
// written has the same keys before rendering. A word that is not there came from data, and counts as built by a task.
func escapeCommand(c *templates.Context, written, final map[string]any, program, arguments string) error {
	var drafts []escape.Draft
	for _, key := range []string{program, arguments} {
		sources, words := asWords(written[key]), asWords(final[key])
		for i, word := range words {
			draft := escape.BuiltDraft(asText(encode(word)))
			if len(sources) == len(words) && isAnyList(written[key]) == isAnyList(final[key]) {
				var err error
				draft, err = templates.NewDraft(asText(encode(sources[i])), c)
				if err != nil {
					return err
				}
			}
			drafts = append(drafts, draft)
		}
	}
	count := len(asWords(final[program]))
	escaped, err := escape.Arguments(drafts, count == 0, c.ForEscaping())
	if err != nil {
		return err
	}
	// The words are replaced even if none has changed, so that what runs is the very text that was checked.
	if count > 0 {
		final[program] = escaped[:count]
	}
	if count < len(escaped) {
		final[arguments] = escaped[count:]
	}
	return nil
}

func isAnyList(value any) bool {
	_, isList := value.([]any)
	return isList
}

// asWords reads a list of words, or one word.
func asWords(value any) []any {
	if words, isList := value.([]any); isList || value == nil {
		return words
	}
	return []any{value}
}
