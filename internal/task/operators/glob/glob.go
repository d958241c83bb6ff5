// Package glob matches paths as Python's glob module does. Go's libraries differ from it in braces, backslashes, [^…],
// brackets that are not closed and hidden files.
package glob

import (
	"context"
	"fmt"
	"iter"
	"os"
	"regexp"
	"slices"
	"strings"
)

// Matches yields the paths that an absolute pattern names, until ctx ends. If recursive is set, a part that is just **
// stands for any number of folders. A folder that cannot be read counts as empty.
func Matches(ctx context.Context, pattern string, recursive bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		s := search{recursive: recursive, yield: yield}
		s.descend(ctx, "", strings.Split(strings.TrimPrefix(pattern, "/"), "/"))
	}
}

type search struct {
	recursive bool
	yield     func(string) bool
}

// descend matches the remaining parts of the pattern below path, and reports whether to go on. Paths are never cleaned,
// because .. after a symbolic link leads to the parent of its target.
func (s search) descend(ctx context.Context, path string, parts []string) bool {
	if ctx.Err() != nil {
		return false
	}
	if len(parts) == 0 {
		_, err := os.Lstat(path)
		return err != nil || s.yield(path)
	}
	part, rest := parts[0], parts[1:]
	if !strings.ContainsAny(part, "*?[") {
		return s.descend(ctx, path+"/"+part, rest)
	}
	if s.recursive && part == "**" {
		return s.descendToAnyDepth(ctx, path, rest)
	}
	matcher := compile(part)
	for _, entry := range list(path, strings.HasPrefix(part, ".")) {
		if matcher.MatchString(entry.Name()) && !s.descend(ctx, path+"/"+entry.Name(), rest) {
			return false
		}
	}
	return true
}

func (s search) descendToAnyDepth(ctx context.Context, path string, rest []string) bool {
	here := rest
	if len(rest) == 0 {
		here = []string{""} // A trailing slash, which only a folder matches.
	}
	if !s.descend(ctx, path, here) {
		return false
	}
	for _, entry := range list(path, false) {
		child := path + "/" + entry.Name()
		if len(rest) == 0 && !s.descend(ctx, child, nil) {
			return false
		}
		if !entry.Type().IsRegular() && !s.descendToAnyDepth(ctx, child, rest) {
			return false
		}
	}
	return true
}

func list(folder string, withHidden bool) []os.DirEntry {
	entries, _ := os.ReadDir(folder + "/")
	if withHidden {
		return entries
	}
	return slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return strings.HasPrefix(entry.Name(), ".") })
}

// token is one unit of a pattern: a set in brackets, whose first member may be ], or else any one character.
var token = regexp.MustCompile(`(?s)\[!.[^\]]*\]|\[[^!][^\]]*\]|.`)

// member is a range or a single character within a set.
var member = regexp.MustCompile(`(?s).-.|.`)

func compile(part string) *regexp.Regexp {
	expression := token.ReplaceAllStringFunc(strings.ToValidUTF8(part, "\uFFFD"), func(unit string) string {
		switch {
		case unit == "*":
			return ".*"
		case unit == "?":
			return "."
		case len(unit) > 1 && unit[0] == '[':
			return characterClass(unit[1 : len(unit)-1])
		}
		return regexp.QuoteMeta(unit)
	})
	return regexp.MustCompile(`(?s)^` + expression + `$`)
}

func characterClass(set string) string {
	class := "["
	set, negated := strings.CutPrefix(set, "!")
	if negated {
		class = "[^"
	}
	for _, text := range member.FindAllString(set, -1) {
		characters := []rune(text)
		first, last := characters[0], characters[len(characters)-1]
		if first <= last {
			class += fmt.Sprintf(`\x{%x}-\x{%x}`, first, last)
		}
	}
	return class + `\x00]` // No name holds a NUL, which only keeps the class from being empty.
}
