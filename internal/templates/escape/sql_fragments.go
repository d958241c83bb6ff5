package escape

import (
	"slices"
	"strings"
)

// A note such as "count(*) was wrong" shares a few characters with any SQL that counts. Such a fragment is taken for a
// coincidence if it could do no harm even if a task had cut it out of the trigger's text.

var (
	// harmlessCalls are the words after which a bracket runs nothing of a trigger's choosing.
	harmlessCalls = strings.Fields(`COUNT SUM MIN MAX AVG COALESCE NULLIF CAST EXTRACT DATE DATE_TRUNC NOW LOWER UPPER TRIM LENGTH
		ROUND ABS IN VALUES OVER`)
	// harmfulTokens begin another statement, query or alternative.
	harmfulTokens = strings.Fields(`; $ | { OR UNION SELECT`)
)

type sqlToken struct {
	text      string
	start     int
	isComment bool
}

func (t sqlToken) end() int { return t.start + len(t.text) }

// withoutCoincidences drops the stretches of some SQL that are only harmless parts of a trigger's strings.
func withoutCoincidences(text string, found []stretch, mode Mode) []stretch {
	if !slices.ContainsFunc(found, func(s stretch) bool { return s.isPart }) {
		return found
	}
	var tokens []sqlToken
	at := 0
	ScanSQL(text, mode, func(token string, isComment bool) {
		if strings.TrimSpace(token) != "" {
			tokens = append(tokens, sqlToken{token, at, isComment})
		}
		at += len(token)
	})
	// A printed value may stand inside quotes of the template, and then its own quotes mean the opposite.
	beginsAsCode := len(tokens) > 0 && slices.Contains(statementWords, strings.ToUpper(tokens[0].text))
	return slices.DeleteFunc(found, func(s stretch) bool { return s.isPart && beginsAsCode && isHarmless(tokens, s) })
}

var statementWords = strings.Fields(`SELECT WITH INSERT UPDATE DELETE MERGE CREATE COPY`)

// isHarmless tells whether a stretch has only words, comparisons, whole literals and calls of standard functions.
func isHarmless(tokens []sqlToken, s stretch) bool {
	first, _ := slices.BinarySearchFunc(tokens, s.start+1, func(t sqlToken, at int) int { return t.end() - at })
	for i := first; i < len(tokens) && tokens[i].start < s.end; i++ {
		token, word := tokens[i], strings.ToUpper(tokens[i].text)
		isQuoted := strings.ContainsAny(word[:1], "'\"`[$") && len(word) > 1
		switch {
		case token.isComment, i > 0 && slices.Contains(harmfulTokens, word):
			return false
		case isQuoted && token.start < s.start && s.end >= token.end(): // It ends quotes that it did not begin.
			return false
		case word == "(" && (i == 0 || !slices.Contains(harmlessCalls, strings.ToUpper(tokens[i-1].text))):
			return false
		}
	}
	return true
}
