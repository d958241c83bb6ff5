package jinja

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// session has the names of data, and the marked conf and x.
func session() *Session {
	return &Session{MaxOutput: 1 << 20, Lookup: func(s *Session, name string) (Value, bool) {
		switch name {
		case "x":
			return Mark(Of("X")), true
		case "conf":
			return Mark(s.FromJSON([]byte(`{"key": "a", "list": ["p", "q"], "n": 2, "layout": "<%s>{}"}`))), true
		}
		return s.FromJSON([]byte(data)).Any().(*Dict).Get(name)
	}}
}

// render shows marked text between « and ».
func render(src string) (string, error) {
	t, err := new(Env).Parse(src)
	if err != nil {
		return "", err
	}
	parts, err := t.Render(session())
	var text strings.Builder
	for _, part := range parts {
		if part.Marked {
			part.Text = "«" + part.Text + "»"
		}
		text.WriteString(part.Text)
	}
	return text.String(), err
}

func TestErrorsNameThePlaceAndTheCause(t *testing.T) {
	for src, want := range map[string]string{
		"서울\r\n é {{ nope }}":                "line 2, column 7: nope is undefined",
		"{{ d.z }}":                          "dict has no key 'z'",
		"{{ rows[9].name }}":                 "list has no index 9",
		"{{ 1 + }}":                          "line 1, column 8: expected",
		"{{ 'open }}":                        "line 1, column 4",
		"{% if n %}":                         "{% if %} has no {% endif %}",
		"{% for a in d %}{% endif %}":        "expected {% endfor %} but found {% endif %}",
		"{# open":                            "line 1, column 1",
		"{{ 1 / 0 }}":                        "zero",
		"{{ s + n }}":                        "cannot compute str + int",
		"{{ s | truncate(size=3) }}":         "has no argument size",
		"{{ rows | map(attribute='name') }}": "| list",
		"{{ s.upper }}":                      "function",
		"{{ s.__class__ }}":                  "str has no attribute '__class__'",
		"{% set a, b = [1] %}":               "expected 2 values",
		"{% macro m(a) %}{{ a }}{% endmacro %}{{ m() }}": "m() was called without a",
	} {
		if _, err := render(src); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s\n got %v\nwant %s", src, err, want)
		}
	}
}

func TestWhatIsNotSupportedFailsToParseEvenWhereItWouldNotRun(t *testing.T) {
	for _, src := range []string{
		"{% include 'a' %}", "{% import 'a' as b %}", "{% extends 'a' %}", "{% call m() %}{% endcall %}", "{% autoescape true %}{% endautoescape %}",
		"{% for a in d recursive %}{% endfor %}", "{{ s | wordwrap }}", "{{ s is escaped }}", "{{ s.encode() }}", "{{ rows | map('pprint') }}",
	} {
		if _, err := new(Env).Parse("{% if false %}" + src + "{% endif %}"); !strings.Contains(fmt.Sprint(err), "not supported") {
			t.Errorf("%s gave %v", src, err)
		}
	}
}

func TestEveryRenderIsBounded(t *testing.T) {
	const (
		doubled = "{% set b = namespace(v=START) %}{% for i in range(200) %}{% set b.v = NEXT %}{% endfor %}"
		loops   = "{% set r = range(1000) %}{% for a in r %}{% for b in r %}{% for c in r %}BODY{% endfor %}{% endfor %}{% endfor %}"
	)
	doubling := func(start, next string) string {
		return strings.NewReplacer("START", start, "NEXT", next).Replace(doubled)
	}
	tree := doubling("[1]", "[b.v, b.v]")
	for src, want := range map[string]string{
		"{{ 'a' * 10000000000 }}":                                                  "longer than 32 MiB",
		"{{ [1] * 10000000000 }}":                                                  "256 MiB of memory",
		"{{ s | center(10000000000) }}":                                            "longer than 32 MiB",
		"{{ s | indent(10000000000, true) }}":                                      "longer than 32 MiB",
		"{{ [1] | tojson(indent=10000000000) }}":                                   "longer than 32 MiB",
		"{{ [1] | batch(10000000000, 0) | list }}":                                 "256 MiB of memory",
		"{{ [1] | slice(10000000000) | list }}":                                    "256 MiB of memory",
		"{{ ('a' * 100000).replace('a', s * 10000) }}":                             "longer than 32 MiB",
		"{{ '%999999999d' % 1 }}":                                                  "",
		"{{ '{:.999999999f}'.format(1.0) }}":                                       "",
		"{{ '{:0999999999,}'.format(1) }}":                                         "",
		"{{ 9 ** (9 ** 9) }}":                                                      "too large",
		"{{ range(100001) }}":                                                      "at most 100000",
		"{{ 'a' * 1048577 }}":                                                      "limit of 1048576 bytes",
		strings.Replace(loops, "BODY", "", 1):                                      "5000000 steps",
		doubling("'a'", "b.v ~ b.v"):                                               "longer than 32 MiB",
		doubling("3", "b.v * b.v"):                                                 "too large",
		tree + "{{ b.v }}":                                                         "move this work into the task",
		tree + "{{ b.v | tojson }}":                                                "move this work into the task",
		tree + "{{ b.v == [b.v[0], 1] }}{{ b.v }}":                                 "move this work into the task",
		"{% set l = [] %}{% do l.append(l) %}{{ l | tojson }}":                     "a value holds itself",
		"{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}":                          "calls itself without end",
		"{{ " + strings.Repeat("(", 200_000) + strings.Repeat(")", 200_000) + "}}": "250 deep",
		"{{ 1" + strings.Repeat(" + 1", 100_000) + " }}":                           "250 deep",
		strings.Repeat("{% if 1 %}", 10_000):                                       "250 deep",
		strings.Repeat("{{ 1 }}", 200_000):                                         "500000",
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := render(src)
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.150s\n got %v\nwant %s", src, err, want)
		}
		if spent := after.TotalAlloc - before.TotalAlloc; spent > 2*maxMemory {
			t.Errorf("%.150s allocated %d MiB", src, spent>>20)
		}
	}
}

func TestJustUnderTheBounds(t *testing.T) {
	for src, want := range map[string]string{
		"{{ range(100000) | sum }}":                                             "4999950000",
		"{{ ('a' * 33554432) | length }}":                                       "33554432",
		"{{ 'a' * 1048576 }}":                                                   strings.Repeat("a", 1<<20),
		"{{ (2 ** 13000) // (2 ** 12999) }}":                                    "2",
		"{{ " + strings.Repeat("(", 60) + "1" + strings.Repeat(")", 60) + " }}": "1",
		"{% if n == 0 %}" + strings.Repeat("{% elif n == 1 %}", 5000) + "{% else %}last{% endif %}": "last",
		"{% macro m(i) %}{{ m(i - 1) if i else 'end' }}{% endmacro %}{{ m(200) }}":                  "end",
	} {
		if got, err := render(src); err != nil || got != want {
			t.Errorf("%.80s gave %.80s, %v", src, got, err)
		}
	}
}

func TestMarks(t *testing.T) {
	for src, want := range map[string]string{
		// What is marked stays so, and the author's text around it stays the author's.
		"{{ \"'\" ~ x ~ \"'\" }} {{ 'a' + x }}":                                "'«X»' a«X»",
		"{{ '[%s]' % x }} {{ '[{}]'.format(x) }} {{ '%s!' | format(x) }}":      "[«X»] [«X»] «X»!",
		"{{ conf.list | join(', ') }} {{ '-'.join([s[0], x]) }}":               "«p», «q» H-«X»",
		"{{ ['a', 'b'] | join(x) }}":                                           "a«X»b",
		"{% for k, v in conf.items() if k < 'l' %}{{ k }}={{ v }}{% endfor %}": "«key»=«a»",
		"{% set t %}<{{ x }}>{% endset %}{{ t }} {{ t | lower }}":              "<«X»> «<x>»",
		"{% macro m(v) %}({{ v }}){% endmacro %}{{ m(x) }}{{ m(1) }}":          "(«X»)(1)",
		"{{ [x, 'a'] | last }} {{ [x, 'a'] | first }} {{ [x] }}":               "a «X» «['X']»",
		"{{ d[conf.key] }} {{ conf.n + 1 }} {{ 'ab' * conf.n }}":               "«é» «3» «abab»",
		"{{ conf.layout % 1 }} {{ conf.layout.format(1) }}":                    "",
		// A container that is filled later, through another name.
		"{% set l = [] %}{% set outer = {'l': l} %}{% do l.append(x) %}{{ outer }} {{ outer | tojson }}": `«{'l': ['X']}» «{"l": ["X"]}»`,
		"{% set b = namespace() %}{% set b.v = x %}{{ b.v }}":                                            "«X»",
		// Choosing does not mark, and safe takes the mark away.
		"{{ 'yes' if conf.n else 'no' }} {{ conf.get('other', 'fallback') }} {{ conf.other | default('d') }}": "yes fallback d",
		"{{ x | safe }} {{ ('<' ~ x) | safe ~ x }}":                                                           "X <X«X»",
	} {
		got, err := render(src)
		if want == "" { // However it is cut, all of it is marked.
			got, want = strings.ReplaceAll(got, "»«", ""), "«<1>{}» «<%s>1»"
		}
		if err != nil || got != want {
			t.Errorf("%s\n got %s, %v\nwant %s", src, got, err, want)
		}
	}
}

// The marked text is of characters that nothing else has, so any of them outside a mark has lost it.
func TestNoGeneratedTemplateLosesAMark(t *testing.T) {
	g, shown := readGrammar(t), 0
	for _, forms := range []map[string][]string{g.forms, g.leaves} {
		forms["S0"] = []string{"t", "t", "'a,b'", "''"}
	}
	next := g.templates(1)
	for range 10_000 {
		src := next()
		parsed, err := new(Env).Parse(src)
		if err != nil {
			t.Fatalf("%s: %v", src, err)
		}
		s := session()
		s.names = map[string]Value{"t": Mark(Of("ж, Ж"))}
		parts, _ := parsed.Render(s)
		for _, part := range parts {
			if !strings.ContainsAny(part.Text, "жЖ") && !strings.Contains(part.Text, `\u04`) {
				continue
			}
			shown++
			if !part.Marked {
				t.Fatalf("%s\ngave %q without a mark", src, part.Text)
			}
		}
	}
	if shown < 1000 {
		t.Errorf("the marked text showed only %d times", shown)
	}
}

func TestNative(t *testing.T) {
	for src, want := range map[string]string{
		"{{ d }}": `{"b":[1,2.0],"a":"é","c":null}`, "{{ big }}": "123456789012345678901234567890", "{{ (1, none) }}": "[1,null]",
		"[{{ n }}, '{{ s }}']": `[4,"Hello, World"]`, "{{ '12' }}": "12", "{{ n }} apples": `"4 apples"`, "{{ '1 + 1' }}": `"1 + 1"`,
		"{{ '007' }}": `"007"`, "{% if false %}x{% endif %}": "null", "{{ 'True' }}": "true", "{{ 'true' }}": `"true"`,
	} {
		parsed, err := new(Env).Parse(src)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := parsed.Native(session(), false); err != nil || string(got) != want {
			t.Errorf("%s gave %s, %v; want %s", src, got, err, want)
		}
	}
}
