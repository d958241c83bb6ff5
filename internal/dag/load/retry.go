package load

import (
	"regexp"
	"slices"

	"github.com/baram-dev/baram/internal/dag"
)

var className = regexp.MustCompile(`^[\pL_][\pL\pN_]*(\.[\pL_][\pL\pN_]*)*$`)

// checkRetryPolicy refuses the rules that would match every failure or none, and a delay that could never apply.
func (l *loader) checkRetryPolicy(policy *node) {
	for _, rule := range elements(field(policy, "rules")) {
		if isNull(rule) || rule.Value != "" {
			continue // Not an object, which convert has reported.
		}
		isGiven := func(condition string) bool { return len(elements(field(rule, condition))) > 0 }
		isMisspelt := slices.ContainsFunc(rule.Content, func(key *node) bool { return l.meant[key] != "" })
		if !slices.ContainsFunc([]string{"exit_code", "status_code", "exception", "error"}, isGiven) && !isMisspelt {
			l.fail(rule, "a rule of retry_policy needs exit_code, status_code, exception or error; for all other failures, set default")
		}
		for _, code := range slices.Concat(elements(field(rule, "exit_code")), elements(field(rule, "status_code"))) {
			if code.Value == "0" {
				l.fail(code, "no failure has the code 0")
			}
		}
		for _, class := range elements(field(rule, "exception")) {
			if !className.MatchString(class.Value) {
				l.fail(class, "exception must name a class, such as ValueError or requests.HTTPError, not %s", describe(class))
			}
		}
		action, delay := field(rule, "action"), field(rule, "retry_delay")
		if action != nil && action.Value == dag.GiveUp && delay != nil {
			l.fail(delay, "a rule with action fail has no retry to delay: remove retry_delay")
		}
	}
}
