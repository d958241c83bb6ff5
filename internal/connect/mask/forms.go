package mask

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/baram-dev/baram/internal/text/rawjson"
)

// minFragment keeps a brace or a short word, which is only a part of a secret, from being hidden everywhere.
const minFragment = 8

// stringEscapes put a text between the quotes of JSON or Python. Logs nest them, as in the repr of a JSON text.
var stringEscapes = []func(string) string{
	escapeJSON,
	func(text string) string { return escapeNonASCII(escapeJSON(text)) },
	func(text string) string { return escapeHTMLInJSON(escapeJSON(text)) },
	escapeRepr,
	strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`).Replace, // Python's repr, between double quotes.
}

var shellSpecial = regexp.MustCompile("[][ !\"$&'()*,;<>?\\\\^`{|}]")

var otherEscapes = []func(string) string{
	func(text string) string { return escapeBytes(escapeRepr(text)) },
	func(text string) string { return strings.ReplaceAll(escapeJSON(text), "/", `\/`) }, // PHP's JSON, in a site's answer.
	func(text string) string { return shellSpecial.ReplaceAllString(text, `\$0`) },      // printf %q
	func(text string) string { return strings.Join(strings.Fields(text), " ") },         // echo without quotes
	strings.NewReplacer(`'`, `'\''`).Replace,                                            // set -x
	strings.NewReplacer(`'`, `'"'"'`).Replace,                                           // Python's shlex
	strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`, "`", "\\`").Replace,            // A shell's double quotes.
	strings.NewReplacer(`'`, `''`).Replace,                                              // SQL and YAML
	strings.NewReplacer(`"`, `""`).Replace,                                              // CSV
	strings.NewReplacer("\n", "\r\n").Replace,                                           // A terminal.
	html.EscapeString, // Jinja's too.
	strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&#x27;").Replace, // Python's html.escape
	strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace,                               // XML and Slack
	url.QueryEscape,
	url.PathEscape,
	func(text string) string { return url.User(text).String() },
}

// keptInURLs are the characters that each common encoder leaves as they are.
var keptInURLs = []string{
	"",                   // Airflow's get_uri
	"/",                  // urllib.parse.quote
	" +",                 // SQLAlchemy
	"!'()*",              // JavaScript
	"!#$&'()*+,/:;=?@[]", // requests
}

var (
	escapeRepr = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`, "\r", `\r`, "\t", `\t`).Replace
	percent    = regexp.MustCompile(`%[0-9A-F]{2}`)
	credential = regexp.MustCompile(`(?i)^(?:basic|bearer|token) +(\S{8,})$`)
)

// forms returns the ways in which a secret is commonly written.
func forms(secret string) []string {
	whole := secret
	secret = strings.TrimSpace(secret) // A file's last newline often comes along, and is often stripped again.
	if secret == "" || secret == Hidden {
		return nil
	}
	all := slices.Concat([]string{secret}, escapedForms(secret), encodedForms(secret), encodedForms(whole))
	decoded, err := url.PathUnescape(secret) // A password that was found in a URL is used decoded.
	if err == nil && decoded != secret && strings.TrimSpace(decoded) != "" {
		all = append(all, decoded)
		all = append(all, escapedForms(decoded)...)
	}
	header := credential.FindStringSubmatch(secret)
	if header != nil {
		all = append(all, forms(header[1])...)
	}
	// A key of many lines may be printed with a prefix on each.
	for line := range strings.Lines(secret) {
		line = strings.TrimSpace(line)
		if len(line) >= minFragment {
			all = append(all, line)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

var needsNoEscape = regexp.MustCompile(`^[\w.-]*$`)

func escapedForms(secret string) []string {
	if needsNoEscape.MatchString(secret) {
		return nil
	}
	var all []string
	for _, inner := range stringEscapes {
		once := inner(secret)
		all = append(all, once)
		for _, outer := range stringEscapes {
			all = append(all, outer(once))
		}
	}
	for _, escape := range otherEscapes {
		all = append(all, escape(secret))
	}
	for _, kept := range keptInURLs {
		all = append(all, escapeURL(secret, kept))
	}
	return append(all,
		percent.ReplaceAllStringFunc(escapeURL(secret, ""), strings.ToLower), // curl
		url.QueryEscape(escapeNonASCII(escapeJSON(secret))),                  // An extra in a connection's URI.
	)
}

// encodedForms returns a secret in hex and in base64, alone and within a longer text such as user:password.
func encodedForms(secret string) []string {
	const base64Line = 76
	alone := base64.StdEncoding.EncodeToString([]byte(secret))
	all := []string{hex.EncodeToString([]byte(secret)), alone, base64.StdEncoding.EncodeToString([]byte(secret + "\n"))}
	for line := range slices.Chunk([]byte(alone), base64Line) {
		all = append(all, string(line))
	}
	// Base64 takes three bytes at a time, so a secret has three spellings, by where it starts.
	for before := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString(append(make([]byte, before), secret...))
		// The characters at either end also depend on the neighbours.
		own := encoded[(before*8+5)/6 : (before+len(secret))*8/6]
		all = append(all, own, strings.NewReplacer("+", "-", "/", "_").Replace(own))
	}
	return slices.DeleteFunc(all, func(form string) bool { return len(form) < minFragment })
}

func escapeURL(text, kept string) string {
	var out strings.Builder
	for _, char := range text {
		if strings.ContainsRune(kept, char) {
			out.WriteRune(char)
		} else {
			out.WriteString(strings.ReplaceAll(url.QueryEscape(string(char)), "+", "%20"))
		}
	}
	return out.String()
}

// escapeBytes does what the repr of Python's bytes does beyond that of a string.
func escapeBytes(text string) string {
	var out strings.Builder
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' {
			fmt.Fprintf(&out, `\x%02x`, b)
		} else {
			out.WriteByte(b)
		}
	}
	return out.String()
}

// escapeNonASCII does what Python's json.dumps does by default.
func escapeNonASCII(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r < utf8.RuneSelf {
			out.WriteRune(r)
		} else {
			out.WriteString(rawjson.EscapeRune(r))
		}
	}
	return out.String()
}

// escapeJSON returns text as it stands between the quotes of a JSON string.
func escapeJSON(text string) string {
	quoted := encode(text)
	return quoted[1 : len(quoted)-1]
}

// escapeHTMLInJSON does what Go's json.Marshal does by default.
func escapeHTMLInJSON(text string) string {
	var out bytes.Buffer
	json.HTMLEscape(&out, []byte(text))
	return out.String()
}
