package escape

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// triggerText is every string that was chosen by the triggers that bear on a task: that of its run, and those of the runs
// whose XComs it has read. Marks cannot follow such a string through a task's own code, so it is recognised afterwards.
type triggerText struct {
	strings []labelled
	sent    map[string]bool
	labels  map[string]string // By the string, trimmed and in lower case.
	members map[member]bool
	needles func() *needles
	fields  func() map[string]string
	paths   func() []labelled
}

// member is a key of an object that a trigger sent, with its value if that is a string.
type member struct{ key, text string }

// labelled is a string of a trigger, with the name by which an error calls it.
type labelled struct{ text, label string }

func newTriggerText() *triggerText {
	t := &triggerText{sent: map[string]bool{}, labels: map[string]string{}, members: map[member]bool{}}
	t.needles = sync.OnceValue(func() *needles { return newNeedles(t.strings) })
	t.fields, t.paths = sync.OnceValue(t.findFields), sync.OnceValue(t.findPaths)
	return t
}

// IsPlain tells whether a run's id and all else that its trigger sent are words that mean nothing to a shell or in SQL.
func (trigger Trigger) IsPlain(runID string) bool {
	t := newTriggerText()
	t.addRun(runID, trigger, nil, "")
	return !slices.ContainsFunc(withDecodings(t.strings), func(s labelled) bool {
		return !isInert(strings.TrimSuffix(s.text, "+00:00")) // That is how the ids that Baram gives to runs end.
	})
}

// withRelayed adds to some runs those whose text they have passed on.
func withRelayed(source Source, runs []RunRef) ([]RunRef, error) {
	all := slices.Clone(runs)
	seen := map[RunRef]bool{}
	for _, run := range runs {
		if seen[run] || run.RunID == "" {
			continue
		}
		seen[run] = true
		relayed, err := source.Relayed(run)
		if err != nil {
			return nil, fmt.Errorf("read the XComs of the run %.80q of %s: %w", run.RunID, run.DagID, err)
		}
		all = append(all, relayed...)
	}
	return all, nil
}

// loadTriggerText leaves out the unread keys of the conf of the task's own run.
func loadTriggerText(ctx *Context, answers []Answer, otherRuns []RunRef, unread []string) (*triggerText, error) {
	events, err := ctx.DatasetEvents()
	if err != nil {
		return nil, fmt.Errorf("read the events that triggered the run, and those of its inlets: %w", err)
	}
	// Airflow 3 lays conf over the defaults of a form, so a task has read each key that an answer has too.
	for _, answer := range answers {
		values := jsonObject(answer.Values)
		unread = slices.DeleteFunc(slices.Clone(unread), func(key string) bool { return values[key] != nil })
	}
	t := newTriggerText()
	t.addRun(ctx.RunID, Trigger{Conf: ctx.Conf, DatasetEvents: events, Answers: answers}, append(ctx.ownValues(ctx.Conf), unread...), "")

	seen := map[RunRef]bool{{DagID: ctx.DagID, RunID: ctx.RunID}: true}
	for _, run := range otherRuns {
		if seen[run] || run.RunID == "" {
			continue
		}
		seen[run] = true
		trigger, err := ctx.Source.Trigger(run)
		if err != nil {
			return nil, fmt.Errorf("read the run %.80q of %s, whose values are used: %w", run.RunID, run.DagID, err)
		}
		var own []string
		if run.DagID == ctx.DagID {
			own = ctx.ownValues(trigger.Conf)
		}
		t.addRun(run.RunID, trigger, own, fmt.Sprintf(" of the run %.80q of %s", run.RunID, run.DagID))
	}
	return t, nil
}

// jsonObject reads an object. Anything else, as an absent conf is, has no members.
func jsonObject(raw json.RawMessage) map[string]any {
	var members map[string]any
	_ = json.Unmarshal(raw, &members)
	return members
}

func (t *triggerText) addRun(runID string, trigger Trigger, own []string, whose string) {
	t.add(runID, "run_id", whose)
	conf := jsonObject(trigger.Conf)
	for _, name := range own {
		delete(conf, name)
	}
	t.add(conf, "conf", whose)
	for _, event := range trigger.DatasetEvents {
		ofEvent := fmt.Sprintf(" of an event of %.80q%s", event.URI, whose)
		t.add(jsonObject(event.Extra), "extra", ofEvent)
		t.add(event.SourceRunID, "source_run_id", ofEvent)
	}
	for _, answer := range trigger.Answers {
		t.addAnswer(answer, whose)
	}
}

// ofAnswer is in the label of each string of an answer, before the id of the task that asked.
const ofAnswer = " of the answer to the task "

func (t *triggerText) addAnswer(answer Answer, whose string) {
	whose = fmt.Sprintf("%s%.80q%s", ofAnswer, answer.TaskID, whose)
	values := jsonObject(answer.Values)
	for _, name := range answer.OwnValues() {
		delete(values, name)
	}
	t.add(values, "params_input", whose)
	// People do not choose their own names, so one that is a plain word, such as "admin", is no reason to refuse a command.
	if !isInert(answer.User) {
		t.add(answer.User, "responded_by_user", whose)
	}
}

// longestPath bounds the part of a label that says where in conf a string is.
const longestPath = 120

func (t *triggerText) add(value any, path, whose string) {
	deeper := func(format string, key any) string {
		if len(path) > longestPath {
			return path
		}
		return path + fmt.Sprintf(format, key)
	}
	switch value := value.(type) {
	case string:
		if key := wholeKey(value); key != "" && !t.sent[value] {
			t.sent[value], t.labels[key] = true, path+whose
			t.strings = append(t.strings, labelled{value, path + whose})
		}
	case []any:
		for i, item := range value {
			t.add(item, deeper("[%d]", i), whose)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			text, _ := value[key].(string)
			t.members[member{key, text}] = true
			if !isInert(key) {
				t.add(key, "a key of "+path, whose)
			}
			t.add(value[key], deeper("[%.40q]", key), whose)
		}
	}
}

func wholeKey(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

// whole returns the label of the string that text is, apart from case and the white space around it, or nothing.
func (t *triggerText) whole(text string) string { return t.labels[wholeKey(text)] }

// labelOf returns the label of a string that text is or holds, or nothing.
func (t *triggerText) labelOf(text string) string {
	if label := t.whole(text); label != "" {
		return label
	}
	if found := t.find(text, OtherSQL); len(found) > 0 {
		return found[0].label
	}
	return ""
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// isInert tells whether text is one word to a shell, and can neither end a literal nor begin a comment in SQL.
func isInert(text string) bool {
	return !strings.Contains(text, "--") && !strings.ContainsFunc(text, func(r rune) bool {
		return !isLetterOrDigit(r) && !strings.ContainsRune("_./:@-", r)
	})
}
