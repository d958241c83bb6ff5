package jinja

import "strings"

// literal is Python's ast.literal_eval for the values that JSON can hold. Text that is no
// such literal stays a string.
func (s *Session) literal(text string) Value {
	// Python reads white space before the first token as an indent, which is an error.
	start := strings.TrimLeft(text, "\n")
	if start == "" || !strings.ContainsRune(`0123456789+-[({'"TFN`, rune(start[0])) {
		return Of(text)
	}
	p := &parser{env: s.env, lexer: lexer{src: text}}
	var e *expr
	err := catch(func() {
		for p.skipSpace(); p.at < len(text); p.skipSpace() {
			p.token()
		}
		p.emit(tokenEOF, len(text), "")
		e = p.tuple(p.expression)
	})
	if err != nil || p.peek().kind != tokenEOF || !isLiteral(e) {
		return Of(text)
	}
	// Offsets in the literal mean nothing in the template.
	walkExpr(e, func(e *expr) bool {
		e.offset = s.offset
		return true
	})
	return s.eval(e, nil)
}

func isLiteral(root *expr) bool {
	ok := true
	walkExpr(root, func(e *expr) bool {
		switch e.kind {
		case exprList, exprTuple, exprDict:
		case exprConst:
			// Jinja also takes true, false and none; Python does not.
			_, isText := e.value.v.(string)
			ok = ok && (isText || e.name != "true" && e.name != "false" && e.name != "none")
		case exprUnary:
			operand := e.args[0]
			ok = ok && operand.kind == exprConst && operand.value.IsNumber() && operand.value.TypeName() != "bool"
		default:
			ok = false
		}
		return ok
	})
	return ok
}
