package escape

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// wrappers run the command that follows their own arguments. Each has here the letters of
// its options that take a value.
var wrappers = map[string]string{
	"builtin": "", "command": "", "exec": "a", "env": "uC", "nohup": "", "setsid": "", "time": "fo",
	"nice": "n", "ionice": "cnp", "stdbuf": "ioe", "timeout": "ks", "sudo": "CDghpRrTtUu", "doas": "Cu",
	"xargs": "adEILnPs",
}

var (
	shells = []string{"sh", "bash", "dash", "ash", "ksh", "zsh"}

	// These builtins take the names of variables, where a[$(cmd)] runs cmd, or take code.
	plainOnly = []string{
		"read", "unset", "mapfile", "readarray", "getopts", "wait", "alias", "compgen", "complete", "enable", "hash",
		"let", "declare", "typeset", "local", "export", "readonly",
	}
)

// command is a simple command, seen through any wrappers before it.
type command struct {
	holePrefix string
	words      []string
	index      map[*syntax.Word]int
	at         int // Of the word that names the program; len(words) if there is none.
	name       string
	// script is the index of the word that names the file that a shell runs, or 0.
	script int
	reading
}

func (f *finder) command(call *syntax.CallExpr) command {
	c, ok := f.commands[call]
	if ok {
		return c
	}
	words := make([]string, len(call.Args))
	index := make(map[*syntax.Word]int, len(call.Args))
	for i, word := range call.Args {
		words[i], index[word] = literal(word), i
	}
	c = newCommand(words, f.prefix)
	c.index = index
	f.commands[call] = c
	return c
}

func newCommand(words []string, holePrefix string) command {
	c := command{words: words, holePrefix: holePrefix}
	for c.at < len(words) {
		c.name = path.Base(words[c.at])
		valued, wraps := wrappers[c.name]
		if !wraps || strings.Contains(words[c.at], holePrefix) {
			break
		}
		c.at = c.skipOptions(c.at+1, valued)
		if c.name == "timeout" {
			c.at++
		}
	}
	if slices.Contains(shells, c.name) || c.name == "source" || c.name == "." {
		c.script, _, _ = c.shellArguments(c.at)
	}
	c.reading = c.findReading()
	return c
}

// skipOptions returns the index of the first word from i on that is neither an option, an
// option's value nor an assignment. A hole that could decide this for its word stops the search.
func (c command) skipOptions(i int, valued string) int {
	for ; i < len(c.words); i++ {
		word := c.words[i]
		head, _, assigns := strings.Cut(word, "=")
		switch {
		case strings.Contains(head, c.holePrefix), !assigns && !strings.HasPrefix(word, "-"):
			return i
		case !assigns && !strings.HasPrefix(word, "--") && strings.Contains(valued, word[len(word)-1:]):
			i++
		}
	}
	return len(c.words)
}

// isPartOfName tells whether the author's text is before and after every hole in a word, as in jobs/§.sh. A plain name
// there chooses among files that the author has put in one place.
func (c command) isPartOfName(word string) bool {
	last := strings.LastIndex(word, c.holePrefix)
	if last < 0 {
		return false
	}
	_, after, _ := strings.Cut(word[last:], "x")
	return !strings.HasPrefix(word, c.holePrefix) && after != ""
}

// restrict adds what follows from a hole's being in one of the command's words.
func (c command) restrict(p *place, word *syntax.Word, own bool) {
	i := c.index[word]
	switch {
	case i == c.at:
		p.namesCode, p.partOfName = "as the name of a command", own && c.isPartOfName(c.words[i])
	case i < c.at:
		// Several words among a wrapper's arguments would push in a command of their own.
	case c.isCode(i) && !own:
		p.plain = "in a command whose output is read as code"
	case c.isCode(i):
		p.splits = c.name == "eval" || c.name == "ssh"
	case i == c.script && c.input == Text:
		p.namesCode, p.partOfName = "as the script that "+c.name+" runs", own && c.isPartOfName(c.words[i])
	case i == c.host:
		p.isHost = own && strings.HasPrefix(c.words[i], c.holePrefix)
	case i < c.script, i < c.host:
	case !own:
	case slices.Contains(plainOnly, c.name):
		p.plain = "as an argument of " + c.name
	case c.name == "[" || c.name == "test" || c.name == "printf" && i <= c.at+2 && c.words[i-1] == "-v":
		// With -v, these take a variable's name too. One value must not bring both words.
		if c.words[i-1] == "-v" || c.name != "printf" && strings.Contains(c.words[i-1], c.holePrefix) {
			p.plain = "where " + c.name + " could take it for a variable's name"
		}
	case c.name == "printf" && i == c.at+1:
		if strings.HasPrefix(strings.TrimPrefix(c.words[i], "-"), c.holePrefix) {
			p.noOption = "at the start of printf's format"
		}
	default:
		p.splits = true
	}
}
