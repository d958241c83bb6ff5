// Package hint words the parts of an error that help with a slip.
package hint

import (
	"fmt"
	"strings"
)

// longestWord bounds the cost of a comparison. No id or key is longer.
const longestWord = 250

// Suggest returns `; did you mean "x"?` for the known word nearest to word, or nothing when none is near.
func Suggest(word string, known []string) string {
	if best := Nearest(word, known); best != "" {
		return fmt.Sprintf("; did you mean %q?", best)
	}
	return ""
}

// Nearest returns the known word that word is most likely a slip for, or "". A word that holds the other, such as
// bash_command for command, is the last resort.
func Nearest(word string, known []string) string {
	if len(word) > longestWord {
		return ""
	}
	word = strings.ToLower(word)
	limit := max(1, min(len(word)/3, 4))
	best, least := "", limit+2
	for _, candidate := range known {
		lower := strings.ToLower(candidate)
		edits := limit + 2
		if max(len(word)-len(lower), len(lower)-len(word)) <= limit {
			edits = Distance(word, lower)
		}
		if edits > limit {
			edits = limit + 2
			if min(len(word), len(lower)) > 3 && (strings.Contains(lower, word) || strings.Contains(word, lower)) {
				edits = limit + 1
			}
		}
		if edits < least {
			best, least = candidate, edits
		}
	}
	return best
}

// Distance counts the insertions, deletions, replacements and swaps of neighbours that turn a into b.
func Distance(a, b string) int {
	width := len(b) + 1
	rows := make([]int, 3*width)
	older, previous, current := rows[:width], rows[width:2*width], rows[2*width:]
	for j := range previous {
		previous[j] = j
	}
	for i := 1; i <= len(a); i++ {
		current[0] = i
		for j := 1; j <= len(b); j++ {
			replace := previous[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			current[j] = min(replace, previous[j]+1, current[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				current[j] = min(current[j], older[j-2]+1)
			}
		}
		older, previous, current = previous, current, older
	}
	return previous[len(b)]
}

// Shorten cuts text to a number of bytes, and marks the cut.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
