package jinja

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode"
)

// Str is Python's str(v).
func (s *Session) Str(v Value) string {
	switch x := v.defined().v.(type) {
	case string:
		return x
	case int64:
		return strconv.FormatInt(x, 10)
	case undefined:
		return ""
	case Object:
		if printable, ok := x.(fmt.Stringer); ok {
			return printable.String()
		}
	}
	return s.Repr(v)
}

// Repr is Python's repr(v).
func (s *Session) Repr(v Value) string {
	b := builder{s: s}
	b.repr(v)
	return b.text.String()
}

func (b *builder) repr(v Value) {
	b.s.enter()
	defer b.s.leave()
	switch x := v.v.(type) {
	case nil:
		b.write("None")
	case bool:
		if x {
			b.write("True")
		} else {
			b.write("False")
		}
	case int64:
		b.write(strconv.FormatInt(x, 10))
	case *big.Int:
		b.s.step(x.BitLen() / 16)
		b.write(x.String())
	case float64:
		b.write(floatRepr(x))
	case string:
		b.reprString(x)
	case *list:
		b.reprList(x)
	case *Dict:
		b.write("{")
		for i, key := range x.keys {
			b.separate(i, ", ")
			b.repr(key)
			b.write(": ")
			b.repr(x.values[i])
		}
		b.write("}")
	case undefined:
		Fail("%s", x.why)
	case *function:
		Fail("%s is a function; call it with (), or write ['%[1]s'] for a dict's key of that name", x.name)
	case representer:
		b.write(x.Repr())
	default:
		Fail("%s cannot be printed here; print one of its attributes", v.TypeName())
	}
}

func (b *builder) separate(i int, separator string) {
	if i > 0 {
		b.write(separator)
	}
}

func (b *builder) reprList(l *list) {
	l.mustBeEager()
	opener, closer := "[", "]"
	switch l.kind {
	case kindList:
	case kindRange:
		Fail("a range does not print its numbers; add | list or | join")
	case kindTuple:
		opener, closer = "(", ")"
		if len(l.items) == 1 {
			closer = ",)"
		}
	default:
		opener, closer = string(l.kind)+"([", "])"
	}
	b.write(opener)
	for i, item := range l.items {
		b.separate(i, ", ")
		b.repr(item)
	}
	b.write(closer)
}

func (b *builder) reprString(text string) {
	quote := '\''
	if strings.Contains(text, "'") && !strings.Contains(text, `"`) {
		quote = '"'
	}
	b.write(string(quote))
	b.escaped(text, func(r rune) string {
		switch i := strings.IndexRune("\n\r\t", r); {
		case r == quote || r == '\\':
			return `\` + string(r)
		case i >= 0:
			return `\` + "nrt"[i:i+1]
		case unicode.IsPrint(r):
			return ""
		case r < 0x100:
			return fmt.Sprintf(`\x%02x`, r)
		case r < 0x10000:
			return fmt.Sprintf(`\u%04x`, r)
		}
		return fmt.Sprintf(`\U%08x`, r)
	})
	b.write(string(quote))
}

// escaped writes text, with each character replaced by what escape returns, unless that is "".
func (b *builder) escaped(text string, escape func(r rune) string) {
	b.s.step(len(text) / 16)
	done, skip := 0, false
	for i, r := range text {
		if skip {
			done, skip = i, false
		}
		if replacement := escape(r); replacement != "" {
			b.write(text[done:i])
			b.write(replacement)
			skip = true
		}
	}
	if !skip {
		b.write(text[done:])
	}
}

func floatRepr(f float64) string {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return "nan"
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "-inf"
	case size >= 1e16 || size != 0 && size < 1e-4:
		return strconv.FormatFloat(f, 'e', -1, 64)
	case f == math.Trunc(f):
		return strconv.FormatFloat(f, 'f', 1, 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}
