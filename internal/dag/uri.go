package dag

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// uriParts has a URI's scheme, authority with its slashes, path and query. A fragment may follow.
var uriParts = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+.-]*):(//[^/?#]*)?([^?#]*)(?:\?([^#]*))?`)

// NormalURI returns the form by which assets' URIs are compared, which is Airflow 3's: the scheme in lower case, the query
// sorted, and no password, fragment or slash at the end. Text without a scheme, or with one that starts with "x-", is
// left as it is. The result is stored, so a change of these rules needs a migration.
func NormalURI(uri string) string {
	parts := uriParts.FindStringSubmatch(uri)
	if parts == nil {
		return uri
	}
	scheme, authority, path, query := strings.ToLower(parts[1]), parts[2], parts[3], parts[4]
	if strings.HasPrefix(scheme, "x-") {
		return uri
	}
	if at := strings.LastIndexByte(authority, '@'); at >= 0 {
		_, password, _ := strings.Cut(authority[:at], ":")
		if password != "" {
			authority = "//" + authority[at+1:]
		}
	}
	path = cmp.Or(strings.TrimRight(path, "/"), "/")
	if scheme == "file" && authority == "" && path[0] == '/' {
		authority = "//"
	}
	normal := scheme + ":" + authority + path
	if sorted := normalQuery(query); sorted != "" {
		normal += "?" + sorted
	}
	if len(normal) > MaxURILength { // Escaping has made it too long to store.
		return uri
	}
	return normal
}

// normalQuery sorts a query's pairs, escapes them in one way, and drops those without a value.
func normalQuery(query string) string {
	var pairs [][]string
	for pair := range strings.SplitSeq(query, "&") {
		key, value, _ := strings.Cut(pair, "=")
		if value != "" {
			pairs = append(pairs, []string{unescape(key), unescape(value)})
		}
	}
	slices.SortFunc(pairs, slices.Compare)
	written := make([]string, len(pairs))
	for i, pair := range pairs {
		written[i] = url.QueryEscape(pair[0]) + "=" + url.QueryEscape(pair[1])
	}
	return strings.Join(written, "&")
}

var escapes = regexp.MustCompile(`\+|%[0-9A-Fa-f]{2}`)

// unescape leaves a percent sign that starts no escape, as Python does. Go's own functions refuse the whole text.
func unescape(text string) string {
	return escapes.ReplaceAllStringFunc(text, func(escape string) string {
		plain, _ := url.QueryUnescape(escape) // The pattern matches only what is valid.
		return plain
	})
}
