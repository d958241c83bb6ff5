package tasksdk

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/internal/text/rawjson"
)

const (
	// recordMark starts a record among a process's other output. The record is JSON, and ends with its line.
	recordMark = 0x1e
	// longestRecord bounds what is held back. A longer record is passed on as JSON.
	longestRecord = 16 << 20
)

// Log passes a process's output on, with the SDK's log records turned into lines like those of other Python tasks.
type Log struct {
	Lines io.Writer
	// Unmarked tells that every line is a record, and has no mark.
	Unmarked bool

	record    []byte
	inRecord  bool
	isMidLine bool
	// instance holds the fields that name the task, which the SDK adds to every record.
	instance map[string]string
}

func (l *Log) Write(output []byte) (int, error) {
	for rest := output; len(rest) > 0; {
		if !l.inRecord && !l.Unmarked {
			var plain []byte
			plain, rest, l.inRecord = bytes.Cut(rest, []byte{recordMark})
			l.write(plain)
			continue
		}
		end := bytes.IndexAny(rest, "\n\x1e")
		if end < 0 {
			l.record = append(l.record, rest...)
			break
		}
		l.record = append(l.record, rest[:end]...)
		next := rest[end]
		rest = rest[end+1:]
		line, isRecord := l.format(l.record)
		switch {
		case isRecord:
			l.writeLine(line)
			l.record, l.inRecord = nil, false
		case next == '\n':
			l.record = append(l.record, next)
			l.Flush()
		default:
			l.Flush()
		}
		l.inRecord = next == recordMark
	}
	if len(l.record) > longestRecord {
		l.Flush()
	}
	return len(output), nil
}

// Flush passes on, as it came, what had begun like a record.
func (l *Log) Flush() {
	if l.inRecord {
		l.write([]byte{recordMark})
	}
	l.write(l.record)
	l.record, l.inRecord = nil, false
}

func (l *Log) write(text []byte) {
	if len(text) > 0 {
		_, _ = l.Lines.Write(text)
		l.isMidLine = text[len(text)-1] != '\n'
	}
}

func (l *Log) writeLine(line []byte) {
	if l.isMidLine && len(line) > 0 {
		l.write([]byte{'\n'})
	}
	l.write(line)
}

type record struct {
	Timestamp time.Time       `json:"timestamp"`
	Level     string          `json:"level"`
	Event     json.RawMessage `json:"event"`
	Filename  string          `json:"filename"`
	Lineno    int             `json:"lineno"`
	Exception []exception     `json:"exception"`
}

// exception is one of a chain, which the SDK lists from the last raised to the first.
type exception struct {
	Type    string   `json:"exc_type"`
	Value   string   `json:"exc_value"`
	Notes   []string `json:"exc_notes"`
	IsCause bool     `json:"is_cause"`
	Frames  []struct {
		Filename string `json:"filename"`
		Lineno   int    `json:"lineno"`
		Name     string `json:"name"`
	} `json:"frames"`
	// Members are the chains within an exception group.
	Members [][]exception `json:"exceptions"`
}

var (
	ownFields      = []string{"timestamp", "level", "event", "filename", "lineno", "exception", "logger"}
	instanceFields = []string{"ti_id", "dag_id", "task_id", "run_id", "try_number", "map_index"}
	// folds are the marks by which Airflow's UI hides the SDK's own lines.
	folds = []string{"::group::Pre Execute", "::group::Post Execute", "::endgroup::"}
)

func (l *Log) format(text []byte) (line []byte, isRecord bool) {
	var r record
	if json.Unmarshal(text, &r) != nil || r.Level == "" {
		return nil, false
	}
	if r.Filename == "task_runner.py" && slices.Contains(folds, shown(r.Event)) {
		return nil, true
	}
	line = fmt.Appendf(nil, "[%s] ", r.Timestamp.UTC().Format("2006-01-02T15:04:05.000-0700"))
	if r.Filename != "" {
		line = fmt.Appendf(line, "{%s:%d} ", r.Filename, r.Lineno)
	}
	line = fmt.Appendf(line, "%s - %s", strings.ToUpper(r.Level), shown(mask.Field("event", r.Event)))
	for name, value := range rawjson.Members(text) {
		if !slices.Contains(ownFields, name) && !l.namesInstance(name, shown(value)) {
			line = fmt.Appendf(line, " %s=%s", name, shown(mask.Field(name, value)))
		}
	}
	return appendChain(append(line, '\n'), r.Exception), true
}

// namesInstance takes a field's first value for the task's own. A record about another DAG still shows its id.
func (l *Log) namesInstance(name, value string) bool {
	if !slices.Contains(instanceFields, name) {
		return false
	}
	if l.instance == nil {
		l.instance = map[string]string{}
	}
	if _, isKnown := l.instance[name]; !isKnown {
		l.instance[name] = value
	}
	return l.instance[name] == value
}

func shown(value json.RawMessage) string {
	if bytes.HasPrefix(value, []byte(`"`)) {
		return rawjson.Unquote(value)
	}
	return string(value)
}

// appendChain writes exceptions as Python does, but for the source lines, which a record lacks.
func appendChain(out []byte, chain []exception) []byte {
	for i, e := range slices.Backward(chain) {
		out = append(out, "Traceback (most recent call last):\n"...)
		for _, frame := range e.Frames {
			out = fmt.Appendf(out, "  File \"%s\", line %d, in %s\n", frame.Filename, frame.Lineno, frame.Name)
		}
		out = fmt.Appendf(out, "%s\n", strings.TrimSuffix(e.Type+": "+e.Value, ": "))
		for _, note := range e.Notes {
			out = fmt.Appendf(out, "%s\n", note)
		}
		for _, member := range e.Members {
			out = appendChain(out, member)
		}
		switch {
		case i > 0 && e.IsCause:
			out = append(out, "\nThat exception was the cause of this one:\n\n"...)
		case i > 0:
			out = append(out, "\nWhile that exception was handled, this one was raised:\n\n"...)
		}
	}
	return out
}
