package bundle

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/text/codec"
)

const ignoreFile = ".airflowignore"

// syntaxHeader is a comment, so that Airflow can read the same file.
var syntaxHeader = regexp.MustCompile(`(?m)^\s*#\s*syntax:\s*(glob|regexp)\s*$`)

// ignoreRule is a line of an .airflowignore file: a regular expression, or else a glob.
type ignoreRule struct {
	pattern         *regexp.Regexp
	glob            string // from the folder of its file
	negated, folder bool
}

// ignoreRules holds the rules of each folder.
type ignoreRules map[string][]ignoreRule

// readIgnoreRules reads every .airflowignore. Lines are globs for Airflow 3 and otherwise regular expressions, unless the
// file's header says which. A line such as *.bak, which cannot be a regular expression, is always a glob.
func readIgnoreRules(files Files, airflow int) (rules ignoreRules, warnings []dag.Problem) {
	rules = ignoreRules{}
	for name, content := range files {
		if path.Base(name) != ignoreFile {
			continue
		}
		text := string(codec.Decode(content))
		globs := airflow == 3
		if header := syntaxHeader.FindStringSubmatch(text); header != nil {
			globs = header[1] == "glob"
		}
		for i, line := range strings.Split(codec.UnixLines(text), "\n") {
			line, _, _ = strings.Cut(line, "#")
			line = strings.TrimSpace(line)
			if line == "" {
				continue
			}
			if rule, ok := parseIgnoreRule(line, globs); ok {
				rules[path.Dir(name)] = append(rules[path.Dir(name)], rule)
			} else {
				warnings = append(warnings, dag.Problem{
					File: name, Line: i + 1,
					Message: fmt.Sprintf("%q is neither a regular expression nor a glob, so it ignores nothing", line),
				})
			}
		}
	}
	return rules, warnings
}

func parseIgnoreRule(line string, glob bool) (rule ignoreRule, ok bool) {
	pattern, err := regexp.Compile(line)
	if err == nil && !glob {
		return ignoreRule{pattern: pattern}, true
	}
	line, rule.negated = strings.CutPrefix(line, "!")
	line, rule.folder = strings.CutSuffix(line, "/")
	rule.glob = strings.TrimPrefix(line, "/")
	if !strings.Contains(line, "/") {
		rule.glob = "**/" + line
	}
	return rule, doublestar.ValidatePattern(rule.glob) && (glob || !strings.ContainsAny(line, `(\`))
}

// ignores reports whether no DAG is to be looked for in a file, because it or a folder above it is hidden or matched.
func (rules ignoreRules) ignores(name string) bool {
	parts := strings.Split(name, "/")
	for end := range parts {
		ignored := strings.HasPrefix(parts[end], ".")
		for start := range end + 1 {
			for _, rule := range rules[path.Join(".", path.Join(parts[:start]...))] {
				// Airflow matches a regular expression against the path from the top, whichever file it stands in.
				if rule.pattern != nil && rule.pattern.MatchString(path.Join(parts[:end+1]...)) ||
					rule.pattern == nil && (!rule.folder || end < len(parts)-1) &&
						doublestar.MatchUnvalidated(rule.glob, path.Join(parts[start:end+1]...)) {
					ignored = !rule.negated
				}
			}
		}
		if ignored {
			return true
		}
	}
	return false
}
