package escape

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
	dateRE       = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)
	// dashedRE matches the name of a project in BigQuery, which may have dashes.
	dashedRE = regexp.MustCompile(`^[a-z]\w*([-.]\w+)*$`)
	// constantRE matches the names that are values.
	constantRE = regexp.MustCompile(`(?i)^(true|false|null|none|current_(date|time|timestamp))$`)

	// quotedNameRE matches a name of which some parts are in double quotes.
	quotedNameRE = regexp.MustCompile(`^("[\pL\d_ -]+"|[\pL_][\pL\d_]*)(\.("[\pL\d_ -]+"|[\pL_][\pL\d_]*))*$`)
	// stageRE matches the text before a hole in the path of a Snowflake stage, as in @stage/sales/.
	stageRE = regexp.MustCompile(`\s@[\w.~%]+/[\w./=-]*$`)

	namesRE   = listOf(`[\pL_][\pL\d_.]*`)
	numbersRE = listOf(`-?\d+(\.\d+)?`)
	valuesRE  = listOf(`(-?\d+(\.\d+)?|'([^'\\]|'')+'|(?i:null))`)
	columnsRE = listOf(`[\pL_][\pL\d_.]*( +(?i:asc|desc))?`)
)

// listOf matches items with commas between them, also in brackets, as Python prints a list or a tuple.
func listOf(item string) *regexp.Regexp {
	list := ` *` + item + `( *, *` + item + `)* *`
	return regexp.MustCompile(`^(` + list + `|\(` + list + `\)|\[` + list + `\])$`)
}

func (e *escaper) sql(sc *script, mode Mode) error {
	places := sc.sqlPlaces(mode)
	for i, h := range sc.holes {
		if places[i].kind == sqlQuoted && places[i].holds(h.Text) {
			h.keep(places[i].unescape(h.Text))
		}
	}
	for i, p := range places {
		if p.statement != "" && (i == 0 || places[i-1].statement != p.statement) {
			if err := e.nest(sc, p.statement, mode, nil); err != nil {
				return err
			}
		}
	}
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
			return p.bare(h, mode, before, after)
		case sqlDollar:
			return h.value, nil
		}
		return p.quoted(h, before)
	})
	if err != nil {
		return err
	}
	return sc.checkDollarQuotes(text, places)
}

func (p sqlPlace) quoted(h *hole, before string) (string, error) {
	switch {
	case p.backslashes && escapesNext(before) && !startsAlnum(h.value):
		return "", h.refuse("right after a backslash", "double the backslash")
	case p.closer == ']' && strings.Contains(h.value, "]"):
		return "", h.refuse("inside [ ], as it holds a bracket", "use double quotes")
	case p.joinsStatement && (!only(h.value, "_.:-") || strings.Contains(h.value, "--")):
		return "", h.refuse("in a string that is joined into a statement for EXECUTE, unless it is a plain word", "pass it with USING")
	case h.stays:
		return h.Text, nil
	}
	return p.escape(h.value), h.checkRewrite(true, viaParameters)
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
	if p.noDoubling {
		return strings.ReplaceAll(value, string(p.closer), `\`+string(p.closer))
	}
	// Doubling a quote is right whether or not the server honours backslashes.
	return strings.ReplaceAll(value, string(p.closer), string(p.closer)+string(p.closer))
}

// holds tells whether a text is already escaped for these quotes.
func (p sqlPlace) holds(text string) bool {
	for i := 0; i < len(text); i++ {
		switch c := rune(text[i]); {
		case c == '\\' && p.backslashes:
			i++
			// In U&'…', a backslash does not escape a quote.
			if i == len(text) || p.prefixed && rune(text[i]) == p.closer {
				return false
			}
		case c == p.closer:
			i++
			if p.noDoubling || c == ']' || i == len(text) || rune(text[i]) != c {
				return false
			}
		}
	}
	return true
}

// unescape returns the value of a text in these quotes, as far as quotes, backslashes and line breaks go.
func (p sqlPlace) unescape(text string) string {
	closer := string(p.closer)
	pairs := []string{closer + closer, closer}
	if p.backslashes {
		pairs = append(pairs, `\\`, `\`, `\'`, `'`, `\"`, `"`, `\n`, "\n")
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

func isSQLWord(r rune) bool {
	return r == '_' || r == '$' || r > unicode.MaxASCII || isAlnum(byte(r))
}

func (p sqlPlace) bare(h *hole, mode Mode, before, after string) (string, error) {
	// Only the last few characters matter, and a longer word would make this quadratic.
	near := before[max(0, len(before)-256):]
	word := near[len(strings.TrimRightFunc(near, isSQLWord)):]
	if strings.HasPrefix(word, "$") || strings.HasPrefix(after, "$") {
		return "", h.refuse("next to a $", viaParameters)
	}
	// E'…', U&'…' and a literal that continues on the next line are read by other rules.
	touchesQuote := after != "" && strings.ContainsRune(`'"&`, rune(after[0]))
	if h.quoted != nil {
		if touchesQuote || strings.HasSuffix(strings.TrimSpace(near), "'") || strings.HasSuffix(near, "&") {
			return "", h.refuse("next to another quoted text", "join the two with ~ before | quote")
		}
		return apart(sqlLiterals(h.quoted, mode), near, word != ""), nil
	}
	switch value := h.value; {
	case touchesQuote:
		return "", h.refuse("right before a quote", "put a space between them")
	case stageRE.MatchString(near) && startsAlnum(value) && only(value, "_./=-") && endsInWord(value) && !strings.Contains(value, "--"):
		return value, nil
	case strings.EqualFold(word, "ARRAY") && strings.HasPrefix(value, "[") && valuesRE.MatchString(value) && mode == PostgreSQL:
		return value, nil
	case word != "" && !unicode.IsDigit(rune(word[0])):
		if fragmentRE.MatchString(value) {
			return value, nil
		}
		return "", h.refuse(
			"as part of a name, unless it has only letters, digits and _",
			"put the whole name in the quotes for an identifier",
		)
	case word != "" && !integerRE.MatchString("1"+value):
		return "", h.refuse("right after a digit, unless it has only digits", "put a space between them")
	case value == "" && word == "":
		return " ", nil
	case word != "" || numberRE.MatchString(value) || dateRE.MatchString(value) || constantRE.MatchString(value):
		return apart(value, near, false), nil
	case identifierRE.MatchString(value) && p.compared && !startsName(after):
		return "", h.refuse(
			"outside quotes in a comparison, where a column's name would match every row",
			"put it in quotes, "+viaParameters,
		)
	case identifierRE.MatchString(value), mode == BackslashSQL && !p.compared && dashedRE.MatchString(value):
		return value, nil
	case quotedNameRE.MatchString(value) && !p.compared && !strings.HasSuffix(near, `"`) && !strings.HasSuffix(near, "&"):
		return value, nil
	case p.takesList(value, near, mode):
		return apart(value, near, false), nil
	}
	return "", h.refuse("outside quotes, unless it is a number, a plain name or a list of values in IN ( )",
		"put it in quotes, add | quote, "+viaParameters)
}

// startsName tells whether the text after a hole makes it the first part of a longer name.
func startsName(after string) bool {
	return startsAlnum(after) || strings.HasPrefix(after, "_") || strings.HasPrefix(after, ".")
}

// takesList tells whether value is a list of the kind that stands here.
func (p sqlPlace) takesList(value, before string, mode Mode) bool {
	if strings.HasSuffix(strings.TrimSpace(before), "'") {
		return false
	}
	if mode == BackslashSQL && strings.Contains(value, "''") { // Three quotes begin a string of another kind.
		return false
	}
	switch p.list {
	case listOfValues:
		return valuesRE.MatchString(value)
	case listOfColumns:
		// After a slash, a star would begin a comment.
		return columnsRE.MatchString(value) || numbersRE.MatchString(value) || value == "*" && !strings.HasSuffix(before, "/")
	}
	return numbersRE.MatchString(value) || !p.inCondition && namesRE.MatchString(value)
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
	p := sqlPlace{closer: '\'', backslashes: mode == MySQL || mode == BackslashSQL, noDoubling: mode == BackslashSQL}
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
