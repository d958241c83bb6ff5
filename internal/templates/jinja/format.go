package jinja

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// spec is a parsed format specification, of either of Python's two notations.
type spec struct {
	fill, sign, group string
	align, verb       byte // 0 if not given.
	alternate         bool
	width, precision  int // precision is -1 if not given.
}

var (
	specRE    = regexp.MustCompile(`^(?s)(?:(.)?([<>=^]))?([-+ ])?(#)?(0)?(\d+)?([,_])?(?:\.(\d+))?([a-zA-Z%])?$`)
	percentRE = regexp.MustCompile(`^%(?:\(([^)]*)\))?([-+ #0]*)(\*|\d*)(?:(\.)(\*|\d*))?[hlL]?([a-zA-Z%])`)
	fieldRE   = regexp.MustCompile(`^([^.\[!:{}]*)((?:\.[^.\[!:{}]+|\[[^\]]+\])*)(?:!([rs]))?(?::((?:[^{}]|\{[^{}]*\})*))?\}`)
	accessRE  = regexp.MustCompile(`\.[^.\[]+|\[[^\]]+\]`)
)

// size reads a width or a precision, which is charged as if it were filled.
func (s *Session) size(digits string) int {
	n, _ := strconv.Atoi(digits) // Too many digits give the largest int.
	s.ReserveText(n, 1)
	return n
}

// percent is layout % operand.
func (s *Session) percent(layout, operand Value) Value {
	args := []Value{operand}
	if operand.TypeName() == string(kindTuple) {
		args = s.Items(operand)
	}
	next := func() Value {
		if len(args) == 0 {
			Fail("the format has more fields than there are values")
		}
		v := args[0]
		args = args[1:]
		return v
	}
	b, steered := builder{s: s}, layout.marked()
	number := func(digits string) int {
		if digits == "*" {
			v := next()
			digits, steered = strconv.Itoa(v.AsInt()), steered || v.marked()
		}
		return s.size(digits)
	}
	for rest := layout.AsString(); rest != ""; {
		i := strings.IndexByte(rest, '%')
		if i < 0 {
			b.write(rest)
			break
		}
		b.write(rest[:i])
		s.step(4)
		m := percentRE.FindStringSubmatch(rest[i:])
		if m == nil {
			Fail("the format has an incomplete %% field; write %%%% for a percent sign")
		}
		rest = rest[i+len(m[0]):]
		if m[0] == "%%" {
			b.write("%")
			continue
		}
		sp := percentSpec(m[2], m[6][0], number(m[3]))
		if m[4] != "" {
			sp.precision = number(m[5])
		}
		if m[0][1] != '(' {
			b.percentField(sp, next())
			continue
		}
		v, ok := s.item(operand, Of(m[1]))
		if !ok {
			s.missing(operand, Of(m[1])).defined()
		}
		b.percentField(sp, v.from(operand))
	}
	// Python lets a lone dict or list go unused, taking it for a mapping.
	if kind := operand.TypeName(); len(args) > 0 && kind != "dict" && kind != "list" {
		Fail("the format has fewer fields than there are values")
	}
	if steered {
		return Mark(b.value())
	}
	return b.value()
}

func percentSpec(flags string, verb byte, width int) spec {
	sp := spec{fill: " ", align: '>', verb: verb, width: width, precision: -1, alternate: strings.Contains(flags, "#")}
	switch {
	case strings.Contains(flags, "-") || width < 0:
		sp.align, sp.width = '<', max(width, -width)
	case strings.Contains(flags, "0") && !strings.ContainsRune("src", rune(verb)):
		sp.fill, sp.align = "0", '='
	}
	for _, sign := range []string{" ", "+"} {
		if strings.Contains(flags, sign) {
			sp.sign = sign
		}
	}
	return sp
}

func (b *builder) percentField(sp spec, v Value) {
	s := b.s
	_, isText := v.v.(string)
	switch verb := sp.verb; {
	case verb == 's' && sp.width == 0 && sp.precision < 0:
		b.add(v)
	case verb == 's' || verb == 'c' && isText && s.length(v) == 1:
		b.addAs(s.formatText(sp, s.Str(v)), v)
	case verb == 'r':
		b.addAs(s.formatText(sp, s.Repr(v)), v)
	case !v.IsNumber():
		panic(v.wrongType("a number for %" + string(verb)))
	case verb == 'd' || verb == 'i' || verb == 'u':
		sp.verb = 'd'
		if f, ok := v.v.(float64); ok {
			v = truncate(f).from(v)
		}
		fallthrough
	default:
		b.addAs(s.formatNumber(sp, v), v)
	}
}

// formatCall is the state of one str.format call.
type formatCall struct {
	*Call
	next     int
	numbered bool
}

func stringFormat(c *Call) Value {
	f := formatCall{Call: c}
	return f.expand(c.self.AsString()).from(c.self)
}

func (f *formatCall) expand(layout string) Value {
	b := builder{s: f.S}
	for {
		i := strings.IndexAny(layout, "{}")
		if i < 0 {
			b.write(layout)
			return b.value()
		}
		b.write(layout[:i])
		f.S.step(4)
		brace := layout[i : i+1]
		layout = layout[i+1:]
		if strings.HasPrefix(layout, brace) {
			b.write(brace)
			layout = layout[1:]
			continue
		}
		m := fieldRE.FindStringSubmatch(layout)
		if m == nil || brace == "}" {
			Fail("the format has a bad field at %s; double a brace to print it", brace+clip(layout))
		}
		layout = layout[len(m[0]):]
		v := f.field(m[1], m[2])
		switch m[3] {
		case "r":
			v = f.S.derive(Of(f.S.Repr(v)), v)
		case "s":
			v = f.S.concat(v)
		}
		if m[4] == "" {
			b.add(v)
			continue
		}
		specification := f.expand(m[4])
		b.addAs(f.S.formatValue(specification.AsString(), v), v.from(specification))
	}
}

func (f *formatCall) field(name, accessors string) Value {
	index, err := strconv.Atoi(name)
	f.numbered = f.numbered || err == nil
	if name == "" {
		index, err = f.next, nil
		f.next++
	}
	if f.numbered && f.next > 0 {
		Fail("the format mixes {} with numbered fields")
	}
	v, ok := f.keywords.Get(name)
	if err == nil && 0 <= index && index < len(f.Args) {
		v, ok = f.Args[index], true
	}
	if !ok {
		Fail("format() has no value for the field {%s}", clip(name))
	}
	for _, access := range accessRE.FindAllString(accessors, -1) {
		if access[0] == '.' {
			v = f.S.member(v, Of(access[1:]), true)
		} else {
			v = f.S.member(v, pathKey(access[1:len(access)-1]), false)
		}
	}
	return v
}

// pathKey reads one step of a path that is written inside a string: digits are an index.
func pathKey(text string) Value {
	if n, err := strconv.ParseUint(text, 10, 31); err == nil {
		return Of(int(n))
	}
	return Of(text)
}

// formatValue is Python's format(v, specification).
func (s *Session) formatValue(specification string, v Value) string {
	if object, ok := v.defined().v.(formatter); ok {
		s.ReserveText(len(specification), 16)
		return object.FormatSpec(specification)
	}
	m := specRE.FindStringSubmatch(specification)
	if m == nil {
		Fail("%q is not a format specification", clip(specification))
	}
	sp := spec{fill: m[1], sign: strings.Trim(m[3], "-"), alternate: m[4] != "", width: s.size(m[6]), group: m[7], precision: -1}
	sp.align, sp.verb = (m[2] + "\x00")[0], (m[9] + "\x00")[0]
	if m[8] != "" {
		sp.precision = s.size(m[8])
	}
	align, zero := byte('>'), m[5] != ""
	text, isText := v.v.(string)
	if isText {
		align = '<'
	} else if zero {
		align = '='
	}
	if sp.align == 0 {
		sp.align = align
	}
	if sp.fill == "" {
		sp.fill = " "
		if zero {
			sp.fill = "0"
		}
	}
	_, isFloat := v.v.(float64)
	switch {
	case isText && (sp.verb == 0 || sp.verb == 's') && sp.align != '=' && m[3]+m[4]+m[7] == "":
		return s.formatText(sp, text)
	case v.IsNumber() && (isFloat || sp.precision < 0 || strings.ContainsRune(floatVerbs, rune(sp.verb))):
		return s.formatNumber(sp, v)
	}
	panic(fail("the format :%s does not apply to %s", clip(specification), v.TypeName()))
}

func (s *Session) formatText(sp spec, text string) string {
	if sp.precision >= 0 {
		text = substring(text, 0, min(sp.precision, len(text)))
	}
	return s.pad(sp, "", text)
}

// pad fills to the width. The prefix is a number's sign and base.
func (s *Session) pad(sp spec, prefix, body string) string {
	s.scan(len(body))
	n := max(0, sp.width-len(prefix)-utf8.RuneCountInString(body))
	switch sp.align {
	case '<':
		return prefix + body + s.repeatText(sp.fill, n)
	case '^':
		return s.repeatText(sp.fill, n/2) + prefix + body + s.repeatText(sp.fill, n-n/2)
	case '=':
		return prefix + s.repeatText(sp.fill, n) + body
	}
	return s.repeatText(sp.fill, n) + prefix + body
}

const floatVerbs = "eEfFgG%"

var bases = map[byte]int{0: 10, 'd': 10, 'n': 10, 'b': 2, 'o': 8, 'x': 16, 'X': 16}

func (s *Session) formatNumber(sp spec, v Value) string {
	var body, prefix string
	n, isInt := v.bigInt()
	base, every := bases[sp.verb], 3
	switch {
	case isInt && sp.verb == 'c':
		code := v.AsInt()
		if code < 0 || code > utf8.MaxRune {
			Fail("%d is not the number of a character", code)
		}
		return s.pad(sp, "", string(rune(code)))
	case isInt && base > 0:
		s.step(n.BitLen() / 16)
		body = n.Text(base)
		if base != 10 {
			every = 4
			if sp.alternate {
				prefix = "0" + string(sp.verb)
			}
		}
	case sp.verb == 0 || strings.ContainsRune(floatVerbs, rune(sp.verb)):
		body, base = floatText(v.AsFloat(), sp), 10
		sp.precision = 0
	default:
		Fail("the format %c does not apply to %s", sp.verb, v.TypeName())
	}
	body, negative := strings.CutPrefix(body, "-")
	body = s.repeatText("0", sp.precision-len(body)) + body
	if negative {
		sp.sign = "-"
	}
	prefix = sp.sign + prefix
	if sp.group != "" {
		body = groupDigits(sp, body, base, every, len(prefix))
	}
	if 'A' <= sp.verb && sp.verb <= 'Z' {
		body = strings.ToUpper(body)
	}
	return s.pad(sp, prefix, body)
}

// groupDigits puts separators into the whole part of a number. Zeros that pad it get them too.
func groupDigits(sp spec, body string, base, every, taken int) string {
	rest := strings.TrimLeft(body, "0123456789abcdef"[:base])
	digits := body[:len(body)-len(rest)]
	if digits == "" {
		return body
	}
	if width := sp.width - taken - len(rest); sp.fill == "0" && sp.align == '=' {
		digits = strings.Repeat("0", max(0, width-(width-1)/(every+1)-len(digits))) + digits
	}
	var grouped strings.Builder
	for i := range len(digits) {
		if i > 0 && (len(digits)-i)%every == 0 {
			grouped.WriteString(sp.group)
		}
		grouped.WriteByte(digits[i])
	}
	return grouped.String() + rest
}

func floatText(f float64, sp spec) string {
	verb, precision, suffix := sp.verb|0x20, sp.precision, ""
	if sp.verb == '%' {
		f, verb, suffix = f*100, 'f', "%"
	}
	if math.IsNaN(f) || math.IsInf(f, 0) || sp.verb == 0 && precision < 0 {
		return floatRepr(f) + suffix
	}
	if sp.alternate {
		Fail("the # flag is not supported for floats")
	}
	if precision < 0 {
		precision = 6
	}
	if verb == 'e' || verb == 'f' {
		return strconv.FormatFloat(f, verb, precision, 64) + suffix
	}
	// The general format counts significant digits, and drops the zeros that end a fraction.
	// Without a verb it switches to an exponent one digit sooner, and keeps a ".0".
	precision = max(precision, 1)
	mantissa, power, _ := strings.Cut(strconv.FormatFloat(f, 'e', precision-1, 64), "e")
	exponent, _ := strconv.Atoi(power)
	trim := func(text string) string {
		if strings.Contains(text, ".") {
			return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
		}
		return text
	}
	if exponent < -4 || exponent >= precision || sp.verb == 0 && exponent == precision-1 {
		return trim(mantissa) + "e" + power
	}
	text := trim(strconv.FormatFloat(f, 'f', precision-1-exponent, 64))
	if sp.verb == 0 && !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}
