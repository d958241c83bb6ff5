package jinja

import "slices"

func (s *Session) exec(body []*stmt, sc *scope, out *builder) {
	s.enter()
	defer s.leave()
	for _, st := range body {
		s.step(1)
		s.offset = st.offset
		switch st.kind {
		case stmtText:
			out.emit(Of(st.text))
		case stmtOutput:
			v := s.eval(st.value, sc).defined()
			s.offset = st.offset
			out.print(v)
		case stmtDo:
			s.eval(st.value, sc)
		case stmtSet:
			s.assign(st.target, s.eval(st.value, sc), sc)
		case stmtIf:
			s.exec(s.branch(st, sc), sc, out)
		case stmtFor:
			s.loop(st, sc, out)
		case stmtWith:
			inner := &scope{parent: sc}
			s.assign(st.target, s.eval(st.value, sc), inner)
			s.exec(st.body, inner, out)
		case stmtMacro:
			run := func(c *Call) Value { return s.callMacro(st, sc, c) }
			s.reserve(4, entrySize) // The macro keeps its scope alive.
			sc.set(st.text, Value{v: &function{name: st.text, builtin: builtin{run: run, keepsMarks: true}}})
		}
	}
}

// branch picks the body that an if, with its chain of elifs, runs.
func (s *Session) branch(st *stmt, sc *scope) []*stmt {
	for !s.eval(st.value, sc).Truth() {
		if len(st.orElse) != 1 || st.orElse[0].kind != stmtIf {
			return st.orElse
		}
		st = st.orElse[0]
	}
	return st.body
}

func (s *Session) assign(target *expr, v Value, sc *scope) {
	switch target.kind {
	case exprName:
		sc.set(target.name, v)
	case exprTuple:
		for i, item := range s.unpack(v, len(target.args)) {
			s.assign(target.args[i], item, sc)
		}
	default:
		space, ok := s.eval(target.args[0], sc).defined().v.(*namespace)
		if !ok {
			Fail("only a namespace() can have its attributes set")
		}
		space.attrs.Set(target.name, v)
	}
}

func (s *Session) unpack(v Value, n int) []Value {
	items := s.Items(v)
	if len(items) != n {
		Fail("expected %d values to unpack but got %d", n, len(items))
	}
	return items
}

func (s *Session) loop(st *stmt, sc *scope, out *builder) {
	items := s.Items(s.eval(st.value, sc))
	if st.filter != nil {
		inner := &scope{parent: sc}
		items = slices.DeleteFunc(items, func(item Value) bool {
			s.assign(st.target, item, inner)
			return !s.eval(st.filter, inner).Truth()
		})
	}
	if len(items) == 0 {
		s.exec(st.orElse, &scope{parent: sc}, out)
		return
	}
	state := &loopState{items: items}
	inner := &scope{parent: sc}
	for i, item := range items {
		// What one pass sets, the next does not see.
		clear(inner.vars)
		state.index = i
		inner.set("loop", Of(state))
		s.assign(st.target, item, inner)
		s.exec(st.body, inner, out)
	}
}

// loopState is the name loop.
type loopState struct {
	items    []Value
	index    int
	lastSeen *Value // For changed().
}

func (*loopState) TypeName() string { return "loop" }

func (l *loopState) Attr(s *Session, name string) (Value, bool) {
	var v any
	switch n := len(l.items); name {
	case "index":
		v = l.index + 1
	case "index0":
		v = l.index
	case "revindex":
		v = n - l.index
	case "revindex0":
		v = n - l.index - 1
	case "first":
		v = l.index == 0
	case "last":
		v = l.index == n-1
	case "length":
		v = n
	case "depth":
		v = 1
	case "depth0":
		v = 0
	case "previtem":
		return l.items[max(l.index-1, 0)], l.index > 0
	case "nextitem":
		return l.items[min(l.index+1, n-1)], l.index < n-1
	case "cycle":
		v = func(c *Call) Value {
			if len(c.Args) == 0 {
				Fail("cycle() needs values to cycle through")
			}
			return c.Args[l.index%len(c.Args)]
		}
	case "changed":
		v = func(c *Call) Value {
			previous := l.lastSeen
			l.lastSeen = new(s.list(kindTuple, c.Args...))
			return Of(previous == nil || !s.equal(*previous, *l.lastSeen))
		}
	default:
		return Value{}, false
	}
	return Of(v), true
}

func (s *Session) callMacro(macro *stmt, outer *scope, c *Call) Value {
	names := make([]string, len(macro.target.args))
	s.step(len(names))
	for i, param := range macro.target.args {
		names[i] = param.name + "?"
	}
	inner := &scope{parent: outer}
	for i, v := range c.Bind(names...) {
		name := macro.target.args[i].name
		switch fallback := macro.value.args[i]; {
		case v.Given():
		case fallback != nil:
			v = s.eval(fallback, inner)
		default:
			v = Undefined("%s() was called without %s", macro.text, name)
		}
		inner.set(name, v)
	}
	return s.capture(macro.body, inner)
}

// capture renders body into a string.
func (s *Session) capture(body []*stmt, sc *scope) Value {
	offset := s.offset
	out := &builder{s: s}
	s.exec(body, sc, out)
	s.offset = offset
	return out.value()
}
