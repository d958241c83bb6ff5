package load

import (
	"net/url"
	"slices"

	"golang.org/x/net/http/httpguts"
)

// checkCallbacks checks the receivers under each of the named keys. No message repeats a URL or a header's value,
// which may be secret.
func (l *loader) checkCallbacks(owner *node, names ...string) {
	for _, name := range names {
		for _, target := range elements(field(owner, name)) {
			l.checkTarget(target, name)
		}
	}
}

func (l *loader) checkTarget(target *node, name string) {
	if isNull(target) || target.Value != "" {
		return // Not an object, which convert has reported.
	}
	given := slices.DeleteFunc([]string{"url", "conn_id", "python"}, func(key string) bool {
		return field(target, key) == nil || field(target, key).Value == ""
	})
	misspelt := slices.ContainsFunc(target.Content, func(key *node) bool { return l.meant[key] != "" })
	if len(given) != 1 && !misspelt {
		l.fail(target, "a receiver of %s takes exactly one of url and conn_id", name)
	}
	if at := field(target, "url"); at != nil {
		address, err := url.Parse(at.Value)
		if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" {
			l.fail(at, "url must start with http:// or https:// and name a host; "+
				"it is not a template, so keep a secret address in a connection")
		}
	}
	for key, value := range pairs(field(target, "headers")) {
		if !httpguts.ValidHeaderFieldName(key.Value) || !httpguts.ValidHeaderFieldValue(value.Value) {
			l.fail(key, "the header %s has a character that HTTP does not allow, such as a line break", describe(key))
		}
	}
	if body := field(target, "body"); body != nil {
		l.checkTemplate(body, "body", templateKey{source: body.Value, mode: "text", names: "event"})
	}
}
