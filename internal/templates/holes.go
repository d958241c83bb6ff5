package templates

import (
	"fmt"
	"strings"

	"github.com/baram-dev/baram/internal/jinja"
)

// A hole is a part of the output that must be escaped: a trigger's text, or what went through
// the quote filter. To learn what surrounds each, the script is read once with a stand-in word
// in every hole.
type hole struct {
	jinja.Part
	value  string // The text to deliver.
	before string // The script's text since the previous hole.
	at     int    // Where the stand-in begins in script.sketch.
	// start and end are where the escaped value lies in the finished script.
	start, end int
}

type script struct {
	holes  []*hole
	tail   string // The text after the last hole.
	sketch string // The script with stand-ins.
	prefix string // A stand-in is this, the hole's index, and "x".
}

// refusal says that a value cannot be made safe where it stands.
type refusal struct {
	offset int
	text   string
}

func (r *refusal) Error() string { return r.text }

// refuse never shows the value: it may be large, or a secret.
func (h *hole) refuse(where, remedy string) error {
	if !h.Marked {
		return &refusal{h.Offset, fmt.Sprintf("| quote cannot quote this value %s; %s", where, remedy)}
	}
	return &refusal{h.Offset, fmt.Sprintf(
		"this value comes from the run's trigger and cannot stand safely %s; %s, or add | safe if whoever may trigger this DAG may also run code",
		where, remedy)}
}

func assemble(parts []jinja.Part, mode Mode) (string, error) {
	if mode == Text {
		var text strings.Builder
		for _, part := range parts {
			text.WriteString(part.Text)
		}
		return text.String(), nil
	}
	sc := newScript(parts)
	switch {
	case len(sc.holes) == 0:
		return sc.tail, nil
	case len(sc.holes) > maxHoles:
		return "", sc.holes[maxHoles].refuse(fmt.Sprintf("among more than %d others", maxHoles), "pass them as one value or in a file")
	}
	for _, h := range sc.holes {
		if items, ok := h.Quoted.(quotation); ok {
			texts := make([]string, len(items))
			for i, item := range items {
				texts[i] = item.text
			}
			h.value = strings.Join(texts, " ")
		}
		if strings.Contains(h.value, "\x00") {
			return "", h.refuse("anywhere, as it holds a NUL character", "remove the character")
		}
	}
	if mode == Shell {
		return sc.shell()
	}
	return sc.sql(mode)
}

const maxHoles = 100_000

func newScript(parts []jinja.Part) *script {
	sc := &script{}
	var text, all strings.Builder
	for _, part := range parts {
		if !part.Marked && part.Quoted == nil {
			text.WriteString(part.Text)
			all.WriteString(part.Text)
			continue
		}
		sc.holes = append(sc.holes, &hole{Part: part, value: part.Text, before: text.String()})
		text.Reset()
	}
	sc.tail = text.String()
	if len(sc.holes) == 0 {
		return sc
	}
	// The Z's set the prefix apart from anything in the script, however it was written.
	for sc.prefix = "holeZ"; strings.Contains(all.String(), sc.prefix); {
		sc.prefix += strings.Repeat("Z", len(sc.prefix))
	}
	text.Reset()
	for i, h := range sc.holes {
		text.WriteString(h.before)
		h.at = text.Len()
		fmt.Fprintf(&text, "%s%dx", sc.prefix, i)
	}
	sc.sketch = text.String() + sc.tail
	return sc
}

// fill writes the script with what escape makes of each hole. It gives escape the text so far
// and the script's text up to the next hole.
func (sc *script) fill(escape func(i int, before, after string) (string, error)) (string, error) {
	var out strings.Builder
	for i, h := range sc.holes {
		out.WriteString(h.before)
		after := sc.tail
		if i+1 < len(sc.holes) {
			after = sc.holes[i+1].before
		}
		text, err := escape(i, out.String(), after)
		if err != nil {
			return "", err
		}
		h.start, h.end = out.Len(), out.Len()+len(text)
		out.WriteString(text)
	}
	return out.String() + sc.tail, nil
}

// escapesNext tells whether text ends in a backslash that is not itself escaped.
func escapesNext(text string) bool {
	return (len(text)-len(strings.TrimRight(text, `\`)))%2 == 1
}

func isAlnum(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' }

func startsAlnum(text string) bool { return text != "" && isAlnum(text[0]) }

// only tells whether text has nothing but ASCII letters, digits and the characters of extra.
func only(text, extra string) bool {
	for i := range len(text) {
		if !isAlnum(text[i]) && strings.IndexByte(extra, text[i]) < 0 {
			return false
		}
	}
	return true
}

// commentText keeps what cannot end a comment or begin another, in any language here.
func commentText(value string) string {
	return strings.Map(func(r rune) rune {
		if r < 0x80 && !only(string(r), " _.,:+=@-") {
			return '?'
		}
		return r
	}, value)
}
