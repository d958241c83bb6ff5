package jinja

import (
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"
)

// For the comparison with Jinja2, which is outside the package because testdb depends on this one.
var (
	RenderText = render
	Data       = data
)

func Generator(t testing.TB, seed uint64) func() string { return readGrammar(t).templates(seed) }

const data = `{"s": "Hello, World", "n": 4, "big": 123456789012345678901234567890, "d": {"b": [1, 2.0], "a": "é", "c": null},
	"rows": [{"name": "b", "size": 2, "tag": "x"}, {"name": "C", "size": 1}, {"name": "a", "size": 2}]}`

// grammar holds the forms of each symbol, and those among them that end the recursion.
type grammar struct{ forms, leaves map[string][]string }

func readGrammar(t testing.TB) grammar {
	text, err := os.ReadFile("testdata/grammar.txt")
	if err != nil {
		t.Fatal(err)
	}
	g := grammar{map[string][]string{"SPACE": {" "}, "NEWLINE": {"\n", "\r\n"}}, map[string][]string{}}
	for _, rule := range regexp.MustCompile(`(?m)^([A-Z0]+) ([=~]) ?(.*)$`).FindAllStringSubmatch(string(text), -1) {
		forms := strings.Split(rule[3], " ¦ ")
		g.forms[rule[1]] = append(g.forms[rule[1]], forms...)
		if rule[2] == "~" {
			g.leaves[rule[1]] = append(g.leaves[rule[1]], forms...)
		}
	}
	return g
}

var symbol = regexp.MustCompile(`<[A-Z0]+>`)

func (g grammar) generate(random *rand.Rand, name string, depth int) string {
	forms := g.forms[name]
	if depth <= 0 && g.leaves[name] != nil {
		forms = g.leaves[name]
	}
	return symbol.ReplaceAllStringFunc(forms[random.IntN(len(forms))], func(inner string) string {
		return g.generate(random, strings.Trim(inner, "<>"), depth-1-random.IntN(2))
	})
}

func (g grammar) templates(seed uint64) func() string {
	random := rand.New(rand.NewPCG(seed, 0))
	return func() string { return g.generate(random, "T", 3+random.IntN(4)) }
}
