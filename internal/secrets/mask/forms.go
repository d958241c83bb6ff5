package mask

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// minLine keeps a brace or a short word in a secret of many lines from being hidden everywhere.
const minLine = 16

var quotings = []*strings.Replacer{
	strings.NewReplacer(`'`, `'\''`),                                 // A shell's single quotes, as set -x prints them.
	strings.NewReplacer(`'`, `'"'"'`),                                // The same, by Python's shlex.
	strings.NewReplacer(`'`, `''`),                                   // SQL.
	strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`),            // Python's repr.
	strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`, "`", "\\`"), // A shell's double quotes.
}

// forms returns the ways in which a secret is commonly written. Some may repeat.
func forms(secret string) []string {
	secret = strings.TrimSpace(secret) // A file's last newline often comes along, and is often stripped again.
	if secret == "" {
		return nil
	}
	query := url.QueryEscape(secret)
	percent := strings.ReplaceAll(query, "+", "%20")
	inJSON := escapeJSON(secret)
	all := []string{
		secret,
		query, percent, strings.ReplaceAll(percent, "%2F", "/"), url.PathEscape(secret), url.User(secret).String(),
		inJSON, escapeNonASCII(inJSON), escapeHTMLInJSON(inJSON),
	}
	for _, quoting := range quotings {
		all = append(all, quoting.Replace(secret))
	}
	// A key of many lines may be printed with a prefix on each.
	for line := range strings.Lines(secret) {
		if line = strings.TrimSpace(line); len(line) >= minLine {
			all = append(all, line)
		}
	}
	return all
}

// escapeNonASCII does what Python's json.dumps does by default.
func escapeNonASCII(text string) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < utf8.RuneSelf {
			out.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}

// escapeJSON returns text as it stands between the quotes of a JSON string.
func escapeJSON(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	return out.String()[1 : out.Len()-len("\"\n")]
}

// escapeHTMLInJSON does what Go's json.Marshal does by default.
func escapeHTMLInJSON(text string) string {
	var out bytes.Buffer
	json.HTMLEscape(&out, []byte(text))
	return out.String()
}
