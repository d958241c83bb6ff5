package load

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/baram-dev/baram/internal/text/codec"
	"github.com/baram-dev/baram/internal/text/rawjson"
)

// node is a value of a document with its place. JSON is read into the same tree as YAML.
type node = yaml.Node

// parse reads the text of a document, and returns nil after a problem.
func (l *loader) parse(src []byte) *node {
	text := codec.Decode(src)
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		at := bytes.IndexFunc(text, func(r rune) bool { return r == utf8.RuneError || r == 0 })
		l.fail(placeOf(text, max(at, 0)), "the file is not UTF-8 text: save it as UTF-8")
		return nil
	}
	if !l.checkBulk(text) {
		return nil
	}
	var root *node
	switch {
	case json.Valid(text):
		// YAML parsers refuse some JSON, such as the surrogate pairs in which Python writes an emoji.
		root = parseJSON(text)
	case strings.EqualFold(path.Ext(l.file), ".json") && len(bytes.TrimSpace(text)) > 0:
		if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(struct{}))); ok {
			l.fail(placeOf(text, max(int(syntax.Offset)-1, 0)), "this is not valid JSON: %v", syntax)
		}
	default:
		root = l.parseYAML(text)
	}
	if root == nil {
		return nil
	}
	return l.expandAliases(root, len(text))
}

// checkBulk refuses by its look a text that is far past the limits, since its tree would take 50 times its size. The
// counts are rough, so they allow much more than any DAG within the limit on tasks has.
func (l *loader) checkBulk(text []byte) bool {
	const valuesPerTask = 40
	count := func(mark string) int { return bytes.Count(text, []byte(mark)) }
	most := max(l.opts.MaxTasks, defaultMaxTasks)
	if tasks := count("task_id:") + count(`"task_id":`); tasks > 2*most {
		return l.fail(nil, "the DAG has about %d tasks, and the limit is %d: split it, or map one task over a list", tasks, l.opts.MaxTasks)
	}
	if max(count(","), count("\n"), count("- "), count("["), count("{")) > valuesPerTask*most {
		return l.fail(nil, "the document has more than %d lines or values: move its data into a file of its own", valuesPerTask*most)
	}
	return true
}

func placeOf(text []byte, offset int) *node {
	before := text[:offset]
	return &node{
		Line:   bytes.Count(before, []byte("\n")) + 1,
		Column: utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1,
	}
}

func (l *loader) parseYAML(text []byte) (root *node) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF):
			if root == nil {
				l.fail(nil, "the file is empty: a DAG document needs dag_id and tasks")
			}
			return root
		case err != nil:
			l.failSyntax(text, err)
			return nil
		case len(document.Content) == 0 || isNull(document.Content[0]):
			// A stray --- makes an empty document.
		case root != nil:
			l.fail(document.Content[0], "a second document starts here: put each DAG in a file of its own")
			return nil
		default:
			root = document.Content[0]
		}
	}
}

// syntaxHints explain the slips that YAML's own messages do not, by the look of the line.
var syntaxHints = []struct {
	line *regexp.Regexp
	hint string
}{
	{regexp.MustCompile(`^ *\t`), "indent with spaces, not tabs"},
	{regexp.MustCompile(`(^ *|:)\x{a0}`), "the line has a no-break space, as text copied from a web page may: type a plain one"},
	{regexp.MustCompile(`[:-] +\{[{%]`), "put quotes around a value that starts with {{ or {%"},
	{regexp.MustCompile(`: +(@|\*[ /])`), "put quotes around a value that starts with @ or *"},
	{regexp.MustCompile(`: +[^"'{\[].*: `), `put quotes around a value that holds ": "`},
	{regexp.MustCompile(`: +("[^"]*"|'[^']*') +[^ #]`), "a quoted value ends at its closing quote: quote all of it, or write it after |"},
}

func (l *loader) failSyntax(text []byte, err error) {
	cause, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		l.fail(nil, "this is not valid YAML: %v", err)
		return
	}
	at, message := &node{Line: cause.Mark.Line, Column: cause.Mark.Column}, cause.Message
	if at.Line == 0 {
		at = placeOf(text, min(cause.Mark.Index, len(text)))
	}
	if cause.ContextMsg != "" && cause.ContextMark.Line != at.Line {
		message += " (" + cause.ContextMsg + " at " + cause.ContextMark.String() + ")"
	}
	if lines := bytes.SplitN(text, []byte("\n"), at.Line+1); len(lines) >= at.Line {
		// The slip may be where the parser began what it could not finish, or have made plain text of the file's first key.
		earlier := 0
		if strings.Contains(cause.ContextMsg, "simple key") {
			earlier = cause.ContextMark.Line
		} else if strings.Contains(cause.Message, "mapping values are not allowed") && at.Line == 2 {
			earlier = 1
		}
		for _, slip := range syntaxHints {
			if slip.line.Match(lines[at.Line-1]) || 0 < earlier && earlier < at.Line && slip.line.Match(lines[earlier-1]) {
				message += "; " + slip.hint
				break
			}
		}
	}
	l.fail(at, "this is not valid YAML: %s", message)
}

// parseJSON builds the tree of a valid JSON text.
func parseJSON(text []byte) *node {
	open := []*node{{}}
	line, column := 1, 1
	for i := 0; i < len(text); {
		end := i + 1
		var value *node
		switch text[i] {
		case '\n':
			line, column = line+1, 0
		case ' ', '\t', '\r', ',', ':':
		case '}', ']':
			open = open[:len(open)-1]
		case '{':
			value = &node{Kind: yaml.MappingNode}
		case '[':
			value = &node{Kind: yaml.SequenceNode}
		case '"':
			for ; text[end] != '"'; end++ {
				if text[end] == '\\' {
					end++
				}
			}
			end++
			value = &node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: rawjson.Unquote(text[i:end])}
		default:
			for end < len(text) && !strings.ContainsRune(" \t\r\n,]}", rune(text[end])) {
				end++
			}
			value = &node{Kind: yaml.ScalarNode, Value: string(text[i:end])}
		}
		if value != nil {
			value.Line, value.Column = line, column
			parent := open[len(open)-1]
			parent.Content = append(parent.Content, value)
			if value.Kind != yaml.ScalarNode {
				open = append(open, value)
			}
		}
		column += utf8.RuneCount(text[i:end])
		i = end
	}
	return open[0].Content[0]
}
