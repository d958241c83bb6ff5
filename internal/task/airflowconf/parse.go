package airflowconf

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/baram-dev/baram/internal/text/codec"
)

// deepestReference is Python's bound on values that refer to values.
const deepestReference = 10

var (
	lineBreak = regexp.MustCompile(`\r\n?|\n`)
	header    = regexp.MustCompile(`^\[(.+)\]`)
	option    = regexp.MustCompile(`^([^=:]+)[=:](.*)`)
	reference = regexp.MustCompile(`%%|%\([^)]+\)s`)
)

type name struct{ section, key string }

// file holds the lines of each value, by its name in lower case.
type file map[name][]string

// parse reads the format of Python's configparser. Of two values for one name, the later counts.
func parse(content string) (file, error) {
	if !utf8.ValidString(content) || strings.ContainsRune(content, 0) {
		return nil, errors.New("the file is not UTF-8: save it as that")
	}
	values := file{}
	var current name
	depth := 0
	for i, line := range lineBreak.Split(codec.DecodeString(content), -1) {
		text := strings.TrimSpace(line)
		indent := strings.IndexFunc(line, func(r rune) bool { return !unicode.IsSpace(r) })
		if strings.HasPrefix(text, "#") || strings.HasPrefix(text, ";") || text == "" && current.key == "" {
			continue
		}
		if current.key != "" && (text == "" || indent > depth) { // A value goes on in the lines that are indented further.
			values[current] = append(values[current], text)
			continue
		}
		depth = indent
		title, pair := header.FindStringSubmatch(text), option.FindStringSubmatch(text)
		switch {
		case title != nil:
			current = name{section: strings.ToLower(title[1])}
		case current.section == "":
			return nil, fmt.Errorf("line %d comes before any [section]", i+1)
		case pair == nil: // The line is not quoted, since it may be a password.
			return nil, fmt.Errorf("line %d is neither a [section] nor key = value", i+1)
		default:
			current.key = strings.ToLower(strings.TrimSpace(pair[1]))
			values[current] = []string{strings.TrimSpace(pair[2])}
		}
	}
	return values, nil
}

// raw falls back on the section DEFAULT.
func (f file) raw(section, key string) (value string, found bool) {
	lines, found := f[name{section, key}]
	if !found {
		lines, found = f[name{"default", key}]
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n"), found
}

// interpolate turns %% into %, and %(key)s into that key's value. Any other % stays.
func (f file) interpolate(section, value string, depth int) string {
	return reference.ReplaceAllStringFunc(value, func(written string) string {
		if written == "%%" {
			return "%"
		}
		other, found := f.raw(section, strings.ToLower(written[2:len(written)-2]))
		if !found || depth == deepestReference {
			return written
		}
		return f.interpolate(section, other, depth+1)
	})
}
