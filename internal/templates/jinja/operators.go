package jinja

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strings"
)

func (s *Session) unary(operator string, v Value) Value {
	sign := 1
	if operator == "-" {
		sign = -1
	}
	if v.defined().IsNumber() {
		return s.arithmetic("*", v, Of(sign))
	}
	if object, ok := v.v.(operand); ok && sign < 0 {
		if result, ok := object.Operate("neg", Value{}, false); ok {
			return result
		}
	}
	panic(v.wrongType("a number after " + operator))
}

func (s *Session) binary(operator string, a, b Value) Value {
	_, aText := a.defined().v.(string)
	_, bText := b.defined().v.(string)
	switch {
	case operator == "~", operator == "+" && aText && bText:
		return s.concat(a, b)
	case operator == "%" && aText:
		return s.percent(a, b)
	case operator == "+" && a.isSequence() && a.TypeName() == b.TypeName():
		return s.list(a.v.(*list).kind, append(s.Items(a), s.Items(b)...)...)
	}
	return s.derive(s.compute(operator, a, b), a, b)
}

// isSequence tells whether v is a list or a tuple.
func (v Value) isSequence() bool {
	l, ok := v.v.(*list)
	return ok && (l.kind == kindList || l.kind == kindTuple)
}

func (s *Session) compute(operator string, a, b Value) Value {
	if a.IsNumber() && b.IsNumber() {
		return s.arithmetic(operator, a, b)
	}
	for i, pair := range [2][2]Value{{a, b}, {b, a}} {
		one, other := pair[0], pair[1]
		if object, ok := one.v.(operand); ok {
			if result, ok := object.Operate(operator, other, i == 1); ok {
				return result
			}
		}
		if _, isInt := other.bigInt(); operator != "*" || !isInt {
			continue
		}
		if text, ok := one.v.(string); ok {
			return Of(s.repeatText(text, other.AsInt()))
		}
		if one.isSequence() {
			l, count := one.v.(*list), max(other.AsInt(), 0)
			s.reserve(count, len(l.items)*valueSize)
			return s.list(l.kind, slices.Repeat(l.items, count)...)
		}
	}
	hint := ""
	if operator == "+" && (a.TypeName() == "str" || b.TypeName() == "str") {
		hint = "; ~ joins any values as text"
	}
	panic(fail("cannot compute %s %s %s%s", a.TypeName(), operator, b.TypeName(), hint))
}

func (s *Session) repeatText(text string, count int) string {
	s.ReserveText(count, len(text))
	return strings.Repeat(text, max(count, 0))
}

func (s *Session) arithmetic(operator string, a, b Value) Value {
	if !b.Truth() && (operator == "/" || operator == "//" || operator == "%") {
		Fail("division by zero")
	}
	x, aInt := a.bigInt()
	y, bInt := b.bigInt()
	if !aInt || !bInt || operator == "**" && y.Sign() < 0 {
		return Of(floatArithmetic(operator, a.AsFloat(), b.AsFloat()))
	}
	s.step((x.BitLen() + y.BitLen()) / 128)
	z := new(big.Int)
	switch operator {
	case "+":
		z.Add(x, y)
	case "-":
		z.Sub(x, y)
	case "*":
		z.Mul(x, y)
	case "/":
		f, _ := new(big.Rat).SetFrac(x, y).Float64()
		return Of(f)
	case "**":
		if x.BitLen() > 1 && (y.BitLen() > 16 || int64(x.BitLen()-1)*y.Int64() > maxIntBits) {
			Fail("the integer is too large")
		}
		s.step(z.Exp(x, y, nil).BitLen() / 32)
	default:
		// Python's quotient rounds down, and its remainder has the sign of the divisor.
		_, rest := z.QuoRem(x, y, new(big.Int))
		if rest.Sign()*y.Sign() < 0 {
			z.Sub(z, big.NewInt(1))
			rest.Add(rest, y)
		}
		if operator == "%" {
			z = rest
		}
	}
	s.reserve(1, z.BitLen()/8)
	return bigValue(z)
}

func floatArithmetic(operator string, x, y float64) float64 {
	switch operator {
	case "+":
		return x + y
	case "-":
		return x - y
	case "*":
		return x * y
	case "/":
		return x / y
	case "**":
		z := math.Pow(x, y)
		if math.IsNaN(z) || math.IsInf(z, 0) {
			Fail("%s ** %s has no finite real result", floatRepr(x), floatRepr(y))
		}
		return z
	}
	rest := math.Mod(x, y)
	quotient := (x - rest) / y
	if rest == 0 {
		rest = math.Copysign(0, y)
	} else if (rest < 0) != (y < 0) {
		rest, quotient = rest+y, quotient-1
	}
	if operator == "%" {
		return rest
	}
	whole := math.Floor(quotient) // The quotient is whole but for rounding, where a tie goes down.
	if quotient-whole > 0.5 {
		whole++
	}
	return math.Copysign(whole, x/y)
}

// truncate is Python's int(f).
func truncate(f float64) Value {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		Fail("%s cannot become an integer", floatRepr(f))
	}
	n, _ := big.NewFloat(f).Int(nil)
	return bigValue(n)
}

func (s *Session) compare(operator string, a, b Value) bool {
	switch operator {
	case "==":
		return s.equal(a, b)
	case "!=":
		return !s.equal(a, b)
	case "in":
		return s.contains(b, a)
	case "not in":
		return !s.contains(b, a)
	}
	order := s.order(a, b)
	if isNaN(a) || isNaN(b) {
		return false
	}
	return order < 0 && operator[0] == '<' || order > 0 && operator[0] == '>' || order == 0 && len(operator) == 2
}

func isNaN(v Value) bool {
	f, ok := v.v.(float64)
	return ok && math.IsNaN(f)
}

func (s *Session) contains(container, v Value) bool {
	switch x := container.v.(type) {
	case string:
		s.scan(len(x))
		return strings.Contains(x, v.AsString())
	case *Dict:
		_, ok := x.find(s.hash(v))
		return ok
	case *list:
		return slices.ContainsFunc(x.items, func(item Value) bool { return s.equal(item, v) })
	}
	panic(container.wrongType("a string, list or dict after in"))
}

func (s *Session) equal(a, b Value) bool {
	s.enter()
	defer s.leave()
	if a.defined().IsNumber() && b.defined().IsNumber() {
		return !isNaN(a) && !isNaN(b) && compareNumbers(a, b) == 0
	}
	switch x := a.v.(type) {
	case string:
		y, ok := b.defined().v.(string)
		s.scan(min(len(x), len(y)))
		return ok && x == y
	case *list:
		y, ok := b.defined().v.(*list)
		if ok && x.kind == y.kind && (x.kind == kindKeys || x.kind == kindItems) {
			return len(x.items) == len(y.items) && !slices.ContainsFunc(x.items, func(v Value) bool { return !s.contains(b, v) })
		}
		return ok && x.kind == y.kind && slices.EqualFunc(x.items, y.items, s.equal)
	case *Dict:
		y, ok := b.defined().v.(*Dict)
		return ok && s.equalDicts(x, y)
	case comparer:
		order, ok := x.Compare(b.defined())
		return ok && order == 0
	}
	return a.v == b.defined().v
}

func (s *Session) equalDicts(a, b *Dict) bool {
	for i, key := range a.keys {
		if other, ok := b.find(s.hash(key)); !ok || !s.equal(a.values[i], other) {
			return false
		}
	}
	return len(a.keys) == len(b.keys)
}

// order compares two values as < does, and fails where Python does.
func (s *Session) order(a, b Value) int {
	s.enter()
	defer s.leave()
	if a.defined().IsNumber() && b.defined().IsNumber() {
		return compareNumbers(a, b)
	}
	switch x := a.v.(type) {
	case string:
		if y, ok := b.v.(string); ok {
			s.scan(min(len(x), len(y)))
			return strings.Compare(x, y)
		}
	case *list:
		if y, ok := b.v.(*list); ok && a.isSequence() && x.kind == y.kind {
			return slices.CompareFunc(x.items, y.items, func(p, q Value) int {
				if s.equal(p, q) {
					return 0
				}
				return s.order(p, q)
			})
		}
	case comparer:
		if order, ok := x.Compare(b); ok {
			return order
		}
	}
	panic(fail("cannot order %s and %s", a.TypeName(), b.defined().TypeName()))
}

// compareNumbers is exact, also between a float and an integer that no float can hold.
func compareNumbers(a, b Value) int {
	x, aSmall := a.integer()
	y, bSmall := b.integer()
	if aSmall && bSmall {
		return cmp.Compare(x, y)
	}
	if isNaN(a) || isNaN(b) {
		return 0
	}
	exact := func(v Value) *big.Float {
		if n, ok := v.bigInt(); ok {
			return new(big.Float).SetInt(n)
		}
		return big.NewFloat(v.AsFloat())
	}
	return exact(a).Cmp(exact(b))
}
