package jinja

type exprKind uint8

// The comments say what args holds. A nil among them is a part that was left out.
const (
	exprConst    exprKind = iota
	exprName              // name
	exprList              // items
	exprTuple             // items
	exprDict              // key, value, key, value…
	exprAttr              // object; name
	exprItem              // object, key
	exprSlice             // object, start, stop, step
	exprCall              // function, arguments…
	exprFilter            // subject, arguments…; name
	exprTest              // subject, arguments…; name
	exprKeyword           // value; name
	exprStar              // *value
	exprStarStar          // **value
	exprUnary             // operand; name is the operator
	exprBinary            // left, right; name is the operator
	exprAnd               // left, right
	exprOr                // left, right
	exprNot               // operand
	exprCompare           // first, then one exprUnary for each further operator and operand
	exprIf                // then, condition, else
	exprBlock             // body: what a set or filter block renders
)

type expr struct {
	kind   exprKind
	offset int
	name   string
	value  Value
	args   []*expr
	body   []*stmt
}

type stmtKind uint8

const (
	stmtText   stmtKind = iota // text
	stmtOutput                 // value
	stmtDo                     // value
	stmtSet                    // target, value
	stmtIf                     // value, body, orElse
	stmtFor                    // target, value, filter, body, orElse
	stmtWith                   // target and value as tuples of equal length, body
	stmtMacro                  // text is the name; target and value as tuples of names and defaults; body
)

type stmt struct {
	kind                  stmtKind
	offset                int
	text                  string
	target, value, filter *expr
	body, orElse          []*stmt
}
