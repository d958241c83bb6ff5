package jinja

import (
	"slices"
	"strings"
)

// How marks spread. The rule errs on the side of marking:
//
//   - What is taken out of a marked container or object is marked (Value.from), and so is what
//     is looked up by a marked key.
//   - The result of an operator, filter or call is marked if any input holds a mark at any depth.
//     A builtin escapes this only by declaring that it keeps marks itself, as those do that
//     merely move values around. Objects are not searched, so an object must give out what it
//     holds marked only through Attr, never in how it prints.
//   - A string joined from pieces remembers which spans were marked, so the template author's
//     own quotes and commas around a marked value still mean what they say.
//   - Choosing does not mark: the branch that an if takes is the author's text.
//
// A container notes when it is built whether it holds marks. Once a marked value has been put
// into an existing container (Session.mutated), the notes of the containers around that one may
// be stale, and values are searched in full.

type mark struct {
	marked bool
	spans  []span // For a string that is marked or quoted in places; nil if it is so as a whole.
}

type span struct {
	start, end int
	offset     int // Of the output tag that wrote it.
	marked     bool
	quoted     any
	safe       bool // It went through the safe filter.
}

var wholly = &mark{marked: true}

// Part is a stretch of output.
type Part struct {
	Text   string
	Marked bool
	// Quoted is the note that was given to Quote, if this part is Quote's result.
	Quoted any
	// Safe tells that the part went through the safe filter.
	Safe bool
	// Printed tells that an output tag wrote the part, as opposed to its being the template's own text.
	Printed bool
	// Offset is where the output tag stands in the source, for a printed part.
	Offset int
}

// Mark returns v marked, with everything in it.
func Mark(v Value) Value { return Value{v: v.v, mark: wholly} }

// Quote returns text, which was made from original, as a string that stays a Part of its own in
// the output. The note goes with it, so that the caller can quote anew for where it lands.
func (s *Session) Quote(text string, original Value, note any) Value {
	marked := s.isMarked(original)
	return Value{v: text, mark: &mark{marked: marked, spans: []span{{end: len(text), marked: marked, quoted: note}}}}
}

// Parts returns str(v), cut as it would be if a tag printed it.
func (s *Session) Parts(v Value) []Part {
	b := builder{s: s}
	b.print(v)
	return b.parts()
}

func (v Value) marked() bool { return v.mark != nil && v.mark.marked }

// from returns v as taken out of container.
func (v Value) from(container Value) Value {
	if container.marked() {
		return Mark(v)
	}
	return v
}

func (v Value) holdsMarks() bool {
	switch x := v.v.(type) {
	case *list:
		return x.holdsMarks || v.marked()
	case *Dict:
		return x.holdsMarks || v.marked()
	}
	return v.marked()
}

// isMarked tells whether v or anything in it is marked.
func (s *Session) isMarked(v Value) bool {
	if held := v.holdsMarks(); held || !s.mutated {
		return held
	}
	s.enter()
	defer s.leave()
	switch x := v.v.(type) {
	case *list:
		return s.anyMarked(x.items...)
	case *Dict:
		return s.anyMarked(x.keys...) || s.anyMarked(x.values...)
	}
	return false
}

func (s *Session) anyMarked(values ...Value) bool {
	for _, v := range values {
		if s.isMarked(v) {
			return true
		}
	}
	return false
}

// derive returns result, marked if any of inputs is. A result that Quote made is left alone if
// it knows that it is marked.
func (s *Session) derive(result Value, inputs ...Value) Value {
	if !s.anyMarked(inputs...) {
		return result
	}
	if m := result.mark; m != nil && len(m.spans) == 1 && m.spans[0].quoted != nil && m.spans[0].marked &&
		m.spans[0].end-m.spans[0].start == len(result.AsString()) {
		return result
	}
	return Mark(result)
}

// inserting notes that values are going into a container that already exists.
func (s *Session) inserting(holdsMarks *bool, values ...Value) {
	if s.anyMarked(values...) {
		*holdsMarks, s.mutated = true, true
	}
}

// unmark serves the safe filter. Spans that were quoted stay quoted.
func (s *Session) unmark(v Value) Value {
	text := s.Str(v)
	spans, at := []span{}, 0
	if v.mark != nil {
		s.reserve(2*len(v.mark.spans), entrySize)
		for _, sp := range v.mark.spans {
			if sp.quoted != nil {
				spans = append(spans, span{start: at, end: sp.start, safe: true})
				spans = append(spans, span{start: sp.start, end: sp.end, safe: true, quoted: sp.quoted})
				at = sp.end
			}
		}
	}
	spans = append(spans, span{start: at, end: len(text), safe: true})
	spans = slices.DeleteFunc(spans, func(sp span) bool { return sp.start == sp.end && sp.quoted == nil })
	return Value{v: text, mark: &mark{spans: spans}}
}

// builder joins text, within the limits, and keeps track of its marked spans.
type builder struct {
	s     *Session
	limit int // 0 means maxString.
	text  strings.Builder
	spans []span
	// printed holds what each output tag wrote. The spans lie within these.
	printed []span

	native bool  // Whether this is the output of Native, which needs the two below.
	pieces int   // How many texts and outputs have been written.
	first  Value // The first of them.
}

func (b *builder) write(text string) {
	b.grow(len(text))
	b.text.WriteString(text)
}

func (b *builder) repeat(text string, count int) {
	if count > 0 {
		b.s.ReserveText(count, len(text))
		b.write(strings.Repeat(text, count))
	}
}

func (b *builder) grow(n int) {
	if size := b.text.Len() + n; b.limit > 0 && size > b.limit {
		Fail("the rendered text is longer than the limit of %d bytes; pass large data in a file", b.limit)
	} else if size > maxString {
		b.s.ReserveText(1, size)
	}
	b.s.reserve(1, n)
}

// emit writes a template's text or output. Native never prints a lone value, and some could
// not be printed, so there the first waits until a second comes.
func (b *builder) emit(v Value) {
	if b.native {
		b.pieces++
		switch b.pieces {
		case 1:
			b.first = v
			return
		case 2:
			b.add(b.first)
		}
	}
	b.add(v)
}

// print writes the value of an output tag.
func (b *builder) print(v Value) {
	start := b.text.Len()
	b.emit(v)
	b.s.reserve(1, valueSize)
	b.printed = append(b.printed, span{start: start, end: b.text.Len(), offset: b.s.offset})
}

// add writes str(v).
func (b *builder) add(v Value) {
	if v.mark == nil || v.mark.spans == nil {
		b.addAs(b.s.Str(v), v)
		return
	}
	shift := b.text.Len()
	b.write(v.AsString())
	b.s.reserve(len(v.mark.spans), entrySize)
	for _, sp := range v.mark.spans {
		sp.start, sp.end, sp.offset = sp.start+shift, sp.end+shift, b.s.offset
		b.spans = append(b.spans, sp)
	}
}

// addAs writes text that was made from source.
func (b *builder) addAs(text string, source Value) {
	start := b.text.Len()
	b.write(text)
	if b.s.isMarked(source) {
		b.s.reserve(1, entrySize)
		b.spans = append(b.spans, span{start: start, end: b.text.Len(), offset: b.s.offset, marked: true})
	}
}

func (b *builder) value() Value {
	v := Of(b.text.String())
	if b.spans != nil {
		v.mark = &mark{spans: b.spans}
		for _, sp := range b.spans {
			v.mark.marked = v.mark.marked || sp.marked
		}
	}
	return v
}

func (b *builder) parts() []Part {
	var parts []Part
	text, at, spans := b.text.String(), 0, b.spans
	advance := func(end int, part Part) {
		if end > at || part.Marked || part.Quoted != nil {
			part.Text, at = text[at:end], end
			parts = append(parts, part)
		}
	}
	for _, tag := range b.printed {
		advance(tag.start, Part{})
		for ; len(spans) > 0 && spans[0].end <= tag.end; spans = spans[1:] {
			sp := spans[0]
			advance(sp.start, Part{Printed: true, Offset: tag.offset})
			advance(sp.end, Part{Printed: true, Offset: sp.offset, Marked: sp.marked, Quoted: sp.quoted, Safe: sp.safe})
		}
		advance(tag.end, Part{Printed: true, Offset: tag.offset})
	}
	advance(len(text), Part{})
	return parts
}

func (s *Session) concat(values ...Value) Value {
	b := builder{s: s}
	for _, v := range values {
		b.add(v)
	}
	return b.value()
}

func (s *Session) join(separator Value, items []Value) Value {
	b := builder{s: s}
	s.step(len(items))
	for i, item := range items {
		if i > 0 {
			b.add(separator)
		}
		b.add(item)
	}
	return b.value()
}
