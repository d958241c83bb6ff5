package v2

import "github.com/baram-dev/baram/models"

// textMatch translates the two searches of a property: its _pattern and its _prefix_pattern.
func textMatch(pattern, prefix *string) models.TextMatch {
	match := models.TextMatch{}
	if pattern != nil {
		match.Patterns = patterns(pattern)
	}
	if prefix != nil {
		match.Prefixes = prefixes(prefix)
	}
	return match
}
