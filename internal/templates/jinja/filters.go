package jinja

import (
	"math"
	"math/big"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

var filters map[string]builtin

func init() {
	filters = map[string]builtin{
		"default":    moves(filterDefault),
		"safe":       moves(func(c *Call) Value { return c.S.unmark(c.Bind("value")[0]) }),
		"string":     moves(func(c *Call) Value { return c.S.concat(c.Bind("value")...) }),
		"format":     moves(filterFormat),
		"attr":       computes(filterAttr),
		"length":     moves(func(c *Call) Value { v := c.Bind("value")[0]; return Of(c.S.length(v)).from(v) }),
		"upper":      recasing(upper),
		"lower":      recasing(lower),
		"capitalize": recasing(capitalize),
		"title":      recasing(func(text string) string { return titleWords(text, inTitleWord) }),
		"trim":       computes(filterTrim),
		"replace":    computes(filterReplace),
		"center":     computes(filterCenter),
		"indent":     computes(filterIndent),
		"truncate":   computes(filterTruncate),
		"wordcount":  computes(filterWordCount),
		"escape":     computes(filterEscape),
		"urlencode":  computes(filterURLEncode),
		"tojson":     computes(filterToJSON),
		"int":        computes(filterInt),
		"float":      computes(filterFloat),
		"abs":        computes(filterAbs),
		"round":      computes(filterRound),

		"list":       moves(func(c *Call) Value { return c.S.list(kindList, c.S.Items(c.Bind("value")[0])...) }),
		"items":      moves(filterItems),
		"first":      pick(func(int) int { return 0 }),
		"last":       pick(func(n int) int { return n - 1 }),
		"random":     pick(randomIndex),
		"reverse":    moves(filterReverse),
		"join":       moves(filterJoin),
		"map":        moves(filterMap),
		"select":     selecting(true, false),
		"reject":     selecting(false, false),
		"selectattr": selecting(true, true),
		"rejectattr": selecting(false, true),
		"sort":       moves(filterSort),
		"dictsort":   moves(filterDictSort),
		"groupby":    moves(filterGroupBy),
		"unique":     moves(filterUnique),
		"min":        extreme(-1),
		"max":        extreme(1),
		"sum":        moves(filterSum),
		"batch":      moves(filterBatch),
		"slice":      moves(filterSlice),
	}
	for alias, name := range map[string]string{"d": "default", "count": "length", "e": "escape", "forceescape": "escape"} {
		filters[alias] = filters[name]
	}
}

func (env *Env) filter(name string) builtin {
	if run, ok := env.Filters[name]; ok {
		return computes(run)
	}
	b, ok := filters[name]
	if !ok {
		Fail("the filter %s is unknown or not supported", clip(name))
	}
	return b
}

func filterDefault(c *Call) Value {
	a := c.Bind("value", "default_value?", "boolean?")
	if a[0].isUndefined() || a[2].Truth() && !a[0].Truth() {
		return a[1].Or("")
	}
	return a[0]
}

func filterFormat(c *Call) Value {
	layout := c.S.concat(c.Args[0])
	if len(c.keywords.keys) == 0 {
		return c.S.percent(layout, c.S.list(kindTuple, c.Args[1:]...))
	}
	if len(c.Args) > 1 {
		Fail("format takes values with names or without, not both")
	}
	return c.S.percent(layout, Of(&c.keywords))
}

func filterAttr(c *Call) Value {
	a := c.Bind("obj", "name")
	if v, ok := c.S.attr(a[0], a[1].AsString()); ok {
		return v
	}
	return c.S.missing(a[0], a[1])
}

func recasing(change func(string) string) builtin {
	return computes(func(c *Call) Value { return c.S.recase(c.S.Str(c.Bind("s")[0]), change) })
}

func inTitleWord(r rune) bool { return !isSpace(r) && !strings.ContainsRune("-({[<", r) }

func filterTrim(c *Call) Value {
	a := c.Bind("value", "chars?")
	return Of(strings.TrimFunc(c.S.Str(a[0]), c.S.among(a[1])))
}

func filterReplace(c *Call) Value {
	a := c.Bind("s", "old", "new", "count?")
	limit := -1
	if !a[3].IsNone() {
		limit = a[3].AsInt()
	}
	return c.S.replace(c.S.Str(a[0]), c.S.Str(a[1]), c.S.Str(a[2]), limit)
}

func filterCenter(c *Call) Value {
	a := c.Bind("value", "width?")
	return c.S.justify(c.S.Str(a[0]), " ", '^', a[1].Or(80).AsInt())
}

func filterIndent(c *Call) Value {
	a := c.Bind("s", "width?", "first?", "blank?")
	indent, b := c.S.indentation(a[1].Or(4)), builder{s: c.S}
	for i, line := range c.S.lines(a[0].AsString()+"\n", false) {
		b.separate(i, "\n")
		if i == 0 && a[2].Truth() || i > 0 && (line.Truth() || a[3].Truth()) {
			b.write(indent)
		}
		b.write(line.AsString())
	}
	return b.value()
}

func filterTruncate(c *Call) Value {
	a := c.Bind("s", "length?", "killwords?", "end?", "leeway?")
	length, end := a[1].Or(255).AsInt(), a[3].Or("...")
	keep := length - c.S.length(end)
	if keep < 0 {
		Fail("truncate's length is shorter than its end")
	}
	if c.S.length(a[0]) <= length+a[4].Or(5).AsInt() {
		return a[0]
	}
	text := a[0].AsString()
	text = substring(text, 0, min(keep, len(text)))
	if i := strings.LastIndexByte(text, ' '); i >= 0 && !a[2].Truth() {
		text = text[:i]
	}
	return c.S.concat(Of(text), end)
}

func filterWordCount(c *Call) Value {
	n := 0
	for range strings.FieldsFuncSeq(c.S.Str(c.Bind("s")[0]), func(r rune) bool { return !isWord(r) }) {
		c.S.step(1)
		n++
	}
	return Of(n)
}

var entities = map[rune]string{'&': "&amp;", '<': "&lt;", '>': "&gt;", '"': "&#34;", '\'': "&#39;"}

func filterEscape(c *Call) Value {
	b := builder{s: c.S}
	b.escaped(c.S.Str(c.Bind("s")[0]), func(r rune) string { return entities[r] })
	return b.value()
}

func filterURLEncode(c *Call) Value {
	s, v := c.S, c.Bind("value")[0]
	escape := func(v Value) string {
		text := s.Str(v)
		s.ReserveText(3, len(text))
		return url.QueryEscape(text)
	}
	var pairs []Value
	switch v.v.(type) {
	case *Dict:
		pairs = s.pairs(v)
	case *list:
		pairs = s.Items(v)
	default:
		return Of(strings.NewReplacer("+", "%20", "%2F", "/").Replace(escape(v)))
	}
	b := builder{s: s}
	for i, item := range pairs {
		pair := s.unpack(item, 2)
		b.separate(i, "&")
		b.write(escape(pair[0]) + "=" + escape(pair[1]))
	}
	return b.value()
}

var (
	intText   = regexp.MustCompile(`^(?i)([-+]?)(0[box]_?)?([\da-z]+(?:_[\da-z]+)*)$`)
	floatLike = regexp.MustCompile(`^(?i)[-+]?(inf|infinity|nan|(\d+(_\d+)*\.?(\d+(_\d+)*)?|\.\d+(_\d+)*)(e[-+]?\d+(_\d+)*)?)$`)
)

// parseInt is Python's int(text, base).
func parseInt(text string, base int) (*big.Int, bool) {
	if len(text) > maxIntBits || base != 0 && (base < 2 || base > 36) {
		return nil, false
	}
	m := intText.FindStringSubmatch(strings.TrimFunc(text, isSpace))
	if m == nil {
		return nil, false
	}
	digits := m[2] + m[3]
	if m[2] != "" && (base == 0 || base == bases[m[2][1]|0x20]) {
		digits, base = m[3], bases[m[2][1]|0x20]
	}
	if base == 0 {
		base = 10
	}
	return new(big.Int).SetString(m[1]+strings.ReplaceAll(digits, "_", ""), base)
}

// toFloat is Python's float(v).
func toFloat(v Value) (float64, bool) {
	if v.IsNumber() {
		return v.AsFloat(), true
	}
	text, _ := v.v.(string)
	text = strings.TrimFunc(text, isSpace)
	if len(text) > maxIntBits || !floatLike.MatchString(text) {
		return 0, false
	}
	f, _ := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64) // Out of range is infinity.
	return f, true
}

func filterInt(c *Call) Value {
	a := c.Bind("value", "default?", "base?")
	n, ok := a[0].bigInt()
	if text, isText := a[0].v.(string); isText {
		c.S.step(min(len(text), maxIntBits))
		n, ok = parseInt(text, a[2].Or(10).AsInt())
	}
	if ok {
		return bigValue(n)
	}
	if f, ok := toFloat(a[0]); ok && !math.IsNaN(f) {
		return truncate(f)
	}
	return a[1].Or(0)
}

func filterFloat(c *Call) Value {
	a := c.Bind("value", "default?")
	if text, isText := a[0].v.(string); isText {
		c.S.step(min(len(text), maxIntBits))
	}
	if f, ok := toFloat(a[0]); ok {
		return Of(f)
	}
	return a[1].Or(0.0)
}

func filterAbs(c *Call) Value {
	v := c.Bind("value")[0]
	if n, ok := v.bigInt(); ok {
		return bigValue(new(big.Int).Abs(n))
	}
	return Of(math.Abs(v.AsFloat()))
}

func filterRound(c *Call) Value {
	a := c.Bind("value", "precision?", "method?")
	digits := a[1].Or(0).AsInt()
	if digits < -300 || digits > 300 {
		Fail("round's precision is out of range")
	}
	scale := math.Pow10(digits)
	switch a[2].Or("common").AsString() {
	case "floor":
		return Of(math.Floor(a[0].AsFloat()*scale)/scale + 0)
	case "ceil":
		return Of(math.Ceil(a[0].AsFloat()*scale)/scale + 0)
	case "common":
	default:
		Fail("round's method must be common, ceil or floor")
	}
	n, isInt := a[0].bigInt()
	switch {
	case isInt && digits >= 0:
		return bigValue(n)
	case digits >= 0:
		// Printing rounds the exact value, and a tie to the even digit, as Python does.
		f, _ := strconv.ParseFloat(strconv.FormatFloat(a[0].AsFloat(), 'f', digits, 64), 64)
		return Of(f)
	}
	exact := new(big.Rat)
	if isInt {
		exact.SetInt(n)
	} else if exact.SetFloat64(a[0].AsFloat()) == nil { // Infinity, or not a number.
		return a[0]
	}
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(-digits)), nil)
	divisor := new(big.Int).Mul(exact.Denom(), unit)
	units, rest := new(big.Int).DivMod(exact.Num(), divisor, new(big.Int))
	if half := rest.Lsh(rest, 1).Cmp(divisor); half > 0 || half == 0 && units.Bit(0) == 1 {
		units.Add(units, big.NewInt(1))
	}
	rounded := bigValue(units.Mul(units, unit))
	if isInt {
		return rounded
	}
	return Of(math.Copysign(rounded.AsFloat(), a[0].AsFloat()))
}
