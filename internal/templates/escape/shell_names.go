package escape

import (
	"path"
	"slices"
	"sort"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A plain word of a trigger is harmless anywhere in a command that a task built, except as the name of what runs.
// Such words are not made holes, since they may be the script's own keywords and programs. The names are looked up instead.

// harmlessCommands run nothing and change nothing, whatever their arguments are.
var harmlessCommands = []string{"echo", "true", "false", "cd", "ls", "sleep"}

// checkCommandNames refuses a script if a trigger has named a command or a script in one of its parts that are passed on.
func (e *escaper) checkCommandNames(sc *script, text string, passedOn []extent, depth int) error {
	if len(passedOn) == 0 || depth >= maxInterpreters {
		return nil
	}
	trigger, err := e.trigger()
	if err != nil {
		return err
	}
	file := &syntax.File{}
	// A shell runs the lines that come before a mistake.
	for stmt, err := range syntax.NewParser().StmtsSeq(strings.NewReader(text)) {
		if err != nil {
			break
		}
		file.Stmts = append(file.Stmts, stmt)
	}
	f := newFinder(sc, file)
	var refused error
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && refused == nil {
			refused = e.checkCall(call, f.command(call), passedOn, trigger)
		}
		return refused == nil
	})
	if refused != nil {
		return refused
	}
	for _, nested := range f.nestedTexts(file) {
		piece, found := pieceIn(passedOn, nested.start, nested.end)
		if nested.mode != Shell || !found {
			continue
		}
		if err := e.checkCommandNames(sc, nested.text, []extent{{piece, 0, len(nested.text)}}, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// pieceIn returns the first piece that lies between two offsets, wholly or in part.
func pieceIn(extents []extent, start, end int) (Piece, bool) {
	i := sort.Search(len(extents), func(i int) bool { return extents[i].end > start })
	if i == len(extents) || extents[i].start >= end {
		return Piece{}, false
	}
	return extents[i].Piece, true
}

func (e *escaper) checkCall(call *syntax.CallExpr, c command, passedOn []extent, trigger *triggerText) error {
	for _, i := range slices.Compact([]int{0, c.at, c.script}) {
		if i >= len(c.words) {
			continue
		}
		piece, found := pieceIn(passedOn, offset(call.Args[i].Pos()), offset(call.Args[i].End()))
		if !found {
			continue
		}
		label := e.whoNamed(c.words[i:], trigger)
		if label == "" {
			continue
		}
		where := "as the name of a command"
		if i > c.at {
			where = "as the script that " + c.name + " runs"
		}
		piece.Origin, piece.rewrite, piece.label = piece.cutFrom, never, label
		return &refusal{piece, where, "list the names that a trigger may choose in the param's enum"}
	}
	return nil
}

// whoNamed returns the label of the trigger's string from which the first of a command's words comes, or nothing.
func (e *escaper) whoNamed(words []string, trigger *triggerText) string {
	name := words[0]
	if slices.Contains(harmlessCommands, name) {
		return ""
	}
	if label := trigger.whole(name); label != "" {
		// The author's own `test -f` is none of a trigger's doing that sends "test" for something else.
		if len(words) > 1 && trigger.fields()[wholeKey(words[1])] == "" && e.code.has(name+" "+words[1]) {
			return ""
		}
		return label
	}
	label := trigger.inName(name)
	if label != "" && e.code.has(name) {
		return ""
	}
	return label
}

// inName returns the label of a string that a name was split off from, or that chooses its folder or its file.
// A plain name in the middle of the author's, as in jobs/§.sh, is allowed here as it is in a template.
func (t *triggerText) inName(name string) string {
	if label := t.fields()[wholeKey(name)]; label != "" {
		return label
	}
	first, _, _ := strings.Cut(name, "/")
	for _, part := range []string{first, path.Base(name), strings.TrimSuffix(name, path.Ext(name))} {
		if label := t.whole(part); label != "" {
			return label
		}
	}
	if !strings.Contains(name, "/") {
		return ""
	}
	for _, s := range t.paths() {
		if strings.Contains(name, s.text) {
			return s.label
		}
	}
	return ""
}

// findFields returns the label of each word that the trigger's strings split into, by that word in lower case.
func (t *triggerText) findFields() map[string]string {
	labels := map[string]string{}
	for _, s := range t.strings {
		for field := range strings.FieldsFuncSeq(s.text, func(r rune) bool { return strings.ContainsRune(" \t\n,;|=:", r) }) {
			labels[wholeKey(field)] = s.label
		}
	}
	return labels
}

// findPaths returns the trigger's strings that can lead to another folder.
func (t *triggerText) findPaths() []labelled {
	return slices.DeleteFunc(slices.Clone(t.strings), func(s labelled) bool {
		return s.text == "/" || !strings.Contains(s.text, "/") && s.text != ".."
	})
}

// has tells whether the author has written a text, other than as a part of a longer word.
func (code DAGCode) has(text string) bool {
	for at := 0; ; at++ {
		i := strings.Index(code.Text[at:], text)
		if i < 0 {
			return false
		}
		at += i
		if !insideWord(code.Text, at) && !insideWord(code.Text, at+len(text)) {
			return true
		}
	}
}
