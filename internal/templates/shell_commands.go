package templates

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
		"read", "unset", "mapfile", "readarray", "getopts", "wait", "alias", "trap", "compgen", "complete", "enable", "hash",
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
	// script is the index of the word that names the file that a shell runs, or else of its -c text.
	script int
	inline bool // Whether a shell has -c.
}

func (f *finder) command(call *syntax.CallExpr) command {
	c, ok := f.commands[call]
	if ok {
		return c
	}
	c.holePrefix = f.prefix
	c.index = make(map[*syntax.Word]int, len(call.Args))
	for i, word := range call.Args {
		c.words, c.index[word] = append(c.words, literal(word)), i
	}
	for c.at < len(c.words) {
		c.name = path.Base(c.words[c.at])
		valued, wraps := wrappers[c.name]
		if !wraps || strings.Contains(c.words[c.at], f.prefix) {
			break
		}
		if c.at = c.skipOptions(c.at+1, valued); c.name == "timeout" {
			c.at++
		}
	}
	if slices.Contains(shells, c.name) || c.name == "source" || c.name == "." {
		c.script = c.skipOptions(c.at+1, "oO")
		c.inline = slices.ContainsFunc(c.words[c.at:c.script], func(word string) bool {
			return strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--") && strings.Contains(word, "c")
		})
	}
	f.commands[call] = c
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

func (c command) readsScript() bool {
	return c.name == "ssh" || slices.Contains(shells, c.name) && c.script >= len(c.words)
}

// restrict adds what follows from a hole's being in one of the command's words.
func (c command) restrict(p *place, word *syntax.Word, own bool) {
	i := c.index[word]
	switch {
	case i == c.at:
		p.namesCode = "as the name of a command"
	case i < c.at:
		// Several words among a wrapper's arguments would push in a command of their own.
	case i == c.script && !c.inline:
		p.namesCode = "as the script that " + c.name + " runs"
	case i < c.script:
	case c.name == "eval" || c.name == "ssh" || i == c.script:
		if p.reparsedBy = c.name; c.inline {
			p.reparsedBy += " -c"
		}
		p.splits = p.splits || own && !c.inline
	case !own:
	case slices.Contains(plainOnly, c.name):
		if p.plain = "as an argument of " + c.name; c.name == "trap" || c.name == "alias" {
			p.reparsedBy = c.name
		}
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
