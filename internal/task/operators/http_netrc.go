package operators

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	// netrcToken matches a comment, a macro up to the empty line that ends it, a quoted word or a plain one.
	netrcToken  = regexp.MustCompile(`#.*|macdef\s(?s:.*?)(?:\n\r?\n|$)|"((?:\\.|[^"\\])*)"|(\S+)`)
	netrcEscape = regexp.MustCompile(`\\(.)`)
)

// netrcLogin looks a host up in $NETRC or ~/.netrc. As for requests, a file that cannot be read has no entries.
func netrcLogin(host string) (login, password string) {
	home, _ := os.UserHomeDir()
	content, err := os.ReadFile(cmp.Or(os.Getenv("NETRC"), filepath.Join(home, ".netrc")))
	if err != nil {
		return "", ""
	}
	var words []string
	for _, match := range netrcToken.FindAllStringSubmatch(string(content), -1) {
		if match[2] != "" || strings.HasPrefix(match[0], `"`) {
			words = append(words, netrcEscape.ReplaceAllString(match[1]+match[2], "$1"))
		}
	}

	// The entry of default has no name.
	entries := map[string]map[string]string{}
	entry := map[string]string{}
	for i := 0; i < len(words); i++ {
		switch {
		case words[i] == "default":
			entry = map[string]string{}
			entries[""] = entry
		case i+1 == len(words):
		case words[i] == "machine":
			i++
			entry = map[string]string{}
			entries[strings.ToLower(words[i])] = entry
		default:
			entry[words[i]] = words[i+1]
			i++
		}
	}
	entry, found := entries[strings.ToLower(host)]
	if !found {
		entry = entries[""]
	}
	return cmp.Or(entry["login"], entry["user"], entry["account"]), entry["password"]
}
