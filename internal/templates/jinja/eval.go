package jinja

import (
	"slices"
	"strings"
	"unicode/utf8"
)

func (s *Session) eval(e *expr, sc *scope) Value {
	s.enter()
	defer s.leave()
	switch e.kind {
	case exprConst:
		return e.value
	case exprName:
		s.offset = e.offset
		return s.resolve(e.name, sc)
	case exprAnd, exprOr:
		if left := s.eval(e.args[0], sc); left.Truth() == (e.kind == exprOr) {
			return left
		}
		return s.eval(e.args[1], sc)
	case exprIf:
		if s.eval(e.args[1], sc).Truth() {
			return s.eval(e.args[0], sc)
		}
		if e.args[2] == nil {
			return Value{v: undefined{why: "the inline if is false and has no else", lenient: true}}
		}
		return s.eval(e.args[2], sc)
	case exprCompare:
		return Of(s.comparisons(e, sc))
	case exprCall, exprFilter, exprTest:
		return s.evalCall(e, sc).read()
	case exprItem:
		if e.args[0].kind == exprCall {
			return s.itemOfCall(e, sc)
		}
	case exprBlock:
		return s.capture(e.body, &scope{parent: sc})
	}
	args := make([]Value, len(e.args))
	for i, arg := range e.args {
		if arg != nil {
			args[i] = s.eval(arg, sc)
		}
	}
	s.offset = e.offset
	return s.combine(e, args)
}

// combine evaluates the nodes whose operands are all evaluated first.
func (s *Session) combine(e *expr, args []Value) Value {
	switch e.kind {
	case exprList:
		s.reserve(len(args), valueSize)
		return s.list(kindList, args...)
	case exprTuple:
		s.reserve(len(args), valueSize)
		return s.list(kindTuple, args...)
	case exprDict:
		return s.dict(args)
	case exprAttr:
		return s.member(args[0], Of(e.name), true)
	case exprItem:
		return s.member(args[0], args[1], false)
	case exprSlice:
		return s.slice(args[0], args[1], args[2], args[3])
	case exprUnary:
		return s.unary(e.name, args[0]).from(args[0])
	case exprBinary:
		return s.binary(e.name, args[0], args[1])
	}
	return Of(!args[0].Truth())
}

func (s *Session) comparisons(e *expr, sc *scope) bool {
	left := s.eval(e.args[0], sc)
	for _, next := range e.args[1:] {
		right := s.eval(next.args[0], sc)
		s.offset = next.offset
		if !s.compare(next.name, left, right) {
			return false
		}
		left = right
	}
	return true
}

// member is object.key if attrFirst, and else object[key]. Each falls back on the other.
func (s *Session) member(object, key Value, attrFirst bool) Value {
	if u, ok := object.v.(undefined); ok {
		Fail("%s", u.why)
	}
	name, isName := key.defined().v.(string)
	var v Value
	found := false
	if attrFirst {
		v, found = s.attr(object, name)
	}
	if !found {
		v, found = s.item(object, key)
	}
	if !found && isName && !attrFirst {
		v, found = s.attr(object, name)
	}
	if !found {
		return s.missing(object, key)
	}
	return s.derive(v.from(object), key)
}

func (s *Session) missing(object, key Value) Value {
	label := key.TypeName()
	if text, ok := key.v.(string); ok {
		label = s.Repr(Of(clip(text)))
	} else if key.IsNumber() {
		label = s.Repr(key)
	}
	what := "attribute"
	switch object.v.(type) {
	case *Dict:
		what = "key"
	case *list, string:
		if key.IsNumber() {
			what = "index"
		}
	}
	return Undefined("%s has no %s %s", object.TypeName(), what, label)
}

// clip shortens a value for an error message.
func clip(text string) string {
	const most = 80
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

func (s *Session) attr(object Value, name string) (Value, bool) {
	var methods map[string]builtin
	switch x := object.v.(type) {
	case string:
		methods = stringMethods
	case *Dict:
		methods = dictMethods
	case *list:
		if i := slices.Index(x.fields, name); i >= 0 {
			return x.items[i], true
		}
		if x.kind == kindList || x.indexable() && (name == "index" || name == "count") {
			methods = listMethods
		}
	case Object:
		v, ok := x.Attr(s, name)
		if f, isFunc := v.v.(*function); isFunc && f.name == "" {
			v.v = &function{name: name, builtin: f.builtin}
		}
		return v, ok
	}
	method, ok := methods[name]
	if !ok {
		return Value{}, false
	}
	return Value{v: &function{name: name, builtin: method, self: object}}, true
}

func (s *Session) item(object, key Value) (Value, bool) {
	if d, ok := object.v.(*Dict); ok {
		return d.find(s.hash(key))
	}
	index, ok := key.integer()
	if !ok {
		return Value{}, false
	}
	switch x := object.v.(type) {
	case *list:
		x.mustBeEager()
		if i, ok := position(index, len(x.items)); ok && x.indexable() {
			return x.items[i], true
		}
	case string:
		if i, ok := position(index, s.length(object)); ok {
			return Of(substring(x, i, i+1)), true
		}
	}
	return Value{}, false
}

// position resolves an index that may count from the end.
func position(index int64, length int) (int, bool) {
	if index < 0 {
		index += int64(length)
	}
	return int(index), 0 <= index && index < int64(length)
}

// substring cuts text by characters.
func substring(text string, start, stop int) string {
	skip := func(text string, n int) int {
		at := 0
		for ; n > 0; n-- {
			_, size := utf8.DecodeRuneInString(text[at:])
			at += size
		}
		return at
	}
	text = text[skip(text, start):]
	return text[:skip(text, stop-start)]
}

// bounds resolves a slice to its first index and its length.
func bounds(start, stop Value, step, length int) (first, count int) {
	low, high := 0, length
	if step < 0 {
		low, high = -1, length-1
	}
	resolve := func(v Value, fallback int) int {
		if v.IsNone() {
			return fallback
		}
		n := v.AsInt()
		if n < 0 {
			n += length
		}
		return min(max(n, low), high)
	}
	if step < 0 {
		first = resolve(start, high)
		return first, max(0, (first-resolve(stop, low)-step-1)/-step)
	}
	first = resolve(start, low)
	return first, max(0, (resolve(stop, high)-first+step-1)/step)
}

func (s *Session) slice(object, start, stop, stride Value) Value {
	step := 1
	if !stride.IsNone() {
		step = stride.AsInt()
		if step == 0 {
			Fail("a slice's step cannot be zero")
		}
	}
	text, isText := object.v.(string)
	l, isList := object.v.(*list)
	if !isText && (!isList || !l.indexable()) {
		panic(object.wrongType("a string or list to slice"))
	}
	first, count := bounds(start, stop, step, s.length(object))
	var result Value
	switch {
	case isList:
		items := s.room(count)
		for i := range count {
			items = append(items, l.items[first+i*step])
		}
		result = s.list(l.kind, items...)
	case step == 1:
		result = Of(substring(text, first, first+count))
	default:
		s.reserve(len(text), 9)
		runes, picked := []rune(text), make([]rune, count)
		for i := range picked {
			picked[i] = runes[first+i*step]
		}
		result = Of(string(picked))
	}
	return s.derive(result.from(object), start, stop, stride)
}
