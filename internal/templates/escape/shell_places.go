package escape

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

type quoting int

const (
	bare quoting = iota
	single
	dollarSingle
	double
	heredoc
	literalHeredoc
	comment
)

// place is what surrounds a hole in a shell script. Each string that is set is a restriction,
// worded to follow "cannot stand safely".
type place struct {
	quoting     quoting
	splits      bool // A bare value may become several words, or none.
	alwaysQuote bool
	inExpansion bool // Inside ${…}, where quotes mean different things from case to case.
	heredocs    []hereDocument

	never     string
	namesCode string // Only the DAG's author may choose what stands here.
	integer   string
	plain     string
	reread    string // The shell takes escapes out before it parses this text.
	noOption  string

	partOfName bool // The author's text is on both sides of it in the word that namesCode is about, as in jobs/§.sh.
	isHost     bool

	word string // The word that the hole is in, with stand-ins.
	use  use
}

// maxShellNesting keeps the recursive parser, and the walk up from each hole, small.
const maxShellNesting = 1000

// shellPlaces parses the sketch. It returns each hole's place, and the texts with holes that a second interpreter reads.
func (sc *script) shellPlaces() ([]*place, []nestedText, error) {
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(sc.sketch), "")
	if err != nil {
		return nil, nil, err
	}
	f := newFinder(sc, file)
	places := make([]*place, len(sc.holes))
	var path []syntax.Node
	syntax.Walk(file, func(node syntax.Node) bool {
		if node == nil {
			path = path[:len(path)-1]
			return true
		}
		if len(path) > maxShellNesting {
			return false
		}
		path = append(path, node)
		for _, i := range f.holesIn(ownText(node)) {
			places[i] = f.place(path)
		}
		return true
	})
	for i, p := range places {
		if p == nil {
			places[i] = &place{never: "in this part of the command"}
		}
	}
	hasNoHole := func(nested nestedText) bool { return !strings.Contains(nested.text, sc.prefix) }
	return places, slices.DeleteFunc(f.nestedTexts(file), hasNoHole), nil
}

func newFinder(sc *script, file *syntax.File) *finder {
	f := &finder{
		script: sc, integers: integerVariables(file), arrays: arrayVariables(file),
		commands: map[*syntax.CallExpr]command{}, variables: map[string]string{}, pipedTo: map[*syntax.CallExpr]Mode{},
		words: map[*syntax.Word]string{},
	}
	f.noteAssignments(file)
	f.notePipes(file)
	return f
}

type finder struct {
	*script
	integers map[string]bool
	arrays   map[string]bool
	commands map[*syntax.CallExpr]command
	words    map[*syntax.Word]string

	variables  map[string]string // The values that have holes.
	expansions int
	pipedTo    map[*syntax.CallExpr]Mode // For each command that writes to a pipe, the language in which that is read.
}

// ownText returns the text that a node holds itself.
func ownText(node syntax.Node) string {
	switch node := node.(type) {
	case *syntax.Lit:
		return node.Value
	case *syntax.SglQuoted:
		return node.Value
	case *syntax.Comment:
		return node.Text
	}
	return ""
}

// integerVariables returns the variables whose assignments bash evaluates as arithmetic.
func integerVariables(file *syntax.File) map[string]bool {
	names := map[string]bool{"RANDOM": true, "SRANDOM": true, "OPTIND": true, "HISTCMD": true, "SECONDS": true}
	syntax.Walk(file, func(node syntax.Node) bool {
		if decl, ok := node.(*syntax.DeclClause); ok && hasOption(decl, "i") {
			for _, arg := range decl.Args {
				if arg.Name != nil {
					names[arg.Name.Value] = true
				}
			}
		}
		return true
	})
	return names
}

// arrayVariables returns the variables that may be arrays. Given one and a value in brackets,
// declare and its kin parse the value as a list of words, even from inside quotes.
func arrayVariables(file *syntax.File) map[string]bool {
	names := map[string]bool{"MAPFILE": true, "BASH_REMATCH": true, "PIPESTATUS": true, "COPROC": true, "DIRSTACK": true}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Assign:
			if node.Array != nil || node.Index != nil {
				names[assignedName(node)] = true
			}
		case *syntax.DeclClause:
			if hasOption(node, "aAn") {
				for _, arg := range node.Args {
					names[assignedName(arg)] = true
				}
			}
		case *syntax.CallExpr:
			words := make([]string, len(node.Args))
			for i, word := range node.Args {
				words[i] = literal(word)
			}
			takesArray := func(word string) bool { return strings.HasPrefix(word, "-") && strings.HasSuffix(word, "a") }
			if slices.Contains(words, "mapfile") || slices.Contains(words, "readarray") ||
				slices.Contains(words, "read") && slices.ContainsFunc(words, takesArray) {
				for _, word := range words {
					names[word] = true
				}
			}
		}
		return true
	})
	return names
}

// assignedName is the variable that an assignment or an argument of declare names, even in quotes.
func assignedName(arg *syntax.Assign) string {
	if arg.Name != nil {
		return arg.Name.Value
	}
	name, _, _ := strings.Cut(literal(arg.Value), "=")
	return name
}

func hasOption(decl *syntax.DeclClause, letters string) bool {
	for _, arg := range decl.Args {
		if arg.Name != nil || arg.Value == nil {
			break
		}
		if text := literal(arg.Value); strings.HasPrefix(text, "-") && strings.ContainsAny(text, letters) {
			return true
		}
	}
	return false
}

// literal returns a word's text without its quotes. An expansion shows as $.
func literal(word *syntax.Word) string {
	var text strings.Builder
	var add func(parts []syntax.WordPart, quoted bool)
	add = func(parts []syntax.WordPart, quoted bool) {
		for _, part := range parts {
			switch part := part.(type) {
			case *syntax.Lit:
				if quoted {
					text.WriteString(part.Value)
				} else {
					text.WriteString(strings.ReplaceAll(part.Value, `\`, ""))
				}
			case *syntax.SglQuoted:
				text.WriteString(part.Value)
			case *syntax.DblQuoted:
				add(part.Parts, true)
			default:
				text.WriteString("$")
			}
		}
	}
	add(word.Parts, false)
	return text.String()
}

// place reads the path from the file down to the node that holds a hole. The innermost nodes
// give the quoting, and every node on the way can add a restriction.
func (f *finder) place(path []syntax.Node) *place {
	p := &place{}
	leaf, parent := path[len(path)-1], path[len(path)-2]
	switch leaf := leaf.(type) {
	case *syntax.Comment:
		// The parser hangs a comment on whatever is near, so its path says nothing. commentText
		// is harmless anywhere.
		return &place{quoting: comment}
	case *syntax.SglQuoted:
		p.quoting = single
		if leaf.Dollar {
			p.quoting = dollarSingle
		}
	default:
		switch parent := parent.(type) {
		case *syntax.DblQuoted:
			p.quoting = double
		case *syntax.Word:
			p.word, p.use = f.word(parent), f.useOf(parent, path[len(path)-3])
		case *syntax.ParamExp:
			p.never = "as part of a variable's name (write ${NAME} before it, or \\$ for a dollar sign)"
		default:
			p.never = "as a name or in a pattern"
		}
	}
	// own is true until the walk leaves the innermost $( ): beyond it, the value is no longer
	// in the word, and only that command's output is.
	own := true
	for i := len(path) - 2; i > 0; i-- {
		if subst, ok := path[i].(*syntax.CmdSubst); ok {
			own = false
			if subst.Backquotes {
				p.reread = "inside backquotes"
			}
		} else if _, ok := path[i].(*syntax.ProcSubst); ok {
			own = false
		} else {
			f.restrict(p, path[i-1], path[i], path[i+1], own)
		}
	}
	return p
}

// restrict adds what follows from the hole's being in child, which is in node, which is in outer.
func (f *finder) restrict(p *place, outer, node, child syntax.Node, own bool) {
	arithmetic := func(where string) {
		if own {
			p.integer = where
		} else {
			p.plain = "in a command whose output is used " + where
		}
	}
	switch node := node.(type) {
	case *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.LetClause, *syntax.CStyleLoop:
		arithmetic("in arithmetic")
	case *syntax.ParamExp:
		if child == node.Index || node.Slice != nil {
			arithmetic("as an index")
		} else if own {
			p.plain, p.inExpansion = "inside ${…}", true
		}
	case *syntax.ArrayElem:
		if child == node.Index {
			arithmetic("as an index")
		}
		p.splits = p.splits || own && node.Index == nil
	case *syntax.Assign:
		if child == node.Index || node.Name != nil && f.integers[node.Name.Value] {
			arithmetic("as an index or in an integer variable")
		} else if decl, ok := outer.(*syntax.DeclClause); ok && own {
			f.declaration(p, decl, node)
		}
	case *syntax.BinaryTest:
		if slices.Contains(numericTests, node.Op) {
			arithmetic("in a numeric comparison in [[ ]]")
		}
	case *syntax.UnaryTest:
		if node.Op == syntax.TsVarSet || node.Op == syntax.TsRefVar {
			p.plain = "as a variable's name"
		}
	case *syntax.TestClause, *syntax.CaseItem, *syntax.CaseClause:
		_, inWord := child.(*syntax.Word)
		_, inTest := node.(*syntax.TestClause)
		p.alwaysQuote = p.alwaysQuote || own && (inWord || inTest)
	case *syntax.WordIter:
		if name := node.Name.Value; f.integers[name] {
			arithmetic("in an integer variable")
		}
		p.splits = p.splits || own
	case *syntax.CoprocClause:
		if child == node.Name {
			p.never = "as a name"
		}
	case *syntax.Redirect:
		f.redirect(p, outer, node, child, own)
	case *syntax.CallExpr:
		if word, ok := child.(*syntax.Word); ok {
			f.command(node).restrict(p, word, own)
			if _, traced := f.echoed(node); f.pipedTo[node] != Text && (!traced || !own) {
				p.plain = "in a command whose output is read as code"
			}
		}
	}
}

var numericTests = []syntax.BinTestOperator{syntax.TsEql, syntax.TsNeq, syntax.TsLeq, syntax.TsGeq, syntax.TsLss, syntax.TsGtr}

// declaration is for the arguments of declare, export, local and their kin.
func (f *finder) declaration(p *place, decl *syntax.DeclClause, arg *syntax.Assign) {
	if arg.Name == nil {
		name, _, assigns := strings.Cut(literal(arg.Value), "=")
		if !assigns || !only(name, "_") || strings.Contains(name, f.prefix) {
			p.never = "as the name of a variable"
		} else if hasOption(decl, "i") || f.integers[name] {
			p.integer = "in an integer variable"
		}
	}
	if arg.Array == nil && (hasOption(decl, "aAn") || f.arrays[assignedName(arg)]) {
		p.plain = "where " + decl.Variant.Value + " parses it again"
	}
}

func (f *finder) redirect(p *place, outer syntax.Node, r *syntax.Redirect, child syntax.Node, own bool) {
	isHeredoc := r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc
	switch {
	case isHeredoc && child != r.Hdoc:
		p.never = "as a heredoc's delimiter"
	case isHeredoc:
		doc := hereDocument{delimiter: literal(r.Word), stripsTabs: r.Op == syntax.DashHdoc}
		doc.literal = r.Word.Lit() != doc.delimiter
		p.heredocs = append(p.heredocs, doc)
		if !own {
			p.reread = "in a command inside a heredoc"
		} else if p.quoting == bare && !p.inExpansion {
			p.quoting = heredoc
			if doc.literal {
				p.quoting = literalHeredoc
			}
		}
	case r.Op == syntax.DplIn || r.Op == syntax.DplOut:
		p.integer = "after >& or <&, which expand it twice"
	}
	if stmt, ok := outer.(*syntax.Stmt); ok && !own && f.inputMode(stmt) != Text {
		p.plain = "in a command whose output is read as code"
	}
}
