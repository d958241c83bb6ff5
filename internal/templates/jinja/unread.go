package jinja

// unread is a function's result that is costly to read whole. It never outlives the expression that has made the call.
type unread struct {
	whole func() Value
	item  func(index int) (Value, bool)
}

// Unread returns a result for a Func. If the template takes one item of it at once, as in f()[3], item is asked first.
// Otherwise, or if item cannot tell, the result is that of whole.
func Unread(whole func() Value, item func(index int) (Value, bool)) Value {
	return Value{v: unread{whole, item}}
}

func (v Value) read() Value {
	if u, ok := v.v.(unread); ok {
		return u.whole().from(v)
	}
	return v
}

// itemOfCall evaluates f()[key].
func (s *Session) itemOfCall(e *expr, sc *scope) Value {
	result := s.evalCall(e.args[0], sc)
	key := s.eval(e.args[1], sc)
	s.offset = e.offset
	u, isUnread := result.v.(unread)
	index, isInteger := key.integer()
	if isUnread && isInteger && index >= 0 {
		if item, found := u.item(int(index)); found {
			return s.derive(item.from(result), key)
		}
	}
	return s.member(result.read(), key, false)
}
