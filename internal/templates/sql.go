package templates

import (
	"regexp"
	"strings"
	"unicode"
)

const viaParameters = "bind it with parameters"

var (
	numberRE     = regexp.MustCompile(`^-?\d+(\.\d+)?([eE][-+]?\d+)?$`)
	identifierRE = regexp.MustCompile(`^[\pL_][\pL\d_]*(\.[\pL_][\pL\d_]*)*$`)
	fragmentRE   = regexp.MustCompile(`^[\pL\d_]*$`)
)

func (sc *script) sql(mode Mode) (string, error) {
	places := sc.sqlPlaces(mode)
	text, err := sc.fill(func(i int, before, after string) (string, error) {
		h, p := sc.holes[i], places[i]
		switch p.kind {
		case sqlComment:
			// An empty value would let the characters on its two sides meet, as * and / might.
			if h.value == "" {
				return " ", nil
			}
			return commentText(h.value), nil
		case sqlBare:
			return bareSQL(h, mode, before, after)
		case sqlDollar:
			return h.value, nil
		}
		if p.backslashes && escapesNext(before) && !startsAlnum(h.value) {
			return "", h.refuse("right after a backslash", "double the backslash")
		}
		if p.closer == ']' && strings.Contains(h.value, "]") {
			return "", h.refuse("inside [ ], as it holds a bracket", "use double quotes")
		}
		return p.escape(h.value), nil
	})
	if err != nil {
		return "", err
	}
	return text, sc.checkDollarQuotes(text, places)
}

// checkDollarQuotes looks for a closing $tag$ that a value makes, alone or with the text around it.
func (sc *script) checkDollarQuotes(text string, places []sqlPlace) error {
	for i, h := range sc.holes {
		for _, quote := range places[i].dollars {
			// The quote's own opening tag must stay out of the search. Its closing one does,
			// by being one byte too long for what is searched after the value.
			first := sc.holes[quote.firstHole]
			from := max(h.start-len(quote.tag)+1, first.start-(first.at-quote.start))
			if strings.Contains(text[from:min(h.end+len(quote.tag)-1, len(text))], quote.tag) {
				return h.refuse("inside "+quote.tag+" quotes, which it would end", "use single quotes, "+viaParameters)
			}
		}
	}
	return nil
}

func (p sqlPlace) escape(value string) string {
	if p.backslashes {
		value = strings.ReplaceAll(value, `\`, `\\`)
	}
	// Doubling a quote is right whether or not the server honours backslashes.
	return strings.ReplaceAll(value, string(p.closer), string(p.closer)+string(p.closer))
}

func isSQLWord(r rune) bool {
	return r == '_' || r == '$' || r > unicode.MaxASCII || isAlnum(byte(r))
}

func bareSQL(h *hole, mode Mode, before, after string) (string, error) {
	// Only the last few characters matter, and a longer word would make this quadratic.
	near := before[max(0, len(before)-256):]
	word := near[len(strings.TrimRightFunc(near, isSQLWord)):]
	if strings.HasPrefix(word, "$") || strings.HasPrefix(after, "$") {
		return "", h.refuse("next to a $", viaParameters)
	}
	// E'…', U&'…' and a literal that continues on the next line are read by other rules.
	touchesQuote := after != "" && strings.ContainsRune(`'"&`, rune(after[0]))
	if items, ok := h.Quoted.(quotation); ok {
		if touchesQuote || strings.HasSuffix(strings.TrimSpace(near), "'") || strings.HasSuffix(near, "&") {
			return "", h.refuse("next to another quoted text", "join the two with ~ before | quote")
		}
		return apart(sqlLiterals(items, mode), near, word != ""), nil
	}
	switch value := h.value; {
	case touchesQuote:
		return "", h.refuse("right before a quote", "put a space between them")
	case word != "" && !unicode.IsDigit(rune(word[0])):
		if fragmentRE.MatchString(value) {
			return value, nil
		}
		return "", h.refuse("as part of a name, unless it has only letters, digits and _", "put the whole name in the quotes for an identifier")
	case word != "" && !integerRE.MatchString("1"+value):
		return "", h.refuse("right after a digit, unless it has only digits", "put a space between them")
	case value == "" && word == "":
		return " ", nil
	case word != "" || numberRE.MatchString(value) || identifierRE.MatchString(value):
		return apart(value, near, false), nil
	}
	return "", h.refuse("outside quotes, unless it is a number or a plain name", "put it in quotes, add | quote, "+viaParameters)
}

// apart puts a space before text if it would join what precedes it: 5-{{ -1 }} is no comment.
func apart(text, before string, afterWord bool) string {
	if afterWord || strings.HasPrefix(text, "-") && strings.HasSuffix(before, "-") {
		return " " + text
	}
	return text
}

// sqlLiterals writes the items as SQL values, with commas, as IN ( ) takes them.
func sqlLiterals(items quotation, mode Mode) string {
	if len(items) == 0 {
		return "NULL"
	}
	p := sqlPlace{closer: '\'', backslashes: mode == MySQL}
	literals := make([]string, len(items))
	for i, item := range items {
		switch {
		case item.typeName == "None":
			literals[i] = "NULL"
		case item.typeName == "bool":
			literals[i] = strings.ToUpper(item.text)
		case item.typeName != "str" && numberRE.MatchString(item.text):
			literals[i] = item.text
		default:
			literals[i] = "'" + p.escape(item.text) + "'"
		}
	}
	return strings.Join(literals, ", ")
}
