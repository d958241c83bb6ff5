package escape

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// nestedText is a text that a command hands to a second interpreter, with stand-ins.
type nestedText struct {
	mode Mode
	text string
	// byVariable holds the holes that are not in the text itself, but in a variable that it names.
	byVariable map[int]bool
	start, end int // Where it is written in the script.
}

// noteAssignments finds the variables that are given a text with a hole.
func (f *finder) noteAssignments(file *syntax.File) {
	syntax.Walk(file, func(node syntax.Node) bool {
		if assign, ok := node.(*syntax.Assign); ok && assign.Name != nil && assign.Value != nil {
			var text nestedText
			f.read(&text, assign.Value.Parts, bare)
			if strings.Contains(text.text, f.prefix) && len(text.text) <= len(f.sketch) {
				f.variables[assign.Name.Value] = text.text
			}
		}
		return true
	})
}

// notePipes finds the commands whose output is a second interpreter's input.
func (f *finder) notePipes(file *syntax.File) {
	end := func(stmt *syntax.Stmt, last bool) *syntax.Stmt {
		for {
			pipe, ok := stmt.Cmd.(*syntax.BinaryCmd)
			if !ok {
				return stmt
			}
			stmt = pipe.X
			if last {
				stmt = pipe.Y
			}
		}
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if pipe, ok := node.(*syntax.BinaryCmd); ok && (pipe.Op == syntax.Pipe || pipe.Op == syntax.PipeAll) {
			writer, isCall := end(pipe.X, true).Cmd.(*syntax.CallExpr)
			reader, toCall := end(pipe.Y, false).Cmd.(*syntax.CallExpr)
			if isCall {
				f.pipedTo[writer] = Text
			}
			if isCall && toCall {
				f.pipedTo[writer] = f.command(reader).input
			}
		}
		return true
	})
}

// inputMode returns the language in which a command's standard input is read, there or after cat has passed it on.
func (f *finder) inputMode(stmt *syntax.Stmt) Mode {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok {
		return Text
	}
	if f.command(call).name == "cat" {
		return f.pipedTo[call]
	}
	return f.command(call).input
}

// echoed returns the words that echo pipes to an interpreter as they are.
func (f *finder) echoed(call *syntax.CallExpr) (code, bool) {
	c := f.command(call)
	if c.name != "echo" || f.pipedTo[call] == Text {
		return code{}, false
	}
	first := c.firstOperand(c.at+1, "")
	readsEscapes := strings.Contains(strings.Join(c.words[c.at+1:first], ""), "e")
	return code{mode: f.pipedTo[call], start: first, end: len(c.words)}, !readsEscapes
}

// nestedTexts lists what the script's commands hand to second interpreters.
func (f *finder) nestedTexts(file *syntax.File) []nestedText {
	var texts []nestedText
	add := func(text nestedText, first, last syntax.Node) {
		text.start, text.end = offset(first.Pos()), offset(last.End())
		texts = append(texts, text)
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			codes := f.command(node).codes
			if echoed, ok := f.echoed(node); ok {
				codes = []code{echoed}
			}
			for _, c := range codes {
				if c.start < c.end {
					add(f.wordsText(node.Args[c.start:c.end], c), node.Args[c.start], node.Args[c.end-1])
				}
			}
		case *syntax.Stmt:
			for _, r := range node.Redirs {
				if mode := f.inputMode(node); mode != Text {
					add(f.inputText(r, mode), r, r)
				}
			}
		}
		return true
	})
	return texts
}

func offset(pos syntax.Pos) int { return int(pos.Offset()) } //nolint:gosec // Scripts are far shorter than 2 GiB.

func (f *finder) wordsText(words []*syntax.Word, c code) nestedText {
	text := nestedText{mode: c.mode}
	for i, word := range words {
		if i > 0 {
			text.text += " "
		}
		f.read(&text, word.Parts, bare)
	}
	text.text = text.text[min(c.option, len(text.text)):]
	return text
}

func (f *finder) inputText(r *syntax.Redirect, mode Mode) nestedText {
	text := nestedText{mode: mode}
	switch {
	case r.Op == syntax.WordHdoc:
		f.read(&text, r.Word.Parts, bare)
	case r.Hdoc != nil && r.Word.Lit() == literal(r.Word):
		f.read(&text, r.Hdoc.Parts, heredoc)
	case r.Hdoc != nil:
		f.read(&text, r.Hdoc.Parts, literalHeredoc)
	}
	return text
}

// read adds to a text what the shell makes of a word's parts. What it cannot know yet becomes a plain word.
func (f *finder) read(text *nestedText, parts []syntax.WordPart, q quoting) {
	var out strings.Builder
	var add func(parts []syntax.WordPart, q quoting)
	add = func(parts []syntax.WordPart, q quoting) {
		for _, part := range parts {
			switch part := part.(type) {
			case *syntax.Lit:
				out.WriteString(withoutEscapes(part.Value, q))
			case *syntax.SglQuoted:
				if part.Dollar {
					out.WriteString(fromDollar.Replace(part.Value))
				} else {
					out.WriteString(part.Value)
				}
			case *syntax.DblQuoted:
				add(part.Parts, double)
			case *syntax.ParamExp:
				value := "_"
				if part.Param != nil && f.variables[part.Param.Value] != "" && f.expansions < maxExpansions {
					value = f.variables[part.Param.Value]
					f.expansions++
					text.noteVariable(f.holesIn(value))
				}
				out.WriteString(value)
			default:
				out.WriteString("_")
			}
		}
	}
	add(parts, q)
	text.text += out.String()
}

// maxExpansions bounds how often the variables of one script are followed.
const maxExpansions = 200

func (t *nestedText) noteVariable(holes []int) {
	if t.byVariable == nil {
		t.byVariable = map[int]bool{}
	}
	for _, i := range holes {
		t.byVariable[i] = true
	}
}

// arguments escapes the words that are code among a program's arguments.
func (e *escaper) arguments(words [][]Piece, defaultProgram bool) ([]string, error) {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = joined(word)
	}
	if len(words) == 0 {
		return texts, nil
	}
	if !defaultProgram {
		if err := e.checkProgram(words[0]); err != nil {
			return nil, err
		}
	}
	for _, c := range newCommand(slices.Clone(texts), "\x00").codes {
		option := texts[c.start][:c.option]
		var groups [][]Piece
		for _, word := range words[c.start:c.end] {
			groups = append(groups, word, []Piece{{Text: " ", Origin: Author}})
		}
		groups[0] = withoutPrefix(groups[0], c.option)
		escaped, err := e.escape(groups, c.mode)
		if err != nil {
			return nil, err
		}
		for i := range c.end - c.start {
			texts[c.start+i] = escaped[2*i]
		}
		texts[c.start] = option + texts[c.start]
	}
	return texts, nil
}

// checkProgram holds the name of a program to the rules for the name of a command.
func (e *escaper) checkProgram(name []Piece) error {
	quote := []Piece{{Text: "'", Origin: Author}}
	_, err := e.escape([][]Piece{quote, name, quote}, Shell)
	return err
}

// withoutPrefix drops the first n bytes of some pieces.
func withoutPrefix(pieces []Piece, n int) []Piece {
	pieces = slices.Clone(pieces)
	for i := range pieces {
		dropped := min(n, len(pieces[i].Text))
		pieces[i].Text = pieces[i].Text[dropped:]
		n -= dropped
	}
	return pieces
}
