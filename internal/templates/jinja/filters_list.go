package jinja

import (
	"math/rand/v2"
	"slices"
	"strings"
)

// The filters here only move values around, so each value keeps its own mark.

// getter follows a path such as "a.b.0", or yields the item itself if the path is None.
// The fallback, if given, stands in for what is undefined.
func (s *Session) getter(path, fallback Value) func(Value) Value {
	var keys []Value
	if text, ok := path.v.(string); ok {
		for part := range strings.SplitSeq(text, ".") {
			s.reserve(2, valueSize)
			keys = append(keys, pathKey(part).from(path))
		}
	} else if !path.IsNone() {
		keys = append(keys, path)
	}
	return func(v Value) Value {
		s.step(1 + len(keys))
		for _, key := range keys {
			v = s.member(v, key, false)
			if v.isUndefined() && !fallback.IsNone() {
				v = fallback
			}
		}
		return v
	}
}

// sortKey is getter for comparing, where Jinja ignores case unless it is told otherwise.
func (s *Session) sortKey(path, fallback, caseSensitive Value) func(Value) Value {
	get := s.getter(path, fallback)
	return func(item Value) Value {
		v := get(item)
		if text, ok := v.v.(string); ok && !caseSensitive.Truth() {
			return s.recase(text, lower)
		}
		return v
	}
}

func (s *Session) sort(items []Value, reverse bool, key func(Value) Value) {
	s.reserve(len(items), 2*valueSize)
	keyed := make([][2]Value, len(items))
	for i, item := range items {
		keyed[i] = [2]Value{key(item), item}
	}
	slices.SortStableFunc(keyed, func(a, b [2]Value) int {
		if reverse {
			a, b = b, a
		}
		return s.order(a[0], b[0])
	})
	for i := range items {
		items[i] = keyed[i][1]
	}
}

func filterItems(c *Call) Value {
	v := c.Bind("value")[0]
	if v.isUndefined() {
		return c.S.list(kindGenerator)
	}
	return c.S.list(kindGenerator, c.S.pairs(v)...)
}

func randomIndex(n int) int { return rand.IntN(n) }

func pick(index func(n int) int) builtin {
	return moves(func(c *Call) Value {
		v := c.Bind("seq")[0]
		var items []Value
		if l, ok := v.v.(*list); ok {
			items = l.items
		} else {
			items = c.S.Items(v)
		}
		if len(items) == 0 {
			return Undefined("there is no %s item: the sequence is empty", c.name)
		}
		return items[index(len(items))].from(v)
	})
}

func filterReverse(c *Call) Value {
	v := c.Bind("value")[0]
	if _, ok := v.v.(string); ok {
		return c.S.slice(v, Value{}, Value{}, Of(-1))
	}
	items, kind := c.S.Items(v), kindGenerator
	slices.Reverse(items)
	if v.TypeName() == string(kindGenerator) {
		kind = kindList
	}
	return c.S.list(kind, items...)
}

// mapped returns what f makes of each item of v.
func (s *Session) mapped(v Value, f func(Value) Value) []Value {
	items := s.Items(v)
	for i, item := range items {
		items[i] = f(item)
	}
	return items
}

func filterJoin(c *Call) Value {
	a := c.Bind("value", "d?", "attribute?")
	return c.S.join(a[1].Or(""), c.S.mapped(a[0], c.S.getter(a[2], Value{})))
}

// forward is the call that map and select make for one item: theirs, less its first arguments.
func (c *Call) forward(name string, item Value, skip int) *Call {
	return &Call{S: c.S, name: name, Args: append([]Value{item}, c.Args[skip:]...), keywords: c.keywords}
}

func filterMap(c *Call) Value {
	s := c.S
	var apply func(Value) Value
	if len(c.Args) == 1 {
		a := c.Bind("value", "attribute", "default?")
		apply = s.getter(a[1], a[2])
	} else {
		name := c.Args[1].AsString()
		filter := s.env.filter(name)
		apply = func(item Value) Value { return s.invoke(filter, c.forward(name, item, 2)).from(c.Args[1]) }
	}
	if !c.Args[0].Truth() {
		return s.list(kindGenerator)
	}
	return s.list(kindGenerator, s.mapped(c.Args[0], apply)...)
}

func selecting(keep, byAttribute bool) builtin {
	return moves(func(c *Call) Value {
		at, path := 1, Value{}
		if byAttribute {
			if len(c.Args) < 2 {
				Fail("%s needs the name of an attribute", c.name)
			}
			at, path = 2, c.Args[1]
		}
		get, holds := c.S.getter(path, Value{}), Value.Truth
		if at < len(c.Args) {
			name := c.Args[at].AsString()
			test := findTest(name)
			holds = func(v Value) bool { return test(c.forward(name, v, at+1)) }
		}
		if !c.Args[0].Truth() {
			return c.S.list(kindGenerator)
		}
		kept := slices.DeleteFunc(c.S.Items(c.Args[0]), func(item Value) bool { return holds(get(item)) != keep })
		return c.S.list(kindGenerator, kept...)
	})
}

func filterSort(c *Call) Value {
	s, a := c.S, c.Bind("value", "reverse?", "case_sensitive?", "attribute?")
	var keys []func(Value) Value
	if paths, ok := a[3].v.(string); ok {
		for path := range strings.SplitSeq(paths, ",") {
			keys = append(keys, s.sortKey(Of(path), Value{}, a[2]))
		}
	} else {
		keys = append(keys, s.sortKey(a[3], Value{}, a[2]))
	}
	items := s.Items(a[0])
	s.sort(items, a[1].Truth(), func(item Value) Value {
		if len(keys) == 1 {
			return keys[0](item)
		}
		parts := s.room(len(keys))
		for _, key := range keys {
			parts = append(parts, key(item))
		}
		return s.list(kindList, parts...)
	})
	return s.list(kindList, items...)
}

func filterDictSort(c *Call) Value {
	a := c.Bind("value", "case_sensitive?", "by?", "reverse?")
	by := slices.Index([]string{"key", "value"}, a[2].Or("key").AsString())
	if by < 0 {
		Fail("dictsort sorts by key or by value")
	}
	pairs := c.S.pairs(a[0])
	c.S.sort(pairs, a[3].Truth(), c.S.sortKey(Of(by), Value{}, a[1]))
	return c.S.list(kindList, pairs...)
}

func filterGroupBy(c *Call) Value {
	s, a := c.S, c.Bind("value", "attribute", "default?", "case_sensitive?")
	key, label := s.sortKey(a[1], a[2], a[3]), s.getter(a[1], a[2])
	items := s.Items(a[0])
	s.sort(items, false, key)
	var groups []Value
	for len(items) > 0 {
		n, first := 1, key(items[0])
		for n < len(items) && s.equal(first, key(items[n])) {
			n++
		}
		group := NamedTuple([]string{"grouper", "list"}, label(items[0]), s.list(kindList, items[:n:n]...))
		groups, items = append(groups, group), items[n:]
	}
	return s.list(kindList, groups...)
}

func filterUnique(c *Call) Value {
	s, a := c.S, c.Bind("value", "case_sensitive?", "attribute?")
	key, seen := s.sortKey(a[2], Value{}, a[1]), &Dict{}
	return s.list(kindGenerator, slices.DeleteFunc(s.Items(a[0]), func(item Value) bool {
		before := len(seen.keys)
		s.store(seen, key(item), Value{})
		return len(seen.keys) == before
	})...)
}

func extreme(sign int) builtin {
	return moves(func(c *Call) Value {
		a := c.Bind("value", "case_sensitive?", "attribute?")
		items, key := c.S.Items(a[0]), c.S.sortKey(a[2], Value{}, a[1])
		if len(items) == 0 {
			return Undefined("there is no %s: the sequence is empty", c.name)
		}
		return slices.MaxFunc(items, func(x, y Value) int { return sign * c.S.order(key(x), key(y)) })
	})
}

func filterSum(c *Call) Value {
	a := c.Bind("iterable", "attribute?", "start?")
	total := a[2].Or(0)
	for _, item := range c.S.mapped(a[0], c.S.getter(a[1], Value{})) {
		total = c.S.binary("+", total, item)
	}
	return total
}

// positive reads the size that batch and slice take.
func positive(v Value) int {
	n := v.AsInt()
	if n <= 0 {
		Fail("the size must be at least 1")
	}
	return n
}

func filterBatch(c *Call) Value {
	s, a := c.S, c.Bind("value", "linecount", "fill_with?")
	size := positive(a[1])
	var batches []Value
	for batch := range slices.Chunk(s.Items(a[0]), size) {
		if !a[2].IsNone() {
			s.reserve(size-len(batch), 2*valueSize)
			batch = append(batch, slices.Repeat(a[2:], size-len(batch))...)
		}
		batches = append(batches, s.list(kindList, batch...))
	}
	return s.list(kindGenerator, batches...)
}

func filterSlice(c *Call) Value {
	s, a := c.S, c.Bind("value", "slices", "fill_with?")
	items, count := s.Items(a[0]), positive(a[1])
	size, longer := len(items)/count, len(items)%count
	columns := s.room(count)
	for i := range count {
		n := size
		if i < longer {
			n++
		}
		column := items[:n:n]
		items = items[n:]
		if i >= longer && !a[2].IsNone() {
			column = append(column, a[2])
		}
		columns = append(columns, s.list(kindList, column...))
	}
	return s.list(kindGenerator, columns...)
}
