package jinja

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

var stringMethods map[string]builtin

// The tables are filled in init because their functions lead back to them.
func init() {
	stringMethods = map[string]builtin{
		"format":       moves(stringFormat),
		"join":         moves(stringJoin),
		"upper":        recase(upper),
		"lower":        recase(lower),
		"casefold":     recase(func(text string) string { return cases.Fold().String(text) }),
		"capitalize":   recase(capitalize),
		"title":        recase(func(text string) string { return titleWords(text, isCased) }),
		"swapcase":     recase(swapCase),
		"strip":        strip(strings.TrimFunc),
		"lstrip":       strip(strings.TrimLeftFunc),
		"rstrip":       strip(strings.TrimRightFunc),
		"removeprefix": withText(strings.TrimPrefix),
		"removesuffix": withText(strings.TrimSuffix),
		"startswith":   affix(strings.HasPrefix),
		"endswith":     affix(strings.HasSuffix),
		"find":         find(strings.Index, false),
		"rfind":        find(strings.LastIndex, false),
		"index":        find(strings.Index, true),
		"rindex":       find(strings.LastIndex, true),
		"count":        computes(stringCount),
		"replace":      computes(stringReplace),
		"split":        split(false),
		"rsplit":       split(true),
		"splitlines":   computes(stringSplitLines),
		"partition":    partition(strings.Index, 0),
		"rpartition":   partition(strings.LastIndex, 2),
		"ljust":        justify('<'),
		"rjust":        justify('>'),
		"center":       justify('^'),
		"zfill":        computes(stringZeroFill),
		"isdigit":      allRunes(unicode.IsDigit),
		"isdecimal":    allRunes(unicode.IsDigit),
		"isnumeric":    allRunes(unicode.IsNumber),
		"isalpha":      allRunes(unicode.IsLetter),
		"isalnum":      allRunes(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }),
		"isspace":      allRunes(isSpace),
		"islower":      predicate(isLower),
		"isupper":      predicate(isUpper),
		"isascii":      predicate(func(text string) bool { return len(text) == utf8.RuneCountInString(text) }),
	}
}

// A caser has state, so each call makes its own.
func upper(text string) string { return cases.Upper(language.Und).String(text) }
func lower(text string) string { return cases.Lower(language.Und).String(text) }

func isCased(r rune) bool { return unicode.IsUpper(r) || unicode.IsLower(r) || unicode.IsTitle(r) }

func isLower(text string) bool { return strings.ContainsFunc(text, isCased) && text == lower(text) }
func isUpper(text string) bool { return strings.ContainsFunc(text, isCased) && text == upper(text) }

func capitalize(text string) string {
	r, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToTitle(r)) + lower(text[size:])
}

// titleWords capitalizes each run of the characters that inWord accepts.
func titleWords(text string, inWord func(rune) bool) string {
	within := false
	return strings.Map(func(r rune) rune {
		continues := within
		within = inWord(r)
		if continues {
			return unicode.ToLower(r)
		}
		return unicode.ToTitle(r)
	}, text)
}

func swapCase(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsUpper(r) {
			return unicode.ToLower(r)
		}
		return unicode.ToUpper(r)
	}, text)
}

func recase(change func(string) string) builtin {
	return computes(func(c *Call) Value {
		c.Bind()
		return c.S.recase(c.self.AsString(), change)
	})
}

func (s *Session) recase(text string, change func(string) string) Value {
	s.ReserveText(1, len(text))
	s.step(len(text) / 16)
	return Of(change(text))
}

func predicate(holds func(string) bool) builtin {
	return computes(func(c *Call) Value {
		c.Bind()
		c.S.step(len(c.self.AsString()) / 16)
		return Of(holds(c.self.AsString()))
	})
}

func allRunes(holds func(rune) bool) builtin {
	return predicate(func(text string) bool { return text != "" && strings.TrimLeftFunc(text, holds) == "" })
}

func withText(apply func(text, argument string) string) builtin {
	return computes(func(c *Call) Value { return Of(apply(c.self.AsString(), c.Bind("text")[0].AsString())) })
}

func strip(trim func(string, func(rune) bool) string) builtin {
	return computes(func(c *Call) Value { return Of(trim(c.self.AsString(), c.S.among(c.Bind("chars?")[0]))) })
}

// among tests for the characters of chars, or for white space if that is None.
func (s *Session) among(chars Value) func(rune) bool {
	if chars.IsNone() {
		return isSpace
	}
	set := chars.AsString()
	return func(r rune) bool {
		s.scan(len(set))
		return strings.ContainsRune(set, r)
	}
}

// window binds the arguments of the methods that search, and returns what to look for, the
// text to look in, and where that starts. A start past the end is -1: not even "" is found there.
func window(c *Call) (needle Value, text string, start int) {
	a, length := c.Bind("sub", "start?", "end?"), c.S.length(c.self)
	start, count := bounds(a[1], a[2], 1, length)
	if _, end := bounds(Value{}, a[2], 1, length); start > end || !a[1].IsNone() && a[1].AsInt() > length {
		return a[0], "", -1
	}
	return a[0], substring(c.self.AsString(), start, start+count), start
}

func affix(has func(text, affix string) bool) builtin {
	return computes(func(c *Call) Value {
		needle, text, start := window(c)
		options := []Value{needle}
		if needle.TypeName() == string(kindTuple) {
			options = c.S.Items(needle)
		}
		return Of(slices.ContainsFunc(options, func(v Value) bool {
			c.S.scan(len(v.AsString()))
			return start >= 0 && has(text, v.AsString())
		}))
	})
}

func find(index func(text, needle string) int, required bool) builtin {
	return computes(func(c *Call) Value {
		needle, text, start := window(c)
		if i := index(text, needle.AsString()); i >= 0 && start >= 0 {
			return Of(start + utf8.RuneCountInString(text[:i]))
		}
		if required {
			Fail("the substring was not found")
		}
		return Of(-1)
	})
}

func stringCount(c *Call) Value {
	needle, text, start := window(c)
	if start < 0 {
		return Of(0)
	}
	return Of(strings.Count(text, needle.AsString()))
}

func stringReplace(c *Call) Value {
	a := c.Bind("old", "new", "count?")
	return c.S.replace(c.self.AsString(), a[0].AsString(), a[1].AsString(), a[2].Or(-1).AsInt())
}

func (s *Session) replace(text, old, replacement string, limit int) Value {
	n := strings.Count(text, old)
	if limit >= 0 {
		n = min(n, limit)
	}
	s.step(n / 8)
	s.ReserveText(1, len(text)+n*(len(replacement)-len(old)))
	return Of(strings.Replace(text, old, replacement, n))
}

func stringJoin(c *Call) Value {
	items := c.S.Items(c.Bind("iterable")[0])
	for _, item := range items {
		if _, ok := item.defined().v.(string); !ok {
			Fail("join() takes strings but got %s; the filter | join takes anything", item.TypeName())
		}
	}
	return c.S.join(c.self, items)
}

func split(fromEnd bool) builtin {
	return computes(func(c *Call) Value {
		a := c.Bind("sep?", "maxsplit?")
		text, limit := c.self.AsString(), a[1].Or(-1).AsInt()
		trim, indexSpace, index := strings.TrimLeftFunc, strings.IndexFunc, strings.Index
		if fromEnd {
			trim, indexSpace, index = strings.TrimRightFunc, strings.LastIndexFunc, strings.LastIndex
		}
		var fields []Value
		for {
			c.S.reserve(2, valueSize)
			c.S.step(1)
			var at, size int
			if a[0].IsNone() {
				text = trim(text, isSpace)
				if text == "" {
					break
				}
				at = indexSpace(text, isSpace)
				_, size = utf8.DecodeRuneInString(text[max(at, 0):])
			} else {
				separator := a[0].AsString()
				if separator == "" {
					Fail("the separator is empty")
				}
				at, size = index(text, separator), len(separator)
			}
			if at < 0 || len(fields) == limit {
				fields = append(fields, Of(text))
				break
			}
			field, rest := text[:at], text[at+size:]
			if fromEnd {
				field, rest = rest, field
			}
			fields, text = append(fields, Of(field)), rest
		}
		if fromEnd {
			slices.Reverse(fields)
		}
		return c.S.list(kindList, fields...)
	})
}

func stringSplitLines(c *Call) Value {
	return c.S.list(kindList, c.S.lines(c.self.AsString(), c.Bind("keepends?")[0].Truth())...)
}

func (s *Session) lines(text string, keepEnds bool) []Value {
	var lines []Value
	for text != "" {
		s.reserve(2, valueSize)
		s.step(1)
		at, size := strings.IndexAny(text, "\n\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029"), 2
		if at < 0 {
			at = len(text)
		}
		if !strings.HasPrefix(text[at:], "\r\n") {
			_, size = utf8.DecodeRuneInString(text[at:])
		}
		if keepEnds {
			at, size = at+size, 0
		}
		lines, text = append(lines, Of(text[:at])), text[at+size:]
	}
	return lines
}

// partition cuts at a separator. If there is none, the text goes in the place whole.
func partition(index func(text, needle string) int, whole int) builtin {
	return computes(func(c *Call) Value {
		text, separator := c.self.AsString(), c.Bind("sep")[0].AsString()
		if separator == "" {
			Fail("the separator is empty")
		}
		if i := index(text, separator); i >= 0 {
			return c.S.list(kindTuple, Of(text[:i]), Of(separator), Of(text[i+len(separator):]))
		}
		parts := []Value{Of(""), Of(""), Of("")}
		parts[whole] = Of(text)
		return c.S.list(kindTuple, parts...)
	})
}

func justify(align byte) builtin {
	return computes(func(c *Call) Value {
		a := c.Bind("width", "fillchar?")
		fill := a[1].Or(" ").AsString()
		if utf8.RuneCountInString(fill) != 1 {
			Fail("the fill must be one character")
		}
		return c.S.justify(c.self.AsString(), fill, align, a[0].AsInt())
	})
}

func (s *Session) justify(text, fill string, align byte, width int) Value {
	s.ReserveText(1, len(text))
	// Unlike a format, center() puts the odd character on the left if the width is odd.
	if n := width - utf8.RuneCountInString(text); align == '^' && n > 0 && n&width&1 == 1 {
		text = fill + text
	}
	return Of(s.pad(spec{fill: fill, align: align, width: width}, "", text))
}

func stringZeroFill(c *Call) Value {
	text, sign := c.self.AsString(), ""
	if strings.HasPrefix(text, "-") || strings.HasPrefix(text, "+") {
		sign, text = text[:1], text[1:]
	}
	c.S.ReserveText(1, len(text))
	return Of(c.S.pad(spec{fill: "0", align: '=', width: c.Bind("width")[0].AsInt()}, sign, text))
}
