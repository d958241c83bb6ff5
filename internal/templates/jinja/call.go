package jinja

import (
	"slices"
	"strings"
)

// Func is a function, a method or a filter. A filter's subject is its first argument.
type Func func(c *Call) Value

// Call holds the arguments of one call.
type Call struct {
	S    *Session
	Args []Value

	name     string
	self     Value // The string, list or dict that a method was called on.
	keywords Dict
}

type builtin struct {
	run Func
	// keepsMarks says that run itself carries marks from its inputs to its result, and deals
	// with undefined ones. Otherwise the result is marked if any input is.
	keepsMarks bool
}

// computes and moves declare builtins: one that makes new values, and one that keeps marks.
func computes(run Func) builtin { return builtin{run: run} }
func moves(run Func) builtin    { return builtin{run: run, keepsMarks: true} }

type function struct {
	builtin
	name string
	self Value
}

// Bind matches the arguments to parameters, by position or by name. A parameter that ends in ?
// is optional: see Value.Given and Value.Or.
func (c *Call) Bind(params ...string) []Value {
	if len(c.Args) > len(params) {
		Fail("%s() takes at most %d arguments but got %d", c.name, len(params), len(c.Args))
	}
	bound := make([]Value, len(params))
	named := 0
	for i, param := range params {
		name, optional := strings.CutSuffix(param, "?")
		v, given := c.keywords.Get(name)
		switch {
		case given && i < len(c.Args):
			Fail("%s() got %s twice", c.name, name)
		case given:
			named++
		case i < len(c.Args):
			v = c.Args[i]
		default:
			v = Value{v: omitted{}}
			if !optional {
				c.checkKeywords(params)
				Fail("%s() needs the argument %s", c.name, name)
			}
		}
		bound[i] = v
	}
	if named < len(c.keywords.keys) {
		c.checkKeywords(params)
	}
	return bound
}

func (c *Call) checkKeywords(params []string) {
	for _, name := range c.keywords.Keys() {
		if !slices.Contains(params, name) && !slices.Contains(params, name+"?") {
			Fail("%s() has no argument %s; it takes (%s)", c.name, clip(name), strings.ReplaceAll(strings.Join(params, ", "), "?", ""))
		}
	}
}

func (s *Session) evalCall(e *expr, sc *scope) Value {
	c := &Call{S: s, name: e.name}
	head := s.eval(e.args[0], sc)
	if e.kind != exprCall {
		c.Args = append(c.Args, head)
	}
	for _, arg := range e.args[1:] {
		switch arg.kind {
		case exprKeyword:
			c.keywords.Set(arg.name, s.eval(arg.args[0], sc))
		case exprStar:
			c.Args = append(c.Args, s.Items(s.eval(arg.args[0], sc))...)
		case exprStarStar:
			c.keywords.Overlay(s, s.eval(arg.args[0], sc))
		default:
			c.Args = append(c.Args, s.eval(arg, sc))
		}
	}
	s.offset = e.offset
	switch e.kind {
	case exprFilter:
		return s.invoke(s.env.filter(e.name), c)
	case exprTest:
		return Of(findTest(e.name)(c))
	}
	switch f := head.defined().v.(type) {
	case *function:
		c.name, c.self = f.name, f.self.from(head)
		if f.self.v != nil {
			return s.invoke(f.builtin, c)
		}
		return s.invoke(f.builtin, c).from(head)
	case caller:
		c.name = head.TypeName()
		return s.invoke(computes(f.Call), c).from(head)
	}
	panic(fail("%s cannot be called", head.TypeName()))
}

func (s *Session) invoke(b builtin, c *Call) Value {
	s.step(1 + len(c.Args))
	if b.keepsMarks {
		return b.run(c)
	}
	inputs := slices.Concat(c.Args, c.keywords.keys, c.keywords.values, []Value{c.self})
	for _, v := range inputs {
		if text, ok := v.defined().v.(string); ok {
			s.scan(len(text))
		}
	}
	return s.derive(b.run(c), inputs...)
}

// Returning adapts a function that returns anything that Of takes.
func Returning(f func(c *Call) any) Func {
	return func(c *Call) Value { return Of(f(c)) }
}
