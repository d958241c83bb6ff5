package jinja

import (
	"fmt"
	"math/big"
)

// Value is a Python value. The zero Value is None.
type Value struct {
	// v is nil, bool, int64, *big.Int (only beyond int64), float64, string, *list, *Dict,
	// *function, undefined, omitted or an Object.
	v    any
	mark *mark
}

// Object is a value of a caller's type. It may also implement fmt.Stringer, without which it
// cannot be printed, and any of the interfaces below.
type Object interface {
	TypeName() string
	// Attr serves both object.name and object['name'].
	Attr(s *Session, name string) (Value, bool)
}

// What an Object may do besides having attributes.
type (
	// representer is how an object prints inside a list or dict.
	representer interface{ Repr() string }
	// formatter serves '{:spec}'.format(object).
	formatter interface{ FormatSpec(spec string) string }
	// operand does arithmetic; with reflected, the object stands on the right.
	// Negation is the operator "neg".
	operand interface {
		Operate(operator string, other Value, reflected bool) (Value, bool)
	}
	// comparer orders the object against a value, if the two can be compared.
	comparer interface{ Compare(other Value) (int, bool) }
	// truther is for objects that can be false.
	truther interface{ Truth() bool }
	// caller is for objects that can be called, such as a class.
	caller interface{ Call(c *Call) Value }
	// jsonTexter gives the string that stands for the object in the result of Native.
	jsonTexter interface{ JSONText() string }
)

// undefined stands for a missing name, attribute or item. Nearly any use of it fails.
type undefined struct {
	why string
	// lenient is for an inline if without an else, which prints nothing and is false.
	lenient bool
}

// omitted stands for an optional argument that was not given.
type omitted struct{}

// Undefined is the value of a name that is missing for a reason. A template that uses it fails with that reason.
func Undefined(format string, args ...any) Value {
	return Value{v: undefined{why: fmt.Sprintf(format, args...)}}
}

// Of makes a Value of nil, a bool, int, int64, float64, string, []Value, *Dict, Func or Object.
func Of(v any) Value {
	switch v := v.(type) {
	case Value:
		return v
	case int:
		return Value{v: int64(v)}
	case []Value:
		return newList(kindList, v)
	case Func:
		return Value{v: &function{builtin: builtin{run: v}}}
	case func(*Call) Value:
		return Of(Func(v))
	case nil, bool, int64, float64, string, *Dict, Object:
		return Value{v: v}
	}
	panic(fmt.Sprintf("jinja.Of: unsupported type %T", v))
}

func bigValue(n *big.Int) Value {
	if n.IsInt64() {
		return Value{v: n.Int64()}
	}
	if n.BitLen() > maxIntBits {
		Fail("the integer is too large")
	}
	return Value{v: n}
}

// Any returns the Go value inside: nil, a bool, int64, float64, string, *Dict or Object for
// those, and otherwise something opaque.
func (v Value) Any() any { return v.v }

// Given tells whether an optional argument was passed.
func (v Value) Given() bool {
	_, absent := v.v.(omitted)
	return !absent
}

// IsNone tells whether v is None, or an optional argument that was not passed.
func (v Value) IsNone() bool { return v.v == nil || !v.Given() }

// Or returns v, or the default for an optional argument that was not passed.
func (v Value) Or(fallback any) Value {
	if v.Given() {
		return v
	}
	return Of(fallback)
}

// defined returns v, and fails if it is undefined.
func (v Value) defined() Value {
	if u, ok := v.v.(undefined); ok && !u.lenient {
		Fail("%s", u.why)
	}
	return v
}

func (v Value) isUndefined() bool {
	_, ok := v.v.(undefined)
	return ok
}

// TypeName is the name of v's type in Python.
func (v Value) TypeName() string {
	switch x := v.v.(type) {
	case bool:
		return "bool"
	case int64, *big.Int:
		return "int"
	case float64:
		return "float"
	case string:
		return "str"
	case *list:
		return string(x.kind)
	case *Dict:
		return "dict"
	case *function:
		return "function"
	case undefined:
		return "an undefined value"
	case Object:
		return x.TypeName()
	}
	return "None"
}

func (v Value) wrongType(want string) failure {
	return fail("expected %s but got %s", want, v.defined().TypeName())
}

// AsString returns the string in v, and fails on any other type.
func (v Value) AsString() string {
	text, ok := v.v.(string)
	if !ok {
		panic(v.wrongType("a string"))
	}
	return text
}

// AsInt returns the integer in v, and fails on any other type. The bound on its size lets
// callers add and multiply a few without overflow.
func (v Value) AsInt() int {
	n, ok := v.integer()
	if _, huge := v.v.(*big.Int); huge || n > 1<<53 || n < -1<<53 {
		Fail("the integer is too large here")
	}
	if !ok {
		panic(v.wrongType("an integer"))
	}
	return int(n)
}

// AsFloat returns the number in v, and fails on any other type.
func (v Value) AsFloat() float64 {
	switch x := v.v.(type) {
	case float64:
		return x
	case *big.Int:
		if x.BitLen() > 1023 {
			Fail("the integer is too large for a float")
		}
		f, _ := x.Float64()
		return f
	}
	n, ok := v.integer()
	if !ok {
		panic(v.wrongType("a number"))
	}
	return float64(n)
}

// integer returns v if it is a small int or a bool, which Python counts as one.
func (v Value) integer() (int64, bool) {
	if b, ok := v.v.(bool); ok {
		if b {
			return 1, true
		}
		return 0, true
	}
	n, ok := v.v.(int64)
	return n, ok
}

// bigInt returns v if it is an int of any size. The result must not be changed.
func (v Value) bigInt() (*big.Int, bool) {
	if n, ok := v.integer(); ok {
		return big.NewInt(n), true
	}
	n, ok := v.v.(*big.Int)
	return n, ok
}

// IsNumber tells whether v is an int, a float or a bool.
func (v Value) IsNumber() bool {
	switch v.v.(type) {
	case bool, int64, *big.Int, float64:
		return true
	}
	return false
}

// Truth is Python's bool(v).
func (v Value) Truth() bool {
	switch x := v.defined().v.(type) {
	case nil, undefined, omitted:
		return false
	case bool:
		return x
	case int64:
		return x != 0
	case float64:
		return x != 0
	case string:
		return x != ""
	case *list:
		return len(x.items) > 0 || x.kind == kindGenerator
	case *Dict:
		return len(x.keys) > 0
	case truther:
		return x.Truth()
	}
	return true
}
