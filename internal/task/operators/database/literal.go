package database

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// postgresLiteral writes a parameter into a statement, as psycopg2 does. Bound on the server it would need a type, which
// PostgreSQL cannot infer in `$1 IS NULL` or `unnest($1)`. before and after are the tokens around its place, nearest first.
func postgresLiteral(value json.RawMessage, before [2]string, after string) (string, error) {
	items, isList := asList(value)
	var literal string
	switch {
	case isList && before[0] == "IN" && len(items) == 0:
		return "", errors.New("PostgreSQL has no IN for an empty list: write = ANY(%s)")
	case isList && before[0] == "IN":
		literal = "(" + postgresValues(items) + ")"
	case isList && before[0] == "(" && slices.Contains([]string{"ANY", "ALL", "SOME"}, before[1]) && holdsOnly(value, `"n`):
		// ARRAY['…'] is an array of text. This form takes the type of the other side, such as date or uuid.
		literal = postgresString(arrayText(value))
	case value[0] == '-' && after == ":": // A cast binds more tightly than a sign.
		literal = "(" + string(value) + ")"
	default:
		literal = postgresValue(value)
	}
	if strings.Contains(literal, "\x00") {
		return "", errors.New("a parameter holds a NUL character, which PostgreSQL's text cannot")
	}
	// The spaces keep it from joining its neighbours, as two minus signs would to a comment.
	return " " + literal + " ", nil
}

func postgresValue(value json.RawMessage) string {
	items, isList := asList(value)
	switch {
	case isList && holdsOnly(value, "n"): // ARRAY[] would have no type.
		return postgresString(arrayText(value))
	case isList:
		return "ARRAY[" + postgresValues(items) + "]"
	case value[0] == '"' || value[0] == '{':
		return postgresString(textOf(value))
	}
	return string(value) // JSON's numbers, true, false and null are SQL's too.
}

func postgresValues(items []json.RawMessage) string {
	literals := make([]string, len(items))
	for i, item := range items {
		literals[i] = postgresValue(item)
	}
	return strings.Join(literals, ", ")
}

// postgresString writes text so that it reads the same whatever standard_conforming_strings is.
func postgresString(text string) string {
	text = strings.ReplaceAll(text, "'", "''")
	if !strings.Contains(text, `\`) {
		return "'" + text + "'"
	}
	// Without the comment, a string on the next line would continue this one, and take backslashes for escapes too.
	return "E'" + strings.ReplaceAll(text, `\`, `\\`) + "'/**/"
}

var arrayEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// arrayText writes a list of texts and nulls in the form that PostgreSQL reads an array from.
func arrayText(value json.RawMessage) string {
	items, isList := asList(value)
	switch {
	case value[0] == 'n':
		return "NULL"
	case !isList:
		return `"` + arrayEscaper.Replace(textOf(value)) + `"`
	}
	elements := make([]string, len(items))
	for i, item := range items {
		elements[i] = arrayText(item)
	}
	return "{" + strings.Join(elements, ",") + "}"
}

// holdsOnly reports whether each item of a list, at any depth, begins with one of these characters in JSON.
func holdsOnly(value json.RawMessage, firstCharacters string) bool {
	items, isList := asList(value)
	if !isList {
		return strings.IndexByte(firstCharacters, value[0]) >= 0
	}
	return !slices.ContainsFunc(items, func(item json.RawMessage) bool { return !holdsOnly(item, firstCharacters) })
}

func asList(value json.RawMessage) (items []json.RawMessage, isList bool) {
	isList = value[0] == '[' && json.Unmarshal(value, &items) == nil
	return items, isList
}

// textOf gives a JSON string's text, and an object as JSON.
func textOf(value json.RawMessage) string {
	text, _ := native(value).(string)
	return text
}
