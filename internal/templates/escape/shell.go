package escape

import (
	"regexp"
	"slices"
	"strings"
)

const viaEnv = `pass it through env and write "$NAME"`

var (
	integerRE = regexp.MustCompile(`^[-+]?\d+$`)
	// nameRE matches a name or a version that cannot lead to another folder.
	nameRE = regexp.MustCompile(`^([\w-]+(\.[\w-]+)*)?$`)

	inSingle  = strings.NewReplacer(`'`, `'\''`)
	inDollar  = strings.NewReplacer(`\`, `\\`, `'`, `\'`)
	inDouble  = strings.NewReplacer(`\`, `\\`, `$`, `\$`, "`", "\\`", `"`, `\"`)
	inHeredoc = strings.NewReplacer(`\`, `\\`, `$`, `\$`, "`", "\\`")

	// Some versions of bash lose these two bytes, which they use for their own quoting.
	bashControls = strings.NewReplacer("\x01", "", "\x7f", "")
)

// isPlain tells whether text means the same to a shell with quotes and without.
func isPlain(text string) bool { return only(text, "_./:+@%=-") }

// isProse tells whether text has nothing with which it could leave its place in a command.
func isProse(text string) bool { return !strings.ContainsAny(text, special+`\`) }

func singleQuoted(text string) string { return "'" + inSingle.Replace(text) + "'" }

// shellWord quotes text as one word, if it needs that.
func shellWord(text string) string {
	if text != "" && isPlain(text) {
		return text
	}
	return singleQuoted(text)
}

// shell serves the modes Shell and Words.
func (e *escaper) shell(sc *script, mode Mode) error {
	places, nested, err := sc.shellPlaces()
	if err != nil {
		// What a second shell reads may be for another kind of shell, or be whole only once the first has expanded it.
		isPlainAll := !slices.ContainsFunc(sc.holes, func(h *hole) bool { return !isPlain(h.value) })
		isProseAll := !slices.ContainsFunc(sc.holes, func(h *hole) bool { return !isProse(h.value) })
		if e.depth > 0 && isPlainAll || e.guessed && isProseAll {
			_, err = sc.fill(func(i int, _, _ string) (string, error) { return sc.holes[i].value, nil })
			return err
		}
		return sc.holes[0].refuse("in a command that does not parse ("+err.Error()+")", "correct the command")
	}
	for i, h := range sc.holes {
		if value, ok := places[i].reads(h.Text); ok {
			h.keep(value)
		} else if e.guessed && isProse(h.Text) {
			h.keep(h.Text)
		}
		if e.guessed && nameRE.MatchString(h.value) { // A field that is no shell's may well begin with an action's name.
			places[i].namesCode = ""
		}
	}
	for _, inner := range nested {
		if err := e.nest(sc, inner.text, inner.mode, inner.byVariable); err != nil {
			return err
		}
	}
	text, err := sc.fill(func(i int, before, after string) (string, error) {
		h, p := sc.holes[i], places[i]
		if err := p.admit(h, mode); err != nil {
			return "", err
		}
		if mode == Shell && !h.stays && h.quoted == nil {
			if err := p.checkExpansion(h, sc.standIn(i)); err != nil {
				return "", err
			}
		}
		text := h.Text
		if !h.stays {
			text = p.escape(h, after)
		}
		if p.quoting == single || p.quoting == literalHeredoc || p.quoting == comment || startsAlnum(text) {
			return text, nil
		}
		// The script's own last character must not combine with the value's first. A line
		// continuation between the two is no barrier.
		for strings.HasSuffix(before, "\n") && escapesNext(before[:len(before)-1]) {
			before = before[:len(before)-2]
		}
		if rest, dollar := strings.CutSuffix(before, "$"); escapesNext(before) || dollar && !escapesNext(rest) {
			return "", h.refuse(`right after \ or $`, "escape that character with a backslash")
		}
		return text, nil
	})
	if err != nil {
		return err
	}
	return sc.checkHeredocs(text, places)
}

// admit refuses the values that no quoting makes safe in this place.
func (p *place) admit(h *hole, mode Mode) error {
	fromTrigger := h.rewrite != notFromTrigger
	switch {
	case p.never != "":
		return h.refuse(p.never, viaEnv)
	case fromTrigger && p.namesCode != "" && (!p.partOfName || !nameRE.MatchString(h.value)):
		return h.refuse(p.namesCode, "choose among fixed commands with {% if %}")
	case p.integer != "" && !integerRE.MatchString(h.value):
		return h.refuse(p.integer+", unless it is an integer", "convert it with | int")
	case p.plain != "" && (!isPlain(h.value) || h.value == "" && p.quoting == bare && !p.inExpansion):
		return h.refuse(p.plain+", unless it is a plain word", viaEnv)
	case p.reread != "" && strings.ContainsAny(h.value+h.kept(), "\\`$\"'\n"):
		return h.refuse(
			p.reread+", as it holds quotes, a backslash, $ or a line break",
			"set a variable to it first, and use $(…) for backquotes",
		)
	case p.noOption != "" && (strings.HasPrefix(h.value, "-") || h.value == ""):
		return h.refuse(p.noOption+", as it is empty or begins with -", "write printf '%s' before it")
	case p.isHost && fromTrigger && (strings.HasPrefix(h.value, "-") || h.value == "" || !isPlain(h.value)):
		return h.refuse("as the destination of ssh, unless it is a host's name", "choose among fixed hosts with {% if %}")
	case mode == Words && p.quoting == double && strings.ContainsAny(h.value, "$`"):
		return h.refuse("in double quotes that no shell reads, as it holds $ or a backquote", "give the command as a list of words")
	case h.stays:
		return nil
	}
	return h.checkRewrite(p.quoting != bare, viaEnv)
}

func (p *place) escape(h *hole, after string) string {
	switch p.quoting {
	case single:
		return inSingle.Replace(h.value)
	case dollarSingle:
		return inDollar.Replace(h.value)
	case double:
		return inDouble.Replace(h.value)
	case heredoc:
		return inHeredoc.Replace(h.value)
	case comment:
		return commentText(h.value)
	case literalHeredoc:
		return h.value
	}
	if p.integer != "" || p.inExpansion {
		return h.value
	}
	word := shellWord
	// Even a plain word could be an operator in [[ ]], "esac" in a case, or the number of a
	// file descriptor before a redirection.
	if p.alwaysQuote || strings.HasPrefix(after, "<") || strings.HasPrefix(after, ">") {
		word = singleQuoted
	}
	if !p.splits {
		return word(h.value)
	}
	var words []string
	for _, item := range h.quoted {
		words = append(words, word(item.text))
	}
	if h.quoted == nil {
		words = splitWords(h.value, word)
	}
	text := strings.Join(words, " ")
	// With no word here, what follows would begin one, where # starts a comment.
	if (text == "" || strings.HasSuffix(text, " ")) && after != "" && strings.ContainsRune("#~", rune(after[0])) {
		text += "''"
	}
	return text
}

// splitWords splits as the shell would. An empty word at either end stands for a blank there.
func splitWords(value string, quote func(string) string) []string {
	isBlank := func(r rune) bool { return r == ' ' || r == '\t' || r == '\n' }
	var words []string
	if strings.TrimLeftFunc(value, isBlank) != value {
		words = append(words, "")
	}
	for field := range strings.FieldsFuncSeq(value, isBlank) {
		words = append(words, quote(field))
	}
	if strings.TrimRightFunc(value, isBlank) != value {
		words = append(words, "")
	}
	return words
}

// checkHeredocs looks at the finished lines that hold values, since a line that ends a heredoc
// can be made of several values and the text between them.
func (sc *script) checkHeredocs(text string, places []*place) error {
	checked := 0
	for i, h := range sc.holes {
		for _, doc := range places[i].heredocs {
			if doc.stripsTabs && (strings.Contains(h.value, "\n\t") || strings.HasPrefix(h.value, "\t") && atLineStart(text[:h.start])) {
				return h.refuse("in a <<- heredoc, which would drop its tabs", "use <<")
			}
		}
		if len(places[i].heredocs) == 0 || h.end < checked && len(places[i].heredocs) == 1 {
			continue
		}
		start, end := logicalLines(text, h.start, h.end, len(places[i].heredocs) > 1 || !places[i].heredocs[0].literal)
		checked = end
		for _, doc := range places[i].heredocs {
			if doc.endedBy(text[start:end]) {
				return h.refuse("in a heredoc that one of its lines would end", viaEnv)
			}
		}
	}
	return nil
}

func atLineStart(before string) bool { return strings.HasSuffix(strings.TrimRight(before, "\t"), "\n") }

// logicalLines widens a stretch of text to whole lines, and if lines can be continued, across that.
func logicalLines(text string, start, end int, continued bool) (int, int) {
	for start > 0 && (text[start-1] != '\n' || continued && escapesNext(text[:start-1])) {
		start--
	}
	for end < len(text) && (text[end] != '\n' || continued && escapesNext(text[:end])) {
		end++
	}
	return start, end
}

type hereDocument struct {
	delimiter  string
	stripsTabs bool
	literal    bool // The delimiter is quoted, so nothing in the body is special.
}

// endedBy tries each line both alone and continued from those before it.
func (doc hereDocument) endedBy(lines string) bool {
	var joined strings.Builder
	for line := range strings.SplitSeq(lines, "\n") {
		if doc.isEnd(line) {
			return true
		}
		if escapesNext(line) {
			joined.WriteString(line[:len(line)-1])
			continue
		}
		joined.WriteString(line)
		if doc.isEnd(joined.String()) {
			return true
		}
		joined.Reset()
	}
	return false
}

func (doc hereDocument) isEnd(line string) bool {
	line = bashControls.Replace(line)
	if doc.stripsTabs {
		line = strings.TrimLeft(line, "\t")
	}
	// Inside $( ), bash also ends a heredoc at its delimiter if a bracket follows on that line.
	rest, ok := strings.CutPrefix(line, doc.delimiter)
	return ok && (rest == "" || strings.Contains(rest, ")"))
}
