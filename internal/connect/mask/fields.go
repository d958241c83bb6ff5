package mask

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
)

// lexeme is a quoted text, a mark of structure or a bare word, in JSON or in Python.
var lexeme = regexp.MustCompile(`(?s)[bru]?"(?:[^"\\]|\\.)*"|[bru]?'(?:[^'\\]|\\.)*'|“[^”]*”|‘[^’]*’|[][{}():=,]|[^][{}():=,\s"'“‘]+`)

// isStructured reports whether a text is written as an object or a list.
func isStructured(text string) bool {
	text = strings.TrimSpace(text)
	isTemplate := strings.HasPrefix(text, "{{") || strings.HasPrefix(text, "{%")
	return !isTemplate && (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "["))
}

// otherSigns are what a text has if it holds a secret and no sensitive word.
var otherSigns = append([]string{"@", "slack", "sig=", "signature="}, wholeNames...)

// secretsIn lists the secrets within a text: the sensitive fields of an object, and the credentials in addresses.
// In a text that is itself sensitive, every field is.
func secretsIn(text string, sensitive bool) []string {
	mayHoldOne := sensitive || Sensitive(text) || hasAny(strings.ToLower(text), otherSigns)
	if !mayHoldOne { // Patterns are slow on a large variable.
		return nil
	}
	var secrets []string
	if isStructured(text) {
		secrets = secretFields(text, sensitive)
	}
	if len(secrets) > 0 {
		return secrets
	}
	var quoted string
	if strings.HasPrefix(text, `"`) && json.Unmarshal([]byte(text), &quoted) == nil {
		return secretsOfValue(quoted, sensitive)
	}
	for _, s := range embedded(text) {
		secrets = append(secrets, s.of(text))
	}
	return secrets
}

func secretsOfValue(value string, sensitive bool) []string {
	secrets := secretsIn(value, sensitive)
	if sensitive && value != "" {
		secrets = append(secrets, value)
	}
	return secrets
}

// secretFields reads an object without checking its grammar. An extra in Python's quotes or with a stray comma is no
// JSON, but it still holds secrets.
func secretFields(text string, sensitive bool) []string {
	type level struct {
		name      string // of the field that is being read
		inherited bool   // whether the object or list is within a sensitive field
	}
	var secrets []string
	levels := []level{{inherited: sensitive}}
	words := lexeme.FindAllString(text, -1)
	for i, word := range words {
		current := &levels[len(levels)-1]
		isSensitive := current.inherited || Sensitive(current.name)
		value, isQuoted := unquote(word)
		isName := i+1 < len(words) && (words[i+1] == ":" || words[i+1] == "=")
		switch {
		case word == "{":
			levels = append(levels, level{inherited: isSensitive})
		case word == "[" || word == "(":
			levels = append(levels, level{name: current.name, inherited: isSensitive})
		case word == "}" || word == "]" || word == ")":
			levels = levels[:max(1, len(levels)-1)]
		case word == ":" || word == "=" || word == ",":
		case isName:
			current.name = value
		case isQuoted:
			secrets = append(secrets, secretsOfValue(value, isSensitive)...)
		case isSensitive && isSecretWord(current.name, word):
			secrets = append(secrets, word)
		}
	}
	return secrets
}

// isSecretWord judges a value without quotes under a sensitive name.
func isSecretWord(name, word string) bool {
	switch strings.ToLower(word) {
	case "true", "false", "null", "none":
		return false
	}
	_, err := strconv.ParseFloat(word, 64)
	if err != nil {
		return Sensitive(name)
	}
	return isSecretNumber(name, word)
}

// unquote returns the text of a string of JSON or Python. Any other word comes back as it is.
func unquote(word string) (text string, isQuoted bool) {
	if strings.HasPrefix(word, `"`) && json.Unmarshal([]byte(word), &text) == nil {
		return text, true
	}
	if strings.HasPrefix(word, "“") || strings.HasPrefix(word, "‘") {
		return strings.Trim(word, "“”‘’"), true
	}
	quote := word[len(word)-1]
	if quote != '"' && quote != '\'' {
		return word, false
	}
	var out strings.Builder
	for rest := word[strings.IndexByte(word, quote)+1 : len(word)-1]; rest != ""; {
		char, _, tail, err := strconv.UnquoteChar(rest, quote)
		if err != nil { // Python keeps a backslash that starts no escape.
			char, tail = rune(rest[0]), rest[1:]
		}
		out.WriteRune(char)
		rest = tail
	}
	return out.String(), true
}
