package jinja

// The functions here run from the loosest binding to the tightest, in Jinja's order, which is
// not quite Python's: ~ lies between + and *, ** groups to the left, and a filter binds tighter
// than any operator.

func node(kind exprKind, t token, args ...*expr) *expr {
	return &expr{kind: kind, offset: t.offset, name: t.text, args: args}
}

// tuple parses one item, or several with commas and no brackets.
func (p *parser) tuple(item func() *expr) *expr {
	start, first := p.peek(), item()
	if !p.is(",") {
		return first
	}
	e := node(exprTuple, start, first)
	for p.accept(",") && p.peek().kind != tokenClose && p.peek().kind != tokenEOF && !p.is(")", "in") {
		e.args = append(e.args, item())
	}
	return e
}

func (p *parser) expression() *expr {
	defer p.restore(p.depth)
	p.deeper()
	e := p.or()
	for p.is("if") {
		p.deeper()
		e = node(exprIf, p.advance(), e, p.or(), nil)
		if p.accept("else") {
			e.args[2] = p.expression()
		}
	}
	return e
}

// chain parses operands joined by operators that group to the left.
func (p *parser) chain(kind exprKind, operand func() *expr, operators ...string) *expr {
	defer p.restore(p.depth)
	e := operand()
	for p.is(operators...) {
		p.deeper()
		e = node(kind, p.advance(), e, operand())
	}
	return e
}

func (p *parser) or() *expr      { return p.chain(exprOr, p.and, "or") }
func (p *parser) and() *expr     { return p.chain(exprAnd, p.not, "and") }
func (p *parser) sum() *expr     { return p.chain(exprBinary, p.concat, "+", "-") }
func (p *parser) concat() *expr  { return p.chain(exprBinary, p.product, "~") }
func (p *parser) product() *expr { return p.chain(exprBinary, p.power, "*", "/", "//", "%") }
func (p *parser) power() *expr   { return p.chain(exprBinary, p.filtered, "**") }

func (p *parser) not() *expr {
	if !p.is("not") {
		return p.comparison()
	}
	defer p.restore(p.depth)
	p.deeper()
	return node(exprNot, p.advance(), p.not())
}

func (p *parser) comparison() *expr {
	start, first := p.peek(), p.sum()
	var rest []*expr
	for p.is("==", "!=", "<", "<=", ">", ">=", "in") || p.is("not") && p.followedBy("in") {
		operator := p.advance()
		if operator.text == "not" {
			operator.text += " " + p.advance().text
		}
		rest = append(rest, node(exprUnary, operator, p.sum()))
	}
	if rest == nil {
		return first
	}
	return node(exprCompare, start, append([]*expr{first}, rest...)...)
}

func (p *parser) filtered() *expr {
	defer p.restore(p.depth)
	for e := p.unary(); ; p.deeper() {
		switch {
		case p.accept("|"):
			e = p.filter(e)
		case p.accept("is"):
			e = p.test(e)
		case p.is("("):
			e = p.call(e)
		default:
			return e
		}
	}
}

func (p *parser) unary() *expr {
	if !p.is("-", "+") {
		return p.postfix(p.primary())
	}
	defer p.restore(p.depth)
	p.deeper()
	return node(exprUnary, p.advance(), p.unary())
}

func (p *parser) postfix(e *expr) *expr {
	defer p.restore(p.depth)
	for ; ; p.deeper() {
		switch {
		case p.accept("."):
			if t := p.peek(); t.kind == tokenNumber {
				e = node(exprItem, t, e, p.primary())
			} else {
				e = node(exprAttr, p.name(), e)
			}
		case p.is("["):
			e = p.subscript(e)
		case p.is("("):
			e = p.call(e)
		default:
			return e
		}
	}
}

func (p *parser) subscript(object *expr) *expr {
	e := node(exprItem, p.advance(), object, nil)
	if !p.is(":") {
		e.args[1] = p.expression()
	}
	if p.is(":") {
		e.kind, e.args = exprSlice, append(e.args, nil, nil)
		for i := 2; i < 4 && p.accept(":"); i++ {
			if !p.is(":", "]") {
				e.args[i] = p.expression()
			}
		}
	}
	p.expect("]")
	return e
}

var constants = map[string]any{"true": true, "True": true, "false": false, "False": false, "none": nil, "None": nil}

func (p *parser) primary() *expr {
	t := p.peek()
	e := node(exprConst, t)
	switch {
	case t.kind == tokenName:
		if v, ok := constants[p.advance().text]; ok {
			e.value = Of(v)
		} else {
			e.kind = exprName
		}
	case t.kind == tokenString:
		var text []byte
		for p.peek().kind == tokenString {
			text = append(text, p.advance().text...)
		}
		e.value = Of(string(text))
	case t.kind == tokenNumber:
		p.blame = t.offset
		e.value = number(p.advance().text)
	case p.accept("("):
		e.kind = exprTuple
		if !p.is(")") {
			e = p.tuple(p.expression)
		}
		p.expect(")")
	case p.accept("["):
		e.kind = exprList
		p.commaList("]", func() { e.args = append(e.args, p.expression()) })
	case p.accept("{"):
		e.kind = exprDict
		p.commaList("}", func() {
			key := p.expression()
			p.expect(":")
			e.args = append(e.args, key, p.expression())
		})
	case p.is("."):
		panic(p.failAt(t.offset, "expected a value but found a dot; put another tool's {{ .Name }} inside {%% raw %%}…{%% endraw %%}"))
	default:
		panic(p.unexpected("a value"))
	}
	return e
}

func (p *parser) call(callee *expr) *expr {
	if callee.kind == exprAttr && !isMethod(callee.name) && (p.env.IsMethod == nil || !p.env.IsMethod(callee.name)) {
		panic(p.failAt(callee.offset, "the method %s() is unknown or not supported", callee.name))
	}
	return p.arguments(&expr{kind: exprCall, offset: callee.offset, args: []*expr{callee}})
}

// arguments appends a bracketed list of arguments to e, if one follows.
func (p *parser) arguments(e *expr) *expr {
	if !p.accept("(") {
		return e
	}
	named := false
	p.commaList(")", func() {
		var arg *expr
		switch t := p.peek(); {
		case p.accept("*"):
			arg = node(exprStar, t, p.expression())
		case p.accept("**"):
			arg, named = node(exprStarStar, t, p.expression()), true
		case t.kind == tokenName && p.followedBy("="):
			p.next += 2
			arg, named = node(exprKeyword, t, p.expression()), true
		case named:
			panic(p.failAt(t.offset, "an argument without a name cannot follow one with a name"))
		default:
			arg = p.expression()
		}
		e.args = append(e.args, arg)
	})
	return e
}

// filters parses the filters of a set or filter block.
func (p *parser) filters(e *expr) *expr {
	defer p.restore(p.depth)
	for p.accept("|") {
		p.deeper()
		e = p.filter(e)
	}
	return e
}

func (p *parser) filter(subject *expr) *expr {
	e := p.arguments(node(exprFilter, p.name(), subject))
	p.blame = e.offset
	p.env.filter(e.name)
	// Some filters name another filter or a test. Where the name is written out, check it now.
	at, lookup := 1, func(name string) { findTest(name) }
	switch e.name {
	case "map":
		lookup = func(name string) { p.env.filter(name) }
	case "selectattr", "rejectattr":
		at = 2
	case "select", "reject":
	default:
		return e
	}
	if at < len(e.args) && e.args[at].kind == exprConst {
		lookup(e.args[at].value.AsString())
	}
	return e
}

func (p *parser) test(subject *expr) *expr {
	negation := p.peek()
	negated := p.accept("not")
	e := node(exprTest, p.name(), subject)
	p.blame = e.offset
	findTest(e.name)
	switch kind := p.peek().kind; {
	case p.is("("):
		p.arguments(e)
	case p.is("else", "or", "and", "if", "is"):
	case kind == tokenName || kind == tokenString || kind == tokenNumber || p.is("[", "{"):
		e.args = append(e.args, p.postfix(p.primary()))
	}
	if negated {
		return node(exprNot, negation, e)
	}
	return e
}
