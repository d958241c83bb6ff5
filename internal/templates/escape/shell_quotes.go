package escape

import (
	"regexp"
	"strings"
)

// The patterns match a text that a shell reads as nothing but characters, and that leaves its quotes as it found them.
const (
	singleText = `(?:[^']|'\\''|'"'"')*`
	doubleText = "(?:[^\"$`\\\\]|\\\\.|\\$ )*"
	wordPart   = `[\w./:+@%=,-]|[^\x00-\x7f]|\\[^\n]|'[^']*'|"` + doubleText + `"`
)

var (
	keepsTo = map[quoting]*regexp.Regexp{
		single:         regexp.MustCompile(`(?s)^` + singleText + `$`),
		dollarSingle:   regexp.MustCompile(`^(?:[^'\\]|\\['"\\nt])*$`),
		double:         regexp.MustCompile(`(?s)^` + doubleText + `$`),
		heredoc:        regexp.MustCompile("(?s)^(?:[^$`\\\\]|\\\\.|\\$ )*$"),
		literalHeredoc: regexp.MustCompile(``),
		comment:        regexp.MustCompile(`^[^\n]*$`),
		bare:           regexp.MustCompile(`(?s)^(?:` + wordPart + `)*$`),
	}
	wordsRE    = regexp.MustCompile(`(?s)^(?:[ \t]|` + wordPart + `)*$`)
	wordPartRE = regexp.MustCompile(`(?s)\\.|'[^']*'|"` + doubleText + `"`)

	fromSingle = strings.NewReplacer(`'\''`, `'`, `'"'"'`, `'`)
	fromDollar = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\n`, "\n", `\t`, "\t")
	fromDouble = strings.NewReplacer(`\\`, `\`, `\$`, `$`, "\\`", "`", `\"`, `"`, "\\\n", "")
	fromHere   = strings.NewReplacer(`\\`, `\`, `\$`, `$`, "\\`", "`", "\\\n", "")
)

// reads returns what a shell makes of a text in this place. ok is false unless the text is only data there.
func (p *place) reads(text string) (value string, ok bool) {
	pattern := keepsTo[p.quoting]
	if p.quoting == bare && p.splits {
		pattern = wordsRE
	}
	if !pattern.MatchString(text) {
		return "", false
	}
	return withoutEscapes(text, p.quoting), true
}

// withoutEscapes takes out of a text the escapes and quotes that a shell would.
func withoutEscapes(text string, q quoting) string {
	switch q {
	case single:
		return fromSingle.Replace(text)
	case dollarSingle:
		return fromDollar.Replace(text)
	case double:
		return fromDouble.Replace(text)
	case heredoc:
		return fromHere.Replace(text)
	case literalHeredoc, comment:
		return text
	}
	return wordPartRE.ReplaceAllStringFunc(text, func(part string) string {
		switch part[0] {
		case '\\':
			return strings.TrimPrefix(part[1:], "\n")
		case '"':
			return fromDouble.Replace(part[1 : len(part)-1])
		}
		return part[1 : len(part)-1]
	})
}
