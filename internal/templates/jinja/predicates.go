package jinja

import "slices"

// A test is what follows "is", or what select and reject name.
type test func(c *Call) bool

var tests map[string]test

func init() {
	tests = map[string]test{
		"defined":     about(func(v Value) bool { return !v.isUndefined() }),
		"undefined":   about(Value.isUndefined),
		"none":        about(Value.IsNone),
		"true":        about(func(v Value) bool { return v.v == true }),
		"false":       about(func(v Value) bool { return v.v == false }),
		"number":      about(Value.IsNumber),
		"boolean":     ofType("bool"),
		"integer":     ofType("int"),
		"float":       ofType("float"),
		"string":      ofType("str"),
		"mapping":     ofType("dict"),
		"sequence":    ofType("str", "dict", "list", "tuple", "range"),
		"iterable":    about(isIterable),
		"callable":    about(isCallable),
		"odd":         func(c *Call) bool { return c.S.leaves(c.Bind("value")[0], Of(2), 1) },
		"even":        func(c *Call) bool { return c.S.leaves(c.Bind("value")[0], Of(2), 0) },
		"divisibleby": func(c *Call) bool { a := c.Bind("value", "num"); return c.S.leaves(a[0], a[1], 0) },
		"lower":       inCase(isLower),
		"upper":       inCase(isUpper),
		"sameas":      sameAs,
		"in":          comparing("in"),
	}
	for operator, names := range map[string][]string{
		"==": {"eq", "equalto"}, "!=": {"ne"}, "<": {"lt", "lessthan"}, "<=": {"le"}, ">": {"gt", "greaterthan"}, ">=": {"ge"},
	} {
		for _, name := range append(names, operator) {
			tests[name] = comparing(operator)
		}
	}
}

func findTest(name string) test {
	t, ok := tests[name]
	if !ok {
		Fail("the test %s is unknown or not supported", clip(name))
	}
	return t
}

func about(holds func(Value) bool) test {
	return func(c *Call) bool { return holds(c.Bind("value")[0]) }
}

func ofType(names ...string) test {
	return about(func(v Value) bool { return slices.Contains(names, v.TypeName()) })
}

func inCase(holds func(string) bool) test {
	return func(c *Call) bool {
		text := c.S.Str(c.Bind("value")[0])
		c.S.step(len(text) / 16)
		return holds(text)
	}
}

func comparing(operator string) test {
	return func(c *Call) bool {
		a := c.Bind("value", "other")
		return c.S.compare(operator, a[0], a[1])
	}
}

func isIterable(v Value) bool {
	switch v.defined().v.(type) {
	case string, *list, *Dict:
		return true
	}
	return false
}

func isCallable(v Value) bool {
	switch v.v.(type) {
	case *function, caller, undefined:
		return true
	}
	return false
}

// leaves tells whether dividing v leaves that remainder.
func (s *Session) leaves(v, divisor Value, remainder int) bool {
	return s.equal(s.binary("%", v, divisor), Of(remainder))
}

func sameAs(c *Call) bool {
	a := c.Bind("value", "other")
	if text, ok := a[0].v.(string); ok {
		c.S.scan(len(text))
	}
	return a[0].v == a[1].v
}
