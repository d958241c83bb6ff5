package escape

import (
	"encoding/json"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// What a DAG's author has written tells which of a conf's values are the author's own, and which no task can have read.

// ownValues lists the keys of a conf whose values the author wrote.
func (ctx *Context) ownValues(conf json.RawMessage) []string {
	return append(RepeatedDefaults(ctx.Params, conf), ListedValues(ctx.ParamsSchema, conf)...)
}

// OwnValues lists the fields of an answer whose values the author wrote.
func (a Answer) OwnValues() []string {
	return append(RepeatedDefaults(a.Defaults, a.Values), ListedValues(a.Schemas, a.Values)...)
}

// RepeatedDefaults lists the params that conf sets to their defaults, as a trigger form does. These are the author's text.
func RepeatedDefaults(params, conf json.RawMessage) []string {
	sent := jsonObject(conf)
	if len(sent) == 0 {
		return nil
	}
	var names []string
	for name, own := range jsonObject(params) {
		if value, ok := sent[name]; ok && holdsText(own) && reflect.DeepEqual(value, own) {
			names = append(names, name)
		}
	}
	return names
}

// holdsText tells whether a value is made of strings alone. Numbers are not compared, since 1 and 1.0 print differently.
func holdsText(value any) bool {
	notText := func(item any) bool { return !holdsText(item) }
	switch value := value.(type) {
	case []any:
		return !slices.ContainsFunc(value, notText)
	case map[string]any:
		return !slices.ContainsFunc(slices.Collect(maps.Values(value)), notText)
	}
	_, isText := value.(string)
	return isText
}

// ListedValues lists the params that conf sets to a value which their schemas spell out.
func ListedValues(schemas map[string]json.RawMessage, conf json.RawMessage) []string {
	if len(schemas) == 0 {
		return nil
	}
	var names []string
	for name, value := range jsonObject(conf) {
		if holdsText(value) && lists(jsonObject(schemas[name]), value) {
			names = append(names, name)
		}
	}
	return names
}

// lists tells whether a schema has the value in an enum or as a const, or has each of its items or members so.
func lists(schema, value any) bool {
	keywords, isSchema := schema.(map[string]any)
	if !isSchema || len(keywords) == 0 {
		return false
	}
	choices, _ := keywords["enum"].([]any)
	isValue := func(choice any) bool { return reflect.DeepEqual(choice, value) }
	if isValue(keywords["const"]) || slices.ContainsFunc(choices, isValue) {
		return true
	}
	for _, keyword := range []string{"anyOf", "oneOf", "allOf"} {
		parts, _ := keywords[keyword].([]any)
		if slices.ContainsFunc(parts, func(part any) bool { return lists(part, value) }) {
			return true
		}
	}
	switch value := value.(type) {
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return !lists(keywords["items"], item) })
	case map[string]any:
		properties, _ := keywords["properties"].(map[string]any)
		for name, item := range value {
			if !lists(properties[name], item) {
				return false
			}
		}
		return true
	}
	return false
}

// DAGCode is the text of a DAG's file and of the uploaded files that it uses.
type DAGCode struct {
	Text string
	// Complete tells that the DAG uses no other code that could read a run's conf.
	Complete bool
}

var (
	confRE = regexp.MustCompile(`(\b|\\[nt])(conf|params)\b`)
	// keyRE matches what follows conf or params where one key is read: ["day"], .get("day" or .day. Before that may come
	// the end of context["params"].
	keyRE = regexp.MustCompile(`^(?:\\?['"][\])])?(?:(?:\[|\.get\()\s*\\?['"]([\w .-]+)\\?['"]\s*[\]),]|\.(\w+)[\s.|,)\[\]}])`)
	// givenRE matches what follows where they are given a value, and not read: params={…}, "params": or YAML's key.
	givenRE = regexp.MustCompile(`^(\s*=[^=]|['"]:)`)
	// signatureRE matches the head of a function whose parameters have no brackets or quotes.
	signatureRE = regexp.MustCompile(`\bdef \w+\([^()'"]*\)`)
	// wholeRunRE matches the ways to reach conf without naming it.
	wholeRunRE = regexp.MustCompile(
		`\b(context|kwargs|ctx)\.(items|values)\(|\b(str|repr|dumps|vars)\((context|kwargs|ctx|dag_run)\b[,)]|__dict__`,
	)

	dictMethods = []string{"get", "items", "keys", "values", "copy", "pop", "popitem", "setdefault", "dump"}
)

// readKeys returns the keys of conf that the code names. ok is false if it may read others too.
func (code DAGCode) readKeys() (keys map[string]bool, ok bool) {
	if !code.Complete || wholeRunRE.MatchString(code.Text) {
		return nil, false
	}
	keys = map[string]bool{}
	text := "\n" + signatureRE.ReplaceAllString(code.Text, "")
	for _, at := range confRE.FindAllStringIndex(text, -1) {
		before, after := strings.TrimRight(text[:at[0]], " -"), text[at[1]:]
		isYAMLKey := strings.HasPrefix(after, ":") && strings.ContainsAny(before[len(before)-1:], "\n{,")
		match := keyRE.FindStringSubmatch(after)
		switch {
		case isYAMLKey || givenRE.MatchString(after):
		case match == nil || slices.Contains(dictMethods, match[2]):
			return nil, false
		default:
			keys[match[1]+match[2]] = true
		}
	}
	return keys, true
}

// unreadKeys lists the keys of the run's conf that none of its tasks can have read.
func (ctx *Context) unreadKeys(code DAGCode) []string {
	read, ok := code.readKeys()
	if !ok {
		return nil
	}
	// The arguments of a @dag function are params, which the code reads by their bare names.
	declared := jsonObject(ctx.Params)
	var unread []string
	for key := range jsonObject(ctx.Conf) {
		_, hasDefault := declared[key]
		if !read[key] && !hasDefault && ctx.ParamsSchema[key] == nil {
			unread = append(unread, key)
		}
	}
	return unread
}
