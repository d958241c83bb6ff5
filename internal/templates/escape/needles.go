package escape

import (
	"cmp"
	"encoding/base64"
	"html"
	"math/bits"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/cases"
)

// How a trigger's text is recognised in what a task has made of it.
//
// Both sides are compared in a normal form, which undoes a change of case, the escapes of JSON and of repr, and the
// removal of the punctuation of dates and paths. From each string of the trigger these needles are taken:
//
//   - the string itself, also decoded, with its quotes escaped, or with one kind of punctuation removed;
//   - the fields that it splits into;
//   - the few characters around each special one, which is what survives a slice or a replacement.

const (
	// special holds the characters with which a value can leave its place.
	special = "'\"`$;|&<>(){\n"
	// ignored is what the normal form leaves out.
	ignored = `\-_.:/`

	// longestNeedle is where a needle is cut in several, so that a search takes time in proportion to the text alone.
	longestNeedle = 32
	// headLength is how many bytes of a needle index it.
	headLength = 4
	// A needle of up to shortNeedle bytes, such as | or a quote, is as likely to be the task's own punctuation.
	shortNeedle = 2
	// The window around a special character.
	windowBefore, windowAfter, shortestWindow = 3, 4, 5
	// openingLength is the length of a window that begins at its special character.
	openingLength = 7
)

type needles struct {
	labels  map[string]string // By needle.
	lengths map[string]uint64 // By head: a bit for the length of each needle that begins with it.
	// parts holds the needles that are only a window or a word of prose, and no whole string or field of a list.
	parts map[string]bool
	words map[string]bool // The runs of letters and digits in the strings and fields that are one word, in lower case.
}

func newNeedles(sent []labelled) *needles {
	n := &needles{labels: map[string]string{}, lengths: map[string]uint64{}, words: map[string]bool{}, parts: map[string]bool{}}
	for _, s := range withDecodings(sent) {
		if isInert(s.text) {
			n.addWords(s.text)
			continue
		}
		for _, spelling := range spellings(s.text) {
			normal := normalise(spelling).text
			n.add(normal, s.label)
			n.addWindows(normal, s.label)
		}
		if strings.Contains(s.text, "'") {
			n.add(normalise(strings.ReplaceAll(s.text, "'", "''")).text, s.label)
			n.add(normalise(strings.ReplaceAll(s.text, "'", `'"'"'`)).text, s.label)
		}
		n.addFields(s)
	}
	return n
}

// withDecodings adds to the strings what a task gets if it decodes one as part of a URL, as HTML or as base64.
func withDecodings(sent []labelled) []labelled {
	all := slices.Clone(sent)
	for _, s := range sent {
		fromURL, _ := url.PathUnescape(s.text)
		fromForm, _ := url.QueryUnescape(s.text)
		fromBase64, _ := base64.RawStdEncoding.DecodeString(toStandardBase64.Replace(s.text))
		for _, text := range slices.Compact([]string{fromURL, fromForm, html.UnescapeString(s.text), string(fromBase64)}) {
			// Many a word is base64 by chance, but of a few bytes that are no text.
			if text != s.text && len(text) > shortNeedle && utf8.ValidString(text) && strings.ContainsAny(text, special) {
				all = append(all, labelled{text, s.label})
			}
		}
	}
	return all
}

var toStandardBase64 = strings.NewReplacer("-", "+", "_", "/", "=", "")

// spellings returns a text as it is, trimmed, and without each of the characters that code is apt to remove.
func spellings(text string) []string {
	all := []string{text, strings.TrimSpace(text)}
	for _, removed := range []string{" ", "'", `"`, ";", ",", "-", "\n"} {
		all = append(all, strings.ReplaceAll(text, removed, ""))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isLetterOrDigit(r) })
}

func (n *needles) addWords(text string) {
	for _, word := range wordsOf(text) {
		n.words[word] = true
	}
}

func (n *needles) addFields(s labelled) {
	for _, separator := range ",;|\n:= /._-" {
		if !strings.ContainsRune(s.text, separator) {
			continue
		}
		// Prose and paths split into words that any code may have, so there a field must have more than words.
		splitsProse := strings.ContainsRune(" /._-", separator)
		for field := range strings.SplitSeq(s.text, string(separator)) {
			field = strings.TrimSpace(field)
			switch {
			case splitsProse && !strings.ContainsAny(field, special):
			case isInert(field):
				n.addWords(field)
			case splitsProse:
				n.addPart(normalise(field).text, s.label)
			default:
				n.add(normalise(field).text, s.label)
			}
		}
	}
}

func (n *needles) addWindows(normal, label string) {
	for i := range len(normal) {
		if strings.IndexByte(special, normal[i]) < 0 {
			continue
		}
		// A quote at the edge could match half of an escaped one.
		before := strings.TrimLeft(normal[max(0, i-windowBefore):i], `'"`)
		after := strings.TrimRight(normal[i+1:min(len(normal), i+1+windowAfter)], `'"`)
		window := before + normal[i:i+1] + after
		if len(window) >= shortestWindow && strings.ContainsFunc(window, isLetterOrDigit) {
			n.addPart(window, label)
		}
		// What is split off a longer text has lost the characters before it.
		opening := strings.TrimRight(normal[i:min(len(normal), i+openingLength)], `'"`)
		if strings.IndexByte("$`;|&<>", normal[i]) >= 0 && len(opening) == openingLength {
			n.addPart(opening, label)
		}
	}
}

func (n *needles) add(normal, label string) { n.index(normal, label, false) }

func (n *needles) addPart(normal, label string) { n.index(normal, label, true) }

func (n *needles) index(normal, label string, isPart bool) {
	if strings.TrimSpace(normal) == "" {
		return
	}
	length := min(len(normal), longestNeedle)
	for at := 0; at < len(normal); at += length {
		start := min(at, len(normal)-length)
		needle := normal[start : start+length]
		n.parts[needle] = isPart && (n.parts[needle] || n.labels[needle] == "")
		n.labels[needle] = label
		n.lengths[needle[:min(length, headLength)]] |= 1 << length
	}
}

// normalForm is a text as it is compared. Each of its bytes came from the original's bytes from start to end.
type normalForm struct {
	text       string
	start, end []int32
}

func normalise(text string) normalForm {
	var form normalForm
	var out []byte
	for at := 0; at < len(text); {
		r, size := unescaped(text[at:])
		start, end := at, at+size
		at = end
		var normal string
		switch {
		case r == '-' && (strings.HasSuffix(text[:start], "-") || strings.HasPrefix(text[end:], "-")):
			normal = "-" // Two begin a comment in SQL.
		case strings.ContainsRune(ignored, r):
			continue
		case r == '\r':
			normal = "\n"
		case r == '\t':
			normal = " "
		case r > 0xffff || utf16.IsSurrogate(r):
			continue // JSON writes such a character, an emoji for one, as two escapes.
		case r < utf8.RuneSelf:
			normal = string(unicode.ToLower(r))
		default:
			normal = cases.Fold().String(string(unicode.ToUpper(r)))
		}
		if last := len(out) - 1; last >= 0 && (normal == " " || normal == "\n") && out[last] == normal[0] {
			form.end[last] = int32(end) //nolint:gosec // Texts are far shorter than 2 GiB.
			continue
		}
		out = append(out, normal...)
		for range len(normal) {
			form.start, form.end = append(form.start, int32(start)), append(form.end, int32(end)) //nolint:gosec // As above.
		}
	}
	form.text = string(out)
	return form
}

// unescaped returns the first character of text and its length, where \n, \r, \t, \xNN and \uNNNN count as one.
func unescaped(text string) (rune, int) {
	if len(text) < 2 || text[0] != '\\' {
		return utf8.DecodeRuneInString(text)
	}
	letter := text[1] | 0x20
	if i := strings.IndexByte("nrt", letter); i >= 0 {
		return rune("\n\r\t"[i]), 2
	}
	end := min(len(text), map[byte]int{'x': 4, 'u': 6}[letter])
	code, err := strconv.ParseUint(text[min(2, end):end], 16, 16)
	if err != nil {
		return '\\', 1
	}
	return rune(code), end
}

// stretch is a part of a text that came from a trigger.
type stretch struct {
	start, end int
	label      string
	isPart     bool // Only needles that are parts have matched it.
}

// comparedNameRE finds a name that SQL compares with. A trigger that sends a column's name for an id matches every row.
var comparedNameRE = regexp.MustCompile(`(?i)(?:=|\bin\s*\()\s*([\pL_][\pL\d_.]*)`)

// find returns the stretches of text that came from the trigger and could matter in that mode, in order.
func (t *triggerText) find(text string, mode Mode) []stretch {
	var found []stretch
	if !isInert(text) {
		found = t.needles().find(text)
	}
	found = slices.DeleteFunc(merged(found), func(s stretch) bool {
		return isInert(text[s.start:s.end]) || !mode.isSQL() && isPlain(text[s.start:s.end])
	})
	if !mode.isSQL() {
		return found
	}
	found = withoutCoincidences(text, found, mode)
	for _, match := range comparedNameRE.FindAllStringSubmatchIndex(text, -1) {
		if label := t.whole(text[match[2]:match[3]]); label != "" {
			found = append(found, stretch{start: match[2], end: match[3], label: label})
		}
	}
	return merged(found)
}

func merged(stretches []stretch) []stretch {
	slices.SortStableFunc(stretches, func(a, b stretch) int { return cmp.Compare(a.start, b.start) })
	var all []stretch
	for _, s := range stretches {
		if last := len(all) - 1; last >= 0 && s.start <= all[last].end {
			all[last].end = max(all[last].end, s.end)
			all[last].isPart = all[last].isPart && s.isPart
		} else {
			all = append(all, s)
		}
	}
	return all
}

func (n *needles) find(text string) []stretch {
	if len(n.labels) == 0 {
		return nil
	}
	var found []stretch
	form := normalise(text)
	for at := range len(form.text) {
		rest := form.text[at:]
		var lengths uint64
		for head := 1; head <= min(headLength, len(rest)); head++ {
			lengths |= n.lengths[rest[:head]]
		}
		for lengths != 0 {
			length := bits.Len64(lengths) - 1 // The longest first.
			lengths &^= 1 << length
			if length > len(rest) || n.labels[rest[:length]] == "" {
				continue
			}
			s := stretch{int(form.start[at]), int(form.end[at+length-1]), n.labels[rest[:length]], n.parts[rest[:length]]}
			if n.counts(rest[:length], text, s) {
				found = append(found, withEscape(text, s))
				if !s.isPart { // A part must not hide a whole string that is shorter.
					break
				}
			}
		}
	}
	return found
}

// counts tells a match from a coincidence.
func (n *needles) counts(needle, text string, s stretch) bool {
	if len(needle) <= shortNeedle {
		return strings.ContainsAny(needle, special) && n.inNextWord(text[s.end:])
	}
	if len(needle) == longestNeedle || strings.ContainsAny(needle, special) {
		return true
	}
	return !insideWord(text, s.start) && !insideWord(text, s.end)
}

// inNextWord tells whether the word that text begins with has some of the trigger's text, which a ; before it would run.
func (n *needles) inNextWord(text string) bool {
	const longestWord = 256
	word, _, _ := strings.Cut(strings.TrimLeft(text[:min(len(text), longestWord)], " \t"), " ")
	runs := wordsOf(word)
	return len(runs) > 0 && n.words[runs[len(runs)-1]]
}

func insideWord(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	return isLetterOrDigit(before) && isLetterOrDigit(after)
}

// withEscape takes in the backslashes before a stretch that begins with a character that they may escape.
func withEscape(text string, s stretch) stretch {
	if strings.IndexByte(special+`\`, text[s.start]) >= 0 {
		const mostBackslashes = 64
		near := text[max(0, s.start-mostBackslashes):s.start]
		s.start -= len(near) - len(strings.TrimRight(near, `\`))
	}
	return s
}
