package jinja

import "slices"

// What can be told about a template without rendering it. None of this follows the order of
// statements: a name that is assigned anywhere counts as assigned everywhere.

// walkExpr visits e and, where visit returns true, its operands. It does not enter blocks.
func walkExpr(e *expr, visit func(*expr) bool) {
	if e != nil && visit(e) {
		for _, arg := range e.args {
			walkExpr(arg, visit)
		}
	}
}

// walkStmts visits every statement in order, those inside set and filter blocks too.
func walkStmts(body []*stmt, visit func(*stmt)) {
	for _, st := range body {
		visit(st)
		walkExpr(st.value, func(e *expr) bool {
			walkStmts(e.body, visit)
			return true
		})
		walkStmts(st.body, visit)
		walkStmts(st.orElse, visit)
	}
}

// path returns the names in a.b['c'], or nil if e is anything else.
func path(e *expr) []string {
	name := e.name
	switch e.kind {
	case exprName:
		return []string{name}
	case exprAttr:
	case exprItem:
		var ok bool
		name, ok = e.args[1].value.v.(string)
		if !ok {
			return nil
		}
	default:
		return nil
	}
	if before := path(e.args[0]); before != nil {
		return append(before, name)
	}
	return nil
}

// Reference is a use of a name that the template does not define, with the attributes after it.
type Reference struct {
	Path   []string
	Offset int
}

// assignments maps each name that the template assigns to the expressions that feed it.
func (t *Template) assignments() map[string][]*expr {
	sources := map[string][]*expr{}
	walkStmts(t.body, func(st *stmt) {
		walkExpr(st.target, func(e *expr) bool {
			if e.kind == exprName {
				sources[e.name] = append(sources[e.name], st.value)
			}
			return true
		})
		switch st.kind {
		case stmtFor:
			sources["loop"] = nil
		case stmtMacro:
			sources[st.text] = append(sources[st.text], &expr{kind: exprBlock, body: st.body})
		}
	})
	return sources
}

// References lists what the template needs from Session.Lookup. A path stops short of any part
// that the template treats as optional, with "is defined" or the default filter.
func (t *Template) References() []Reference {
	assigned, optional := t.assignments(), map[string]bool{}
	var all []Reference
	visit := func(e *expr) bool {
		guards := e.kind == exprTest && (e.name == "defined" || e.name == "undefined") ||
			e.kind == exprFilter && (e.name == "default" || e.name == "d")
		if guards {
			if names := path(e.args[0]); names != nil {
				optional[names[len(names)-1]] = true
			}
		}
		names := path(e)
		if names == nil {
			return true
		}
		if _, local := assigned[names[0]]; !local && globals[names[0]].run == nil {
			for e.kind != exprName {
				e = e.args[0]
			}
			all = append(all, Reference{names, e.offset})
		}
		return false
	}
	walkStmts(t.body, func(st *stmt) {
		walkExpr(st.value, visit)
		walkExpr(st.filter, visit)
	})
	for i, ref := range all {
		if n := slices.IndexFunc(ref.Path, func(name string) bool { return optional[name] }); n >= 0 {
			all[i].Path = ref.Path[:n]
		}
	}
	return slices.DeleteFunc(all, func(ref Reference) bool { return len(ref.Path) == 0 })
}

// Piece is a template's literal text, or one of its output tags.
type Piece struct {
	Text   string // Empty for an output.
	Offset int
	// Uses holds the names and attributes that can reach the output, through variables too.
	// A filter is there as "|name". What passes through the safe filter is left out.
	Uses map[string]bool
}

// Outline returns the template's text and outputs in order, with every branch taken once.
func (t *Template) Outline() []Piece {
	o := outliner{assigned: t.assignments(), budget: maxSteps}
	o.add(t.body)
	return o.pieces
}

type outliner struct {
	assigned map[string][]*expr
	pieces   []Piece
	budget   int // Variables that feed each other could otherwise cost the square of their number.
}

func (o *outliner) add(body []*stmt) {
	for _, st := range body {
		switch st.kind {
		case stmtText:
			o.pieces = append(o.pieces, Piece{Text: st.text, Offset: st.offset})
		case stmtOutput:
			o.pieces = append(o.pieces, Piece{Offset: st.offset, Uses: o.uses(st.value)})
		case stmtIf, stmtFor, stmtWith:
			o.add(st.body)
			o.add(st.orElse)
		}
	}
}

func (o *outliner) uses(root *expr) map[string]bool {
	uses := map[string]bool{}
	for pending := []*expr{root}; len(pending) > 0 && o.budget > 0; o.budget-- {
		e := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if e == nil {
			continue
		}
		operands := e.args
		switch e.kind {
		case exprName:
			if !uses[e.name] {
				operands = o.assigned[e.name]
			}
			uses[e.name] = true
		case exprAttr:
			uses[e.name] = true
		case exprFilter:
			uses["|"+e.name] = true
			if e.name == "safe" {
				operands = nil
			}
		case exprIf:
			operands = []*expr{e.args[0], e.args[2]}
		case exprCompare, exprTest, exprNot:
			operands = nil
		case exprBlock:
			walkStmts(e.body, func(st *stmt) {
				o.budget--
				if st.kind == stmtOutput {
					pending = append(pending, st.value)
				}
			})
		}
		pending = append(pending, operands...)
	}
	return uses
}
