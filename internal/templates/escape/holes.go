package escape

import (
	"fmt"
	"iter"
	"strconv"
	"strings"
)

// A hole is a piece that must be escaped: a trigger's text, or what went through the quote
// filter. To learn what surrounds each, the script is read once with a stand-in word in every hole.
type hole struct {
	Piece
	value  string // The text to deliver.
	stays  bool   // Text delivers value as it is, and so needs no escaping.
	before string // The script's text since the previous hole.
	at     int    // Where the stand-in begins in script.sketch.

	written string // The escaped value.
	// start and end are where that lies in the finished script.
	start, end int
}

func (p Piece) isHole() bool { return p.rewrite != notFromTrigger || p.quoted != nil }

// words is the text of the items, with a space between each two.
func (q quotation) words() string {
	texts := make([]string, len(q))
	for i, item := range q {
		texts[i] = item.text
	}
	return strings.Join(texts, " ")
}

type script struct {
	holes  []*hole
	tail   string // The text after the last hole.
	sketch string // The script with stand-ins.
	prefix string // A stand-in is this, the hole's index, and "x".
	// passedOn lists, in order, the parts of the sketch that a task made or that a tag printed.
	passedOn []extent
}

// extent is where a piece lies in a text.
type extent struct {
	Piece
	start, end int
}

// refusal says that a value cannot be made safe where it stands.
type refusal struct {
	piece         Piece
	where, remedy string
}

// Error names the value and never shows it: it may be large, or a secret.
func (r *refusal) Error() string {
	source, risk := "the run's trigger", "if whoever may trigger this DAG may also run code"
	if strings.Contains(r.piece.label, ofAnswer) {
		source, risk = "a person", "if whoever may answer may also run code"
	}
	switch {
	case r.piece.rewrite == notFromTrigger:
		return fmt.Sprintf("| quote cannot quote this value %s; %s", r.where, r.remedy)
	case r.piece.Origin == Built:
		return fmt.Sprintf("code that a task built holds %s, which comes from %s and cannot stand safely %s; "+
			"%s, or print it from a template with | safe %s", r.piece.label, source, r.where, r.remedy, risk)
	}
	text := fmt.Sprintf("this value comes from %s and cannot stand safely %s; %s, or add | safe %s", source, r.where, r.remedy, risk)
	if r.piece.label != "" {
		text += " (the value is from " + r.piece.label + ")"
	}
	return text
}

func (h *hole) refuse(where, remedy string) error {
	return &refusal{piece: h.Piece, where: where, remedy: remedy}
}

// keep lets the hole stay as it is written, if it may. Its place has read that text as value.
func (h *hole) keep(value string) {
	if h.rewrite > always {
		h.value, h.stays = value, true
	}
}

// kept returns the text of a hole that stays as it is written.
func (h *hole) kept() string {
	if h.stays {
		return h.Text
	}
	return ""
}

// checkRewrite refuses a hole that needs escaping and must not be changed.
func (h *hole) checkRewrite(inQuotes bool, remedy string) error {
	switch {
	case inQuotes && h.rewrite == never:
		return h.refuse("inside quotes that it would end or be expanded in", remedy)
	case !inQuotes && h.rewrite >= ifQuoted:
		return h.refuse("outside quotes, where it would be read as code", remedy)
	}
	return nil
}

func newScript(pieces []Piece) *script {
	sc := &script{}
	var text, all strings.Builder
	for _, piece := range pieces {
		if !piece.isHole() {
			text.WriteString(piece.Text)
			all.WriteString(piece.Text)
			continue
		}
		h := &hole{Piece: piece, value: piece.Text, before: text.String()}
		if piece.quoted != nil {
			h.value = piece.quoted.words()
		}
		sc.holes = append(sc.holes, h)
		text.Reset()
	}
	sc.tail = text.String()
	// The Z's set the prefix apart from anything in the script, however it was written.
	for sc.prefix = "holeZ"; strings.Contains(all.String(), sc.prefix); {
		sc.prefix += strings.Repeat("Z", len(sc.prefix))
	}
	text.Reset()
	for i, h := range sc.holes {
		text.WriteString(h.before)
		h.at = text.Len()
		text.WriteString(sc.standIn(i))
	}
	sc.sketch = text.String() + sc.tail
	sc.notePassedOn(pieces)
	return sc
}

func (sc *script) notePassedOn(pieces []Piece) {
	at, holes := 0, 0
	for _, piece := range pieces {
		if piece.isHole() {
			at += len(sc.standIn(holes))
			holes++
			continue
		}
		if piece.cutFrom != "" && piece.Text != "" {
			sc.passedOn = append(sc.passedOn, extent{piece, at, at + len(piece.Text)})
		}
		at += len(piece.Text)
	}
}

func (sc *script) standIn(hole int) string { return sc.prefix + strconv.Itoa(hole) + "x" }

// split yields the index of each stand-in in text with the text before it, and at last -1 with the text that is left.
func (sc *script) split(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		chunks := strings.Split(text, sc.prefix)
		before := chunks[0]
		for _, chunk := range chunks[1:] {
			digits, after, _ := strings.Cut(chunk, "x")
			i, err := strconv.Atoi(digits)
			if err != nil || i < 0 || i >= len(sc.holes) { // The script's own text spells the prefix once its quotes are gone.
				before += chunk
				continue
			}
			if !yield(i, before) {
				return
			}
			before = after
		}
		yield(-1, before)
	}
}

// holesIn returns the indexes of the stand-ins in text.
func (sc *script) holesIn(text string) []int {
	var found []int
	for i := range sc.split(text) {
		if i >= 0 {
			found = append(found, i)
		}
	}
	return found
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
		h.written = text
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
