package jinja

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	tokenEOF tokenKind = iota
	tokenText
	tokenOpenOutput // {{
	tokenOpenTag    // {%
	tokenClose      // }} or %}
	tokenName
	tokenString
	tokenNumber
	tokenOperator
)

type token struct {
	kind   tokenKind
	offset int
	text   string // A string's text is its value, with escapes resolved.
}

type lexer struct {
	src    string
	at     int
	blame  int // The offset that a failure is reported at.
	tokens []token
}

var (
	rawStart = regexp.MustCompile(`^\{%[-+]?\s*raw\s*(-?)%\}`)
	rawEnd   = regexp.MustCompile(`\{%([-+]?)\s*endraw\s*([-+]?)%\}`)
	floatRE  = regexp.MustCompile(`^(?i)\d+(_\d+)*((\.\d+(_\d+)*)?e[-+]?\d+(_\d+)*|\.\d+(_\d+)*)`)
	intRE    = regexp.MustCompile(`^(?i)(0b(_?[01])+|0o(_?[0-7])+|0x(_?[\da-f])+|[1-9](_?\d)*|0(_?0)*)`)
)

func (l *lexer) failAt(offset int, format string, args ...any) failure {
	l.blame = offset
	return fail(format, args...)
}

func (l *lexer) emit(kind tokenKind, offset int, text string) {
	if len(l.tokens) == maxTokens {
		panic(l.failAt(offset, "the template has more than %d tokens; split it", maxTokens))
	}
	l.tokens = append(l.tokens, token{kind, offset, text})
}

// IndexTag returns the offset of the first {{, {% or {# in src, or -1.
func IndexTag(src string) int {
	for at := 0; ; at++ {
		i := strings.IndexByte(src[at:], '{')
		at += i
		if i < 0 || at+1 == len(src) {
			return -1
		}
		if c := src[at+1]; c == '{' || c == '%' || c == '#' {
			return at
		}
	}
}

func (l *lexer) scan() {
	for {
		i := IndexTag(l.src[l.at:])
		if i < 0 {
			l.text(len(l.src), false)
			l.emit(tokenEOF, len(l.src), "")
			return
		}
		start := l.at + i
		sign := l.src[start+2 : min(start+3, len(l.src))]
		l.text(start, sign == "-")
		l.at = start + 2
		if sign == "-" || sign == "+" {
			l.at++
		}
		switch l.src[start+1] {
		case '#':
			l.comment(start)
		case '{':
			l.emit(tokenOpenOutput, start, "{{")
			l.code(start, "}}")
		default:
			if !l.raw(start) {
				l.emit(tokenOpenTag, start, "{%")
				l.code(start, "%}")
			}
		}
	}
}

func (l *lexer) text(end int, trim bool) {
	text := l.src[l.at:end]
	if trim {
		text = strings.TrimRightFunc(text, isSpace)
	}
	if text != "" {
		l.emit(tokenText, l.at, text)
	}
}

func (l *lexer) skipSpace() {
	l.at = len(l.src) - len(strings.TrimLeftFunc(l.src[l.at:], isSpace))
}

func (l *lexer) comment(start int) {
	n := strings.Index(l.src[l.at:], "#}")
	if n < 0 {
		panic(l.failAt(start, "{# starts a comment that no #} ends; put a shell's ${#name} inside {%% raw %%}…{%% endraw %%}"))
	}
	trim := n > 0 && l.src[l.at+n-1] == '-'
	l.at += n + 2
	if trim {
		l.skipSpace()
	}
}

func (l *lexer) raw(start int) bool {
	open := rawStart.FindStringSubmatch(l.src[start:])
	if open == nil {
		return false
	}
	l.at = start + len(open[0])
	if open[1] == "-" {
		l.skipSpace()
	}
	rest := l.src[l.at:]
	end := rawEnd.FindStringSubmatchIndex(rest)
	if end == nil {
		panic(l.failAt(start, "{%% raw %%} has no {%% endraw %%}"))
	}
	l.text(l.at+end[0], rest[end[2]:end[3]] == "-")
	l.at += end[1]
	if rest[end[4]:end[5]] == "-" {
		l.skipSpace()
	}
	return true
}

// code scans up to closer, which does not count inside brackets: {{ {1: {2: 3}} }} is one tag.
func (l *lexer) code(start int, closer string) {
	for open := 0; ; {
		l.skipSpace()
		rest := l.src[l.at:]
		if rest == "" {
			panic(l.failAt(start, "%s has no matching %s", l.src[start:start+2], closer))
		}
		signed := rest[0] == '-' || rest[0] == '+' && closer == "%}"
		if open <= 0 && (strings.HasPrefix(rest, closer) || signed && strings.HasPrefix(rest[1:], closer)) {
			l.emit(tokenClose, l.at, closer)
			l.at += 2
			if signed {
				l.at++
			}
			if rest[0] == '-' {
				l.skipSpace()
			}
			return
		}
		switch rest[0] {
		case '(', '[', '{':
			open++
		case ')', ']', '}':
			open--
			if open < 0 {
				panic(l.failAt(l.at, "unexpected %c; a tag ends with %s", rest[0], closer))
			}
		}
		l.token()
	}
}

func (l *lexer) token() {
	rest := l.src[l.at:]
	r, _ := utf8.DecodeRuneInString(rest)
	kind, n := tokenOperator, 1
	switch {
	case r == '\'' || r == '"':
		l.quoted()
		return
	case '0' <= r && r <= '9':
		// After a dot, as in rows.0.1, digits are an index.
		kind, n = tokenNumber, len(floatRE.FindString(rest))
		if n == 0 || l.at > 0 && l.src[l.at-1] == '.' {
			n = len(intRE.FindString(rest))
		}
	case r == '_' || unicode.IsLetter(r):
		kind, n = tokenName, len(rest)-len(strings.TrimLeftFunc(rest, isWord))
	case !strings.ContainsRune("+-*/%~[](){}=<>!.:|,", r):
		panic(l.failAt(l.at, "unexpected character %q", r))
	case len(rest) > 1:
		switch rest[:2] {
		case "//", "**", "==", "!=", "<=", ">=":
			n = 2
		}
	}
	l.emit(kind, l.at, rest[:n])
	l.at += n
}

func (l *lexer) quoted() {
	start, quote := l.at, l.src[l.at]
	var text strings.Builder
	for l.at++; l.at < len(l.src); {
		switch c := l.src[l.at]; {
		case c == quote:
			l.at++
			l.emit(tokenString, start, text.String())
			return
		case c == '\\' && l.at+1 < len(l.src):
			l.escape(&text)
		default:
			text.WriteByte(c)
			l.at++
		}
	}
	panic(l.failAt(start, "the string has no closing %c", quote))
}

// escape reads a backslash escape as Python does: one that it does not know keeps its backslash.
func (l *lexer) escape(text *strings.Builder) {
	rest := l.src[l.at+1:]
	c, n := rest[0], 1
	switch i := strings.IndexByte(`\'"abfnrtv`, c); {
	case i >= 0:
		text.WriteByte("\\'\"\a\b\f\n\r\t\v"[i])
	case c == '\n':
	case '0' <= c && c <= '7':
		code := rune(0)
		for n = 0; n < min(3, len(rest)) && '0' <= rest[n] && rest[n] <= '7'; n++ {
			code = code*8 + rune(rest[n]-'0')
		}
		text.WriteRune(code)
	case c == 'x' || c == 'u' || c == 'U':
		n += 2 << strings.IndexByte("xuU", c)
		code, err := strconv.ParseUint(rest[1:min(n, len(rest))], 16, 31)
		if err != nil || n > len(rest) || !utf8.ValidRune(rune(code)) {
			panic(l.failAt(l.at, `\%c needs %d hex digits that name a character; write \\ for a backslash`, c, n-1))
		}
		text.WriteRune(rune(code))
	case c == 'N':
		panic(l.failAt(l.at, `\N{name} is not supported; write the character, or \\N for a backslash and N`))
	default:
		text.WriteByte('\\')
		n = 0
	}
	l.at += 1 + n
}

// number converts a tokenNumber.
func number(text string) Value {
	text = strings.ReplaceAll(text, "_", "")
	if len(text) > maxIntBits {
		Fail("the number has too many digits")
	}
	if n, ok := new(big.Int).SetString(text, 0); ok {
		return bigValue(n)
	}
	f, _ := strconv.ParseFloat(text, 64) // Out of range is infinity, as in Python.
	return Of(f)
}

// isSpace is Python's notion, which has four separators more than Unicode's.
func isSpace(r rune) bool { return unicode.IsSpace(r) || 0x1c <= r && r <= 0x1f }

func isWord(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
}
