package jinja

import "slices"

var listMethods, dictMethods, globals map[string]builtin

func init() {
	listMethods = map[string]builtin{
		"append":  editList(func(c *Call, l *list) { c.S.insert(l, len(l.items), c.Bind("object")...) }),
		"extend":  editList(func(c *Call, l *list) { c.S.insert(l, len(l.items), c.S.Items(c.Bind("iterable")[0])...) }),
		"insert":  editList(listInsert),
		"remove":  editList(func(c *Call, l *list) { c.S.cut(l, c.S.indexOf(l, c.Bind("value")[0])) }),
		"clear":   editList(func(c *Call, l *list) { c.Bind(); l.items = nil }),
		"reverse": editList(func(c *Call, l *list) { c.Bind(); c.S.step(len(l.items) / 8); slices.Reverse(l.items) }),
		"sort": editList(func(c *Call, l *list) {
			c.S.sort(l.items, c.Bind("reverse?")[0].Truth(), func(v Value) Value { return v })
		}),
		"pop":   moves(listPop),
		"copy":  moves(func(c *Call) Value { c.Bind(); return c.S.list(kindList, c.S.Items(c.self)...) }),
		"index": computes(func(c *Call) Value { return Of(c.S.indexOf(c.self.v.(*list), c.Bind("value")[0])) }),
		"count": computes(listCount),
	}
	dictMethods = map[string]builtin{
		"get":        moves(dictGet),
		"pop":        moves(dictPop),
		"setdefault": moves(dictSetDefault),
		"update":     moves(func(c *Call) Value { c.S.update(c.self.v.(*Dict), c); return Value{} }),
		"keys":       moves(func(c *Call) Value { c.Bind(); return c.S.list(kindKeys, c.S.Items(c.self)...) }),
		"items":      moves(func(c *Call) Value { c.Bind(); return c.S.list(kindItems, c.S.pairs(c.self)...) }),
		"values":     moves(dictValues),
		"copy":       moves(dictCopy),
		"clear":      moves(func(c *Call) Value { c.Bind(); *c.self.v.(*Dict) = Dict{}; return Value{} }),
	}
	globals = map[string]builtin{
		"range":     computes(newRange),
		"dict":      moves(func(c *Call) Value { return Of(c.S.newDict(c)) }),
		"namespace": moves(func(c *Call) Value { return Of(&namespace{c.S.newDict(c)}) }),
		"joiner":    moves(newJoiner),
	}
}

func isMethod(name string) bool {
	return stringMethods[name].run != nil || listMethods[name].run != nil || dictMethods[name].run != nil ||
		name == "cycle" || name == "changed"
}

func editList(edit func(c *Call, l *list)) builtin {
	return moves(func(c *Call) Value {
		edit(c, c.self.v.(*list))
		return Value{}
	})
}

func (s *Session) insert(l *list, at int, values ...Value) {
	s.reserve(len(values), 2*valueSize)
	s.step((len(l.items) - at) / 8)
	s.inserting(&l.holdsMarks, values...)
	l.items = slices.Insert(l.items, at, values...)
}

func (s *Session) cut(l *list, at int) Value {
	s.step((len(l.items) - at) / 8)
	v := l.items[at]
	l.items = slices.Delete(l.items, at, at+1)
	return v
}

func (s *Session) indexOf(l *list, v Value) int {
	i := slices.IndexFunc(l.items, func(item Value) bool { return s.equal(item, v) })
	if i < 0 {
		Fail("the value is not in the list")
	}
	return i
}

func listInsert(c *Call, l *list) {
	a := c.Bind("index", "object")
	at, _ := bounds(a[0], Value{}, 1, len(l.items))
	c.S.insert(l, at, a[1])
}

func listPop(c *Call) Value {
	l, index := c.self.v.(*list), c.Bind("index?")[0].Or(-1)
	at, ok := position(int64(index.AsInt()), len(l.items))
	if !ok {
		Fail("pop() finds no item there")
	}
	return c.S.cut(l, at).from(c.self).from(index)
}

func listCount(c *Call) Value {
	v, n := c.Bind("value")[0], 0
	for _, item := range c.self.v.(*list).items {
		if c.S.equal(item, v) {
			n++
		}
	}
	return Of(n)
}

// lookup binds a key and a default, and looks the key up in the dict that is being called.
func lookup(c *Call) (key, v Value, found bool) {
	a := c.Bind("key", "default?")
	v, found = c.self.v.(*Dict).find(c.S.hash(a[0]))
	if found {
		return a[0], c.S.derive(v.from(c.self), a[0]), true
	}
	return a[0], a[1], false
}

func dictGet(c *Call) Value {
	_, v, _ := lookup(c)
	return v.Or(nil)
}

func dictPop(c *Call) Value {
	key, v, found := lookup(c)
	if found {
		c.S.remove(c.self.v.(*Dict), key)
	} else if !v.Given() {
		c.S.missing(c.self, key).defined()
	}
	return v
}

func dictSetDefault(c *Call) Value {
	key, v, found := lookup(c)
	v = v.Or(nil)
	if !found {
		d := c.self.v.(*Dict)
		c.S.inserting(&d.holdsMarks, key, v)
		c.S.store(d, key, v)
	}
	return v
}

func dictValues(c *Call) Value {
	c.Bind()
	values := c.self.v.(*Dict).values
	return c.S.list(kindValues, append(c.S.room(len(values)), values...)...).from(c.self)
}

func dictCopy(c *Call) Value {
	c.Bind()
	d := &Dict{}
	d.Overlay(c.S, c.self)
	return Of(d)
}

// pairs returns a dict's keys and values as tuples.
func (s *Session) pairs(v Value) []Value {
	d, ok := v.v.(*Dict)
	if !ok {
		panic(v.wrongType("a dict"))
	}
	pairs := s.room(len(d.keys))
	for i, key := range d.keys {
		pairs = append(pairs, s.list(kindTuple, key.from(v), d.values[i].from(v)))
	}
	return pairs
}

// newDict takes the arguments of Python's dict(): a dict or pairs, then names.
func (s *Session) newDict(c *Call) *Dict {
	if len(c.Args) > 1 {
		Fail("%s() takes at most one argument without a name", c.name)
	}
	s.reserve(1, entrySize)
	d := &Dict{}
	for _, source := range c.Args {
		if _, ok := source.v.(*Dict); ok {
			d.Overlay(s, source)
			continue
		}
		for _, item := range s.Items(source) {
			pair := s.unpack(item, 2)
			s.store(d, pair[0], pair[1])
		}
	}
	d.Overlay(s, Of(&c.keywords))
	return d
}

func (s *Session) update(d *Dict, c *Call) {
	other := Of(s.newDict(c))
	s.inserting(&d.holdsMarks, other)
	d.Overlay(s, other)
}

func newRange(c *Call) Value {
	a := c.Bind("start", "stop?", "step?")
	start, stop, step := 0, a[0].AsInt(), a[2].Or(1).AsInt()
	if a[1].Given() {
		start, stop = stop, a[1].AsInt()
	}
	if step == 0 {
		Fail("a range's step cannot be zero")
	}
	count := (stop - start + step - 1) / step
	if step < 0 {
		count = (stop - start + step + 1) / step
	}
	if count > maxRange {
		Fail("a range may have at most %d numbers", maxRange)
	}
	items := c.S.room(max(count, 0))
	for i := range count {
		items = append(items, Of(start+i*step))
	}
	return c.S.list(kindRange, items...)
}

// namespace is the one thing whose attributes a template can set. It cannot be printed, so what
// it holds comes out only through Attr, with its marks.
type namespace struct{ attrs *Dict }

func (*namespace) TypeName() string { return "namespace" }

func (n *namespace) Attr(_ *Session, name string) (Value, bool) { return n.attrs.Get(name) }

func newJoiner(c *Call) Value {
	separator, next := c.Bind("sep?")[0].Or(", "), Of("")
	c.S.reserve(1, entrySize)
	return Value{v: &function{name: "joiner", builtin: moves(func(*Call) Value {
		v := next
		next = separator
		return v
	})}}
}
