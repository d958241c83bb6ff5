package escape

import (
	"regexp"
	"slices"
	"strings"
)

type sqlKind int

const (
	sqlBare   sqlKind = iota
	sqlQuoted         // A string or a quoted identifier.
	sqlDollar
	sqlComment
)

// sqlPlace is what surrounds a hole in SQL.
type sqlPlace struct {
	kind        sqlKind
	closer      rune
	backslashes bool
	noDoubling  bool          // Only a backslash escapes the quote.
	prefixed    bool          // Letters before the quote change its rules, as in r'…'.
	dollars     []dollarQuote // The dollar quotes that are open here, outermost first.

	clause
	// statement is the value of the string around the hole, with stand-ins, if that is run as SQL in its turn.
	statement string
	// joinsStatement tells that the string is a later part of one that is run, where its own quotes say nothing.
	joinsStatement bool
}

type dollarQuote struct {
	tag       string
	start     int // Of its content, in the sketch.
	firstHole int // The first hole inside it.
}

var (
	dollarTagRE = regexp.MustCompile(`^\$([A-Za-z_\x{80}-\x{10FFFF}][\w\x{80}-\x{10FFFF}]*)?\$`)
	// MySQL runs what is in /*! */, and MariaDB what is in /*M! */.
	runnableCommentRE = regexp.MustCompile(`^/\*M?!`)
)

// sqlScanner follows a dialect's rules for quotes and comments, and nothing more.
type sqlScanner struct {
	*script
	mode   Mode
	places []sqlPlace
	visit  func(token string, isComment bool) // May be nil.
}

// ScanSQL calls visit with each piece of text in turn: a word, a quoted text, a comment or one
// other character. Whatever splits or binds SQL reads it this way, and so as escaping did.
func ScanSQL(text string, mode Mode, visit func(token string, isComment bool)) {
	s := sqlScanner{script: &script{sketch: text}, mode: mode, visit: visit}
	s.scan(0, len(text), nil)
}

func (sc *script) sqlPlaces(mode Mode) []sqlPlace {
	s := sqlScanner{script: sc, mode: mode}
	s.scan(0, len(sc.sketch), nil)
	return s.places
}

// cover gives p to every hole before end that has no place yet.
func (s *sqlScanner) cover(end int, p sqlPlace) {
	for len(s.places) < len(s.holes) && s.holes[len(s.places)].at < end {
		s.places = append(s.places, p)
	}
}

// maxDollarNesting is how deep bodies of code are followed into bodies of code.
const maxDollarNesting = 16

func (s *sqlScanner) scan(at, end int, dollars []dollarQuote) {
	var words [3]string // The latest tokens, newest first, with comments and white space left out.
	var c clause
	escapes := false // Whether the latest token is a PostgreSQL string that takes backslashes.
	for at < end {
		rest, p := s.sketch[at:end], sqlPlace{dollars: dollars, clause: c}
		n := s.commentLength(rest)
		switch first := rest[0]; {
		case n > 0:
			p.kind = sqlComment
		case s.opensQuote(first):
			// A string that follows an E'…' string continues it, and its rules.
			escapes = s.mode == PostgreSQL && first == '\'' && (escapes || words[0] == "E" && s.sketch[at-1]|0x20 == 'e')
			n = s.quoted(&p, at, end, escapes, words)
		case first == '$' && s.mode == PostgreSQL && dollarTagRE.MatchString(rest):
			isCode := words[0] == "DO" || words[0] == "AS" || words[1] == "LANGUAGE" && words[2] == "DO" || c.dynamic == beforeStatement
			n = s.dollarQuoted(at, end, dollars, isCode)
		case first == '$':
			n = 1
		default:
			n = max(1, len(rest)-len(strings.TrimLeftFunc(rest, isSQLWord)))
		}
		if p.kind != sqlComment && !strings.ContainsRune(" \t\n\r\f\v", rune(rest[0])) {
			words = [3]string{strings.ToUpper(rest[:min(n, 16)]), words[0], words[1]}
			escapes = escapes && rest[0] == '\''
			c = c.after(words)
		}
		if s.visit != nil && dollars == nil {
			s.visit(rest[:n], p.kind == sqlComment)
		}
		at += n
		s.cover(at, p)
	}
}

func (s *sqlScanner) opensQuote(c byte) bool {
	return c == '\'' || c == '"' || c == '`' && s.mode != PostgreSQL && s.mode != Python || c == '[' && s.mode == SQLite
}

// quoted scans a string or a quoted name, describes it in p, and returns its length.
func (s *sqlScanner) quoted(p *sqlPlace, at, end int, escapes bool, words [3]string) int {
	rest := s.sketch[at:end]
	closer := rest[:1]
	if closer == "[" {
		closer = "]"
	}
	p.kind, p.closer = sqlQuoted, rune(closer[0])
	p.noDoubling = s.mode == BackslashSQL || s.mode == Python || s.mode == otherCode
	p.backslashes = escapes || p.noDoubling || s.mode == MySQL && closer != "`"
	if triple := strings.Repeat(closer, 3); p.noDoubling && strings.HasPrefix(rest, triple) {
		closer = triple
	}
	n := quotedLength(rest, closer, p.backslashes, !p.noDoubling && closer != "]")

	// U&'…' doubles backslashes too, though there they do not escape the quote.
	if s.mode == PostgreSQL && words[0] == "&" && words[1] == "U" {
		p.backslashes, p.prefixed = true, true
	}
	if s.mode == Python && endsInWord(s.sketch[:at]) {
		p.prefixed = len(words[0]) <= 2 && strings.ContainsAny(words[0], "FRT")
	}
	if isString := closer == "'" || s.mode != PostgreSQL && p.closer != '`'; isString && s.mode.isSQL() && len(s.holes) > 0 {
		p.joinsStatement = p.dynamic == joiningStatement
		if p.dynamic == beforeStatement {
			p.statement = p.unescape(strings.TrimSuffix(rest[len(closer):n], closer))
		}
	}
	return n
}

// dollarQuoted scans $tag$…$tag$ and returns its length. The body of a function or a DO block
// is parsed again as code, so a value there needs the escaping of that code as well.
func (s *sqlScanner) dollarQuoted(at, end int, dollars []dollarQuote, isCode bool) int {
	tag := dollarTagRE.FindString(s.sketch[at:end])
	start := at + len(tag)
	s.cover(start, sqlPlace{dollars: dollars})
	stop := end
	if n := strings.Index(s.sketch[start:end], tag); n >= 0 {
		stop = start + n
	}
	dollars = append(slices.Clip(dollars), dollarQuote{tag: tag, start: start, firstHole: len(s.places)})
	if isCode && len(dollars) < maxDollarNesting {
		s.scan(start, stop, dollars)
	}
	s.cover(stop, sqlPlace{kind: sqlDollar, dollars: dollars})
	return min(stop+len(tag), end) - at
}

// quotedLength returns the length of the quoted text that text begins with. It opens with as many bytes as closer has.
func quotedLength(text, closer string, backslashes, doubles bool) int {
	for i := len(closer); i < len(text); i++ {
		switch {
		case doubles && strings.HasPrefix(text[i:], closer+closer), backslashes && text[i] == '\\':
			i++
		case strings.HasPrefix(text[i:], closer):
			return i + len(closer)
		}
	}
	return len(text)
}

// commentLength returns the length of the comment that text begins with, or 0.
func (s *sqlScanner) commentLength(text string) int {
	mysql := s.mode == MySQL
	dashes := s.mode.isSQL() && strings.HasPrefix(text, "--") && (!mysql || len(text) == 2 || text[2] <= ' ')
	switch {
	case dashes, text[0] == '#' && s.mode != PostgreSQL && s.mode != SQLite:
		ends := "\n"
		if s.mode == PostgreSQL {
			ends = "\n\r"
		}
		if n := strings.IndexAny(text, ends); n >= 0 {
			return n
		}
		return len(text)
	case !strings.HasPrefix(text, "/*"), !s.mode.isSQL(), mysql && runnableCommentRE.MatchString(text):
		return 0
	}
	for i, depth := 2, 1; i+1 < len(text); i++ {
		switch pair := text[i : i+2]; {
		case pair == "*/" && depth == 1:
			return i + 2
		case pair == "*/":
			i, depth = i+1, depth-1
		case pair == "/*" && s.mode == PostgreSQL:
			i, depth = i+1, depth+1
		}
	}
	return len(text)
}
