// Package jinja is the Jinja template language with Python's values, as Jinja2 3.1 runs it
// with StrictUndefined and the do extension. It does no I/O and never reflects over Go values.
//
// Three things set it apart from a general engine. What it lacks is an error from Parse, never
// a wrong value. Every render is bounded in steps, depth and memory, checked before the work is
// done. And values can be marked: whatever derives from a marked value is marked too, and the
// output says which of its parts are, so that a caller can escape them (see marks.go).
//
// Failures travel as panics of a private type, as in encoding/json's encoder, and become errors
// at Parse, Render and Native. Functions and objects that callers supply use Fail.
package jinja

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Error is a failure at a place in a template.
type Error struct {
	Line, Column int // From 1; columns count characters.
	Err          error
}

func (e *Error) Error() string {
	return fmt.Sprintf("line %d, column %d: %v", e.Line, e.Column, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

type failure struct{ err error }

// Fail ends the render with an error. It may be called only from within a render.
func Fail(format string, args ...any) {
	panic(fail(format, args...))
}

// fail is for the places where the compiler has to see the panic.
func fail(format string, args ...any) failure {
	return failure{fmt.Errorf(format, args...)}
}

// catch runs f and returns its failure. Any other panic is a bug, and goes on.
func catch(f func()) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case failure:
			err = r.err
		default:
			panic(r)
		}
	}()
	f()
	return nil
}

// Env is what a caller adds to the language.
type Env struct {
	Filters map[string]Func
	// IsMethod, if set, tells whether any of the caller's objects has a method of that name.
	// Parse refuses a call to a method that nothing has.
	IsMethod func(name string) bool
}

// Template is a parsed template. It may be rendered concurrently.
type Template struct {
	env  *Env
	src  string
	body []*stmt
}

// Normalize does to a source what Jinja does before it looks for tags: line ends become \n,
// and one at the very end is dropped. For a text with no tags, that is all of rendering.
func Normalize(src string) string {
	if strings.Contains(src, "\r") {
		src = strings.ReplaceAll(strings.ReplaceAll(src, "\r\n", "\n"), "\r", "\n")
	}
	return strings.TrimSuffix(src, "\n")
}

// Parse parses src. Its error is an *Error.
func (env *Env) Parse(src string) (*Template, error) {
	t := &Template{env: env, src: Normalize(src)}
	p := &parser{env: env, lexer: lexer{src: t.src}}
	err := catch(func() {
		p.scan()
		t.body, _ = p.block(nil)
	})
	if err != nil {
		return nil, t.ErrorAt(p.blame, err)
	}
	return t, nil
}

// ErrorAt places err at an offset that a Part, a Piece or a Reference gave.
func (t *Template) ErrorAt(offset int, err error) *Error {
	before := t.src[:offset]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return &Error{Line: strings.Count(before, "\n") + 1, Column: utf8.RuneCountInString(line) + 1, Err: err}
}

// Render returns the output, cut where marks begin and end.
func (t *Template) Render(s *Session) ([]Part, error) {
	var parts []Part
	err := t.run(s, false, func(out *builder) { parts = out.parts() })
	return parts, err
}

// Native renders as Jinja's NativeEnvironment does, and returns the value as JSON: a lone
// output keeps its type, and text that reads as a Python literal becomes that value.
// With trim, the white space around the output does not count.
func (t *Template) Native(s *Session, trim bool) ([]byte, error) {
	var data []byte
	err := t.run(s, true, func(out *builder) {
		v := out.first
		if out.pieces > 1 {
			v = out.value()
		}
		if text, ok := v.v.(string); ok {
			if trim {
				text = strings.TrimFunc(text, isSpace)
			}
			v = s.literal(text)
		}
		e := jsonEncoder{out: builder{s: s, limit: s.MaxOutput}, comma: ",", colon: ":", wire: true}
		e.encode(v, 0)
		data = []byte(e.out.text.String())
	})
	return data, err
}

func (t *Template) run(s *Session, native bool, finish func(out *builder)) error {
	s.env, s.offset, s.depth = t.env, 0, 0
	err := catch(func() {
		out := &builder{s: s, limit: s.MaxOutput, native: native}
		s.exec(t.body, &scope{}, out)
		finish(out)
	})
	if err != nil {
		return t.ErrorAt(s.offset, err)
	}
	return nil
}
