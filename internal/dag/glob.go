package dag

import (
	"path"
	"strings"
	"unicode/utf8"
)

// GlobCovers reports whether glob matches all that other does; other is a DAG id or another glob. It is the usual
// match, but for one rule: only a * takes a *. It errs only towards refusing, as with ?* and *a.
//
// The syntax is that of path.Match, which cannot be used whole: its * may stop inside a character.
func GlobCovers(glob, other string) bool {
	// After a mismatch the latest * takes one more character, and matching resumes behind it.
	var starred bool
	var afterStar, resume string
	for other != "" {
		unit, character := firstUnit(glob), firstCharacter(other)
		switch {
		case unit == "*":
			glob = glob[1:]
			starred, afterStar, resume = true, glob, other
		case unitMatches(unit, character):
			glob, other = glob[len(unit):], other[len(character):]
		case starred:
			resume = resume[len(firstCharacter(resume)):]
			glob, other = afterStar, resume
		default:
			return false
		}
	}
	return strings.Trim(glob, "*") == ""
}

// CheckGlob returns an error for a glob with an open bracket or a stray backslash.
func CheckGlob(glob string) error {
	_, err := path.Match(glob, "")
	return err
}

func firstCharacter(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return text[:size]
}

// firstUnit returns the start of a glob: one character, one that a backslash escapes, or a set in brackets.
func firstUnit(glob string) string {
	unit := firstCharacter(glob)
	switch unit {
	case `\`:
		return unit + firstCharacter(glob[1:])
	case "[":
		for i := 1; i < len(glob); i++ {
			switch glob[i] {
			case '\\':
				i++
			case ']':
				return glob[:i+1]
			}
		}
	}
	return unit
}

func unitMatches(unit, character string) bool {
	if character == "*" {
		return false
	}
	if unit == "?" {
		return true
	}
	matched, _ := path.Match(unit, character) // A malformed unit matches nothing.
	return matched
}
