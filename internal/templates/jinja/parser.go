package jinja

import (
	"slices"
	"strings"
)

type parser struct {
	lexer
	env         *Env
	next, depth int
}

func (p *parser) peek() token { return p.tokens[p.next] }

func (p *parser) advance() token {
	t := p.peek()
	if t.kind != tokenEOF {
		p.next++
	}
	return t
}

// is tells whether the next token is one of these operators or words.
func (p *parser) is(texts ...string) bool {
	t := p.peek()
	return (t.kind == tokenOperator || t.kind == tokenName) && slices.Contains(texts, t.text)
}

// followedBy tells whether the token after the next is this operator or word.
func (p *parser) followedBy(text string) bool {
	p.next++
	defer func() { p.next-- }()
	return p.next < len(p.tokens) && p.is(text)
}

func (p *parser) accept(text string) bool {
	if !p.is(text) {
		return false
	}
	p.next++
	return true
}

func (p *parser) unexpected(want string) failure {
	t := p.peek()
	found := t.text
	switch t.kind {
	case tokenEOF:
		found = "the end of the template"
	case tokenString:
		found = "a string"
	}
	return p.failAt(t.offset, "expected %s but found %s", want, found)
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		panic(p.unexpected(text))
	}
}

func (p *parser) name() token {
	if p.peek().kind != tokenName {
		panic(p.unexpected("a name"))
	}
	return p.advance()
}

func (p *parser) closeTag() {
	if p.peek().kind != tokenClose {
		panic(p.unexpected("the end of the tag"))
	}
	p.next++
}

// deeper counts one more level of the tree. A caller restores p.depth when it returns.
func (p *parser) deeper() {
	p.depth++
	if p.depth > maxNesting {
		panic(p.failAt(p.peek().offset, "nested or chained more than %d deep; split it with {%% set %%}", maxNesting))
	}
}

func (p *parser) restore(depth int) { p.depth = depth }

// block parses statements until one of the tags in ends, and returns that tag's name.
func (p *parser) block(opener *token, ends ...string) ([]*stmt, string) {
	defer p.restore(p.depth)
	p.deeper()
	var body []*stmt
	for {
		switch t := p.advance(); t.kind {
		case tokenText:
			body = append(body, &stmt{kind: stmtText, offset: t.offset, text: t.text})
		case tokenOpenOutput:
			body = append(body, &stmt{kind: stmtOutput, offset: t.offset, value: p.tuple(p.expression)})
			p.closeTag()
		case tokenOpenTag:
			if p.is(ends...) {
				return body, p.advance().text
			}
			body = append(body, p.statement(ends))
			p.closeTag()
		default:
			if opener != nil {
				panic(p.failAt(opener.offset, "{%% %s %%} has no {%% %s %%}", opener.text, ends[len(ends)-1]))
			}
			return body, ""
		}
	}
}

// body ends the tag that is open and parses the block that follows it.
func (p *parser) body(opener token, ends ...string) ([]*stmt, string) {
	p.accept(":")
	p.closeTag()
	return p.block(&opener, ends...)
}

func (p *parser) statement(ends []string) *stmt {
	tag := p.name()
	st := &stmt{offset: tag.offset}
	switch tag.text {
	case "if":
		p.ifTag(st, tag)
	case "for":
		p.forTag(st, tag)
	case "set":
		p.setTag(st, tag)
	case "with":
		p.withTag(st, tag)
	case "macro":
		p.macroTag(st, tag)
	case "filter":
		content := &expr{kind: exprBlock, offset: tag.offset}
		st.kind, st.value = stmtOutput, p.filters(p.filter(content))
		content.body, _ = p.body(tag, "endfilter")
	case "do":
		st.kind, st.value = stmtDo, p.tuple(p.expression)
	case "print":
		st.kind, st.value = stmtOutput, p.expression()
	case "include", "import", "from", "extends", "block":
		panic(p.failAt(tag.offset, "{%% %s %%} is not supported: a template cannot read another; paste that text in", tag.text))
	default:
		if len(ends) > 0 && (strings.HasPrefix(tag.text, "end") || strings.HasPrefix(tag.text, "el")) {
			panic(p.failAt(tag.offset, "expected {%% %s %%} but found {%% %s %%}", ends[len(ends)-1], tag.text))
		}
		panic(
			p.failAt(tag.offset, "{%% %s %%} is not supported here; the tags are if, for, set, with, macro, filter, do and raw", tag.text),
		)
	}
	return st
}

func (p *parser) ifTag(st *stmt, tag token) {
	// An elif is an if inside an else. The loop spares a long chain the limit on nesting.
	for {
		var end string
		st.kind, st.value = stmtIf, p.tuple(p.or)
		st.body, end = p.body(tag, "elif", "else", "endif")
		if end == "else" {
			st.orElse, _ = p.body(tag, "endif")
		}
		if end != "elif" {
			return
		}
		st.orElse = []*stmt{{offset: p.peek().offset}}
		st = st.orElse[0]
	}
}

func (p *parser) forTag(st *stmt, tag token) {
	st.kind, st.target = stmtFor, p.target()
	p.expect("in")
	st.value = p.tuple(p.or)
	if p.accept("if") {
		st.filter = p.expression()
	}
	if p.is("recursive") {
		panic(p.failAt(p.peek().offset, "recursive loops are not supported; use a macro that calls itself"))
	}
	var end string
	st.body, end = p.body(tag, "else", "endfor")
	if end == "else" {
		st.orElse, _ = p.body(tag, "endfor")
	}
}

func (p *parser) setTag(st *stmt, tag token) {
	st.kind = stmtSet
	if p.followedBy(".") {
		space := p.name()
		p.next++
		owner := &expr{kind: exprName, offset: space.offset, name: space.text}
		st.target = &expr{kind: exprAttr, offset: space.offset, name: p.name().text, args: []*expr{owner}}
	} else {
		st.target = p.target()
	}
	if p.accept("=") {
		st.value = p.tuple(p.expression)
		return
	}
	content := &expr{kind: exprBlock, offset: tag.offset}
	st.value = p.filters(content)
	content.body, _ = p.body(tag, "endset")
}

func (p *parser) withTag(st *stmt, tag token) {
	st.kind, st.target, st.value = stmtWith, &expr{kind: exprTuple}, &expr{kind: exprTuple}
	for p.peek().kind != tokenClose {
		if len(st.target.args) > 0 {
			p.expect(",")
		}
		st.target.args = append(st.target.args, p.target())
		p.expect("=")
		st.value.args = append(st.value.args, p.expression())
	}
	st.body, _ = p.body(tag, "endwith")
}

func (p *parser) macroTag(st *stmt, tag token) {
	st.kind, st.text = stmtMacro, p.name().text
	st.target, st.value = &expr{kind: exprTuple}, &expr{kind: exprTuple}
	p.expect("(")
	p.commaList(")", func() {
		param := p.name()
		var fallback *expr
		if p.accept("=") {
			fallback = p.expression()
		}
		st.target.args = append(st.target.args, &expr{kind: exprName, offset: param.offset, name: param.text})
		st.value.args = append(st.value.args, fallback)
	})
	st.body, _ = p.body(tag, "endmacro")
}

// target parses what can be assigned to: a name, or a tuple of targets.
func (p *parser) target() *expr {
	target := p.tuple(p.primary)
	walkExpr(target, func(e *expr) bool {
		if e.kind != exprName && e.kind != exprTuple {
			panic(p.failAt(e.offset, "only names can be assigned to"))
		}
		return true
	})
	return target
}

// commaList calls item for each entry up to closer, and allows a comma after the last.
func (p *parser) commaList(closer string, item func()) {
	for !p.accept(closer) {
		item()
		if !p.accept(",") && !p.is(closer) {
			panic(p.unexpected("a comma or " + closer))
		}
	}
}
