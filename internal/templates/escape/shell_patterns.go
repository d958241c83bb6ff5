package escape

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Outside quotes, a shell expands *.tmp, ~/data and {a,b}. A trigger may not make it do that, but quoting such a value would
// silently run another command than the author may have meant: rm -f '*.tmp' succeeds and removes nothing. So it is refused.
// Whether a pattern matches a file now says little, since the script may change folder, make files or run on another host.

// use says what becomes of a word.
type use int

const (
	asText     use = iota // It is printed, or a second interpreter reads it, for which it has been checked.
	asValue               // It is no pattern here, as in an assignment.
	asArgument            // It may or may not name files.
	asPattern             // It names files, or a text is matched against it.
)

var (
	fileCommands = []string{"rm", "rmdir", "ls", "cp", "mv", "ln", "cat", "chmod", "chown", "touch", "du", "wc", "gzip", "gunzip", "tar"}

	homeRE   = regexp.MustCompile(`^(~[\w.-]*/|\$\{?[A-Za-z_]\w*\}?/)`)
	bracesRE = regexp.MustCompile(`\{([^{}'"]*,[^{}'"]*|\w+\.\.\w+(\.\.\d+)?)\}`)
	// oneOfRE matches the patterns for one character, which are also the punctuation of questions and lists.
	oneOfRE = regexp.MustCompile(`\?|\[[!^]?[\w,.-]+\]`)
	pathRE  = regexp.MustCompile(`/|\.[A-Za-z_]`)

	withoutPatterns = strings.NewReplacer("*", "_", "?", "_", "[", "_", "{", "_", "~", "_", "$", "_", " ", "_")
)

// word returns the text of a word, without what the author has put there for the shell to expand.
func (f *finder) word(word *syntax.Word) string {
	text, known := f.words[word]
	if !known {
		text = withoutPatterns.Replace(literal(word))
		f.words[word] = text
	}
	return text
}

func (f *finder) useOf(word *syntax.Word, parent syntax.Node) use {
	switch parent := parent.(type) {
	case *syntax.WordIter, *syntax.CaseItem:
		return asPattern
	case *syntax.ArrayElem:
		return asArgument
	case *syntax.BinaryTest:
		if parent.Y == word && parent.Op != syntax.TsReMatch {
			return asArgument
		}
	case *syntax.Redirect:
		if parent.Op != syntax.WordHdoc {
			return asArgument
		}
	case *syntax.CallExpr:
		c := f.command(parent)
		_, isPiped := f.pipedTo[parent]
		prints := c.name == "echo" || c.name == "printf"
		switch {
		case c.isCode(c.index[word]), prints && (!isPiped || f.pipedTo[parent] != Text):
			return asText
		case slices.Contains(fileCommands, c.name):
			return asPattern
		}
		return asArgument
	}
	return asValue
}

// checkExpansion refuses a value that is about to be quoted, if its author may mean the shell to expand it.
func (p *place) checkExpansion(h *hole, standIn string) error {
	if p.quoting != bare || p.use == asText || !strings.ContainsAny(h.value, "*?[{~$") {
		return nil
	}
	for field := range strings.FieldsSeq(strings.Replace(p.word, standIn, h.value, 1)) {
		switch {
		case homeRE.MatchString(field), field == "~" && p.use != asValue:
			return h.refuse("outside quotes, as it begins with ~ or a variable, which a shell would expand",
				"send the full path, or put it in quotes to keep it as text")
		case p.use == asValue:
		case bracesRE.MatchString(field):
			return h.refuse(
				"outside quotes, as it has braces that a shell would expand",
				"send each word, or put it in quotes to keep it as text",
			)
		case p.isGlob(field):
			return h.refuse("outside quotes, as it is a pattern that a shell would expand",
				"put it in quotes to keep it as text, or to expand it pass it through env and write $NAME without quotes")
		}
	}
	return nil
}

func (p *place) isGlob(word string) bool {
	if strings.HasPrefix(word, "-") || strings.Contains(word, "://") { // No file is named like an option or a URL.
		return false
	}
	if strings.Contains(word, "*") {
		return true
	}
	return oneOfRE.MatchString(word) && (p.use == asPattern || pathRE.MatchString(oneOfRE.ReplaceAllString(word, "_")))
}
