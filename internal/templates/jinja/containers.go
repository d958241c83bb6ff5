package jinja

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// listKind is the Python type that a list stands for. They differ in how they print and in
// what they refuse.
type listKind string

const (
	kindList      listKind = "list"
	kindTuple     listKind = "tuple"
	kindRange     listKind = "range"
	kindKeys      listKind = "dict_keys"
	kindValues    listKind = "dict_values"
	kindItems     listKind = "dict_items"
	kindGenerator listKind = "generator" // What map, select and their kin return.
)

type list struct {
	kind       listKind
	items      []Value
	holdsMarks bool
	fields     []string // Names for a tuple's items.
}

func newList(kind listKind, items []Value) Value {
	return Value{v: &list{kind: kind, items: items, holdsMarks: slices.ContainsFunc(items, Value.holdsMarks)}}
}

// NamedTuple makes a tuple whose items are attributes too.
func NamedTuple(fields []string, items ...Value) Value {
	v := newList(kindTuple, items)
	v.v.(*list).fields = fields
	return v
}

// list makes a list of items that have been paid for.
func (s *Session) list(kind listKind, items ...Value) Value {
	s.reserve(1, entrySize)
	return newList(kind, items)
}

// room returns an empty slice with space for n items.
func (s *Session) room(n int) []Value {
	s.reserve(n, valueSize)
	s.step(n / 8)
	return make([]Value, 0, n)
}

func (l *list) indexable() bool {
	return l.kind == kindList || l.kind == kindTuple || l.kind == kindRange
}

// IsList tells whether v is a list, a tuple or any other sequence but a string.
func (v Value) IsList() bool {
	_, ok := v.v.(*list)
	return ok
}

// Items returns what a loop over v yields, in a new slice.
func (s *Session) Items(v Value) []Value {
	var source []Value
	switch x := v.defined().v.(type) {
	case *list:
		source = x.items
	case *Dict:
		source = x.keys
	case undefined:
	case string:
		s.reserve(len(x), valueSize/2)
		items := s.room(utf8.RuneCountInString(x))
		for _, r := range x {
			items = append(items, Of(string(r)).from(v))
		}
		return items
	default:
		Fail("cannot loop over %s", v.TypeName())
	}
	items := s.room(len(source))
	for _, item := range source {
		items = append(items, item.from(v))
	}
	return items
}

func (s *Session) length(v Value) int {
	switch x := v.defined().v.(type) {
	case string:
		s.scan(len(x))
		return utf8.RuneCountInString(x)
	case *Dict:
		return len(x.keys)
	case undefined:
		return 0
	case *list:
		x.mustBeEager()
		return len(x.items)
	}
	panic(fail("%s has no length", v.TypeName()))
}

// mustBeEager refuses what Python refuses of a generator, or answers with its address.
func (l *list) mustBeEager() {
	if l.kind == kindGenerator {
		Fail("this is a generator; add | list or | join after the filter that made it")
	}
}

// Dict is a Python dict: it keeps the order in which its keys came. The zero Dict is empty.
type Dict struct {
	keys, values []Value
	index        map[any]int
	holdsMarks   bool
}

// Set sets a string key.
func (d *Dict) Set(key string, v Value) { d.put(key, Of(key), v) }

// Get looks a string key up.
func (d *Dict) Get(key string) (Value, bool) { return d.find(key) }

// Keys returns the keys of a dict that has only strings for keys.
func (d *Dict) Keys() []string {
	keys := make([]string, len(d.keys))
	for i, key := range d.keys {
		keys[i] = key.AsString()
	}
	return keys
}

// Overlay sets every key of the dict in other, and carries other's mark onto each.
func (d *Dict) Overlay(s *Session, other Value) {
	source, ok := other.v.(*Dict)
	if !ok {
		panic(other.wrongType("a dict"))
	}
	for i, key := range source.keys {
		s.store(d, key.from(other), source.values[i].from(other))
	}
}

func (d *Dict) find(hash any) (Value, bool) {
	if i, ok := d.index[hash]; ok {
		return d.values[i], true
	}
	return Value{}, false
}

func (d *Dict) put(hash any, key, v Value) {
	d.holdsMarks = d.holdsMarks || key.holdsMarks() || v.holdsMarks()
	if i, ok := d.index[hash]; ok {
		d.values[i] = v
		return
	}
	if d.index == nil {
		d.index = map[any]int{}
	}
	d.index[hash] = len(d.keys)
	d.keys, d.values = append(d.keys, key), append(d.values, v)
}

func (s *Session) store(d *Dict, key, v Value) {
	s.reserve(1, entrySize)
	d.put(s.hash(key), key, v)
}

func (s *Session) remove(d *Dict, key Value) {
	hash := s.hash(key)
	at := d.index[hash]
	s.step(len(d.keys))
	delete(d.index, hash)
	d.keys, d.values = slices.Delete(d.keys, at, at+1), slices.Delete(d.values, at, at+1)
	for other, i := range d.index {
		if i > at {
			d.index[other] = i - 1
		}
	}
}

// composite is the hash of a key that Go cannot compare by itself.
type composite string

// hash returns a Go map key that is equal for the values that Python finds equal, as 1 and 1.0.
func (s *Session) hash(v Value) any {
	switch x := v.defined().v.(type) {
	case nil, int64:
		return x
	case string:
		s.scan(len(x))
		return x
	case bool:
		n, _ := v.integer()
		return n
	case *big.Int:
		return composite(x.Text(16))
	case float64:
		if x != math.Trunc(x) || math.IsInf(x, 0) {
			return x
		}
		return s.hash(truncate(x))
	case *list:
		if x.kind == kindTuple {
			return s.hashTuple(x)
		}
	case jsonTexter:
		return composite("<" + x.JSONText())
	}
	panic(fail("%s cannot be a key", v.TypeName()))
}

func (s *Session) hashTuple(tuple *list) composite {
	s.enter()
	defer s.leave()
	var text strings.Builder
	for _, item := range tuple.items {
		var part string
		switch hash := s.hash(item).(type) {
		case composite:
			part = "c" + string(hash)
		default:
			part = s.Repr(Of(hash))
		}
		s.ReserveText(1, len(part)+8)
		text.WriteString(strconv.Itoa(len(part)) + ":" + part)
	}
	return composite("(" + text.String())
}
