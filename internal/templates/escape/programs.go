package escape

import (
	"regexp"
	"strings"
)

var (
	inPython = strings.NewReplacer(`\`, `\\`, `'`, `\'`, `"`, `\"`, "\n", `\n`, "\r", `\r`)

	// harmlessRE matches what no language here takes for more than text inside a string.
	harmlessRE = regexp.MustCompile(`^[\pL\pN _.,:/@+=%'"-]*$`)
	// pythonDataRE matches a number, a string, or a list or a dict of those.
	pythonDataRE = regexp.MustCompile(`^(?:[\s\d.,:\[\]{}-]|True|False|None|'[^'\\\n]*'|"[^"\\\n]*")*$`)
)

const viaArguments = "pass it as an argument or through env"

// program escapes the holes in the text of python -c, perl -e and their like.
func (sc *script) program(mode Mode) error {
	places := sc.sqlPlaces(mode)
	_, err := sc.fill(func(i int, before, _ string) (string, error) {
		h, p := sc.holes[i], places[i]
		switch {
		case p.kind == sqlComment:
			return commentText(h.value), nil
		case p.kind == sqlBare:
			return bareCode(h, mode, before)
		case escapesNext(before):
			return "", h.refuse("right after a backslash", "double the backslash")
		case harmlessRE.MatchString(h.value) && !strings.ContainsRune(h.value, p.closer):
			return h.value, nil
		case mode != Python || p.prefixed:
			return "", h.refuse("in this string of a program, as it holds more than words", viaArguments)
		case h.rewrite > always && p.holds(h.value):
			return h.value, nil
		}
		return inPython.Replace(h.value), h.checkRewrite(true, viaArguments)
	})
	return err
}

func bareCode(h *hole, mode Mode, before string) (string, error) {
	if mode == Python && h.quoted != nil {
		return "'" + inPython.Replace(h.value) + "'", nil
	}
	// After a letter, a quote could begin an f-string. Three in a row begin a string that ends elsewhere.
	isData := mode == Python && pythonDataRE.MatchString(h.value) && !endsInWord(before) &&
		!strings.Contains(h.value, "'''") && !strings.Contains(h.value, `"""`)
	// Perl reads even / and @ as the start of a quoted command, as in qx/…/.
	if isData || only(h.value, "_") || numberRE.MatchString(h.value) || dateRE.MatchString(h.value) {
		return h.value, nil
	}
	return "", h.refuse("in a program outside quotes, unless it is a number or a plain word", viaArguments)
}

func endsInWord(text string) bool { return text != "" && isAlnum(text[len(text)-1]) }
