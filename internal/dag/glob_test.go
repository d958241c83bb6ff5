package dag

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

// Matching agrees with a regular expression, and a glob that covers another matches every id that the other does.
// path.Match is no judge: its * can stop inside a character, so that it takes "A한" for three.
func TestGlobs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(letters string) string {
		runes := make([]rune, random.IntN(5))
		for i := range runes {
			runes[i] = []rune(letters)[random.IntN(len([]rune(letters)))]
		}
		return string(runes)
	}
	asRegexp := strings.NewReplacer("*", ".*", "?", ".")
	for range 20_000 {
		outer, inner, id := word("a한*?"), word("a한*?"), word("a한A")
		if matches, _ := regexp.MatchString("^"+asRegexp.Replace(outer)+"$", id); GlobCovers(outer, id) != matches {
			t.Fatalf("%q on %q: want %v", outer, id, matches)
		}
		if GlobCovers(outer, inner) && GlobCovers(inner, id) && !GlobCovers(outer, id) || !GlobCovers(inner, inner) {
			t.Fatalf("%q, %q and %q disagree", outer, inner, id)
		}
	}
}

func TestGlobsTakeSetsAndEscapes(t *testing.T) {
	for _, c := range []struct {
		glob, id string
		want     bool
	}{
		{"sales_[a-e]*", "sales_eu", true},
		{"sales_[a-e]*", "sales_us", false},
		{"*[^0-9]", "etl_한", true},
		{"*[^0-9]", "etl_2", false},
		{`a[\]\-]b`, "a-b", true},
		{`a\.b`, "a.b", true},
		{`a\?`, "ab", false},
		{"*???", "A한", false},
	} {
		equal(t, c.glob+" is well-formed", CheckGlob(c.glob), nil)
		equal(t, c.glob+" on "+c.id, GlobCovers(c.glob, c.id), c.want)
	}
	equal(t, "an open bracket is refused", CheckGlob("sales_[a") != nil, true)
}
