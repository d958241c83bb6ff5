package dag

import (
	"encoding/json"
	"regexp"
	"slices"
)

// Backoff is the factor by which the delay before a retry grows with each try. 0 and 1 leave it as it is.
type Backoff float64

// doubling is the Backoff that a document writes as true.
const doubling Backoff = 2

// Grows reports whether the delay depends on the try.
func (b Backoff) Grows() bool { return b > 0 && b != 1 }

// MarshalJSON writes true for doubling, and any other factor as a number.
func (b Backoff) MarshalJSON() ([]byte, error) {
	if b == doubling {
		return []byte("true"), nil
	}
	return json.Marshal(float64(b))
}

// UnmarshalJSON reads a boolean or a number.
func (b *Backoff) UnmarshalJSON(raw []byte) error {
	switch string(raw) {
	case "true":
		*b = doubling
	case "false":
		*b = 0
	default:
		return json.Unmarshal(raw, (*float64)(b))
	}
	return nil
}

// GiveUp is the action of a RetryRule that fails a task whatever retries it has left. Any other retries it.
const GiveUp = "fail"

// RetryPolicy decides, by the cause of a failure, whether and when the task is tried again.
type RetryPolicy struct {
	Rules   []RetryRule `json:"rules"`
	Default string      `json:"default,omitempty"`
}

// RetryRule matches the failures that meet each of the conditions that it has.
type RetryRule struct {
	ExitCodes   []int          `json:"exit_code,omitempty"`
	StatusCodes []int          `json:"status_code,omitempty"`
	Exceptions  []string       `json:"exception,omitempty"`
	Error       *regexp.Regexp `json:"error,omitempty"`

	Action     string    `json:"action,omitempty"`
	RetryDelay *Duration `json:"retry_delay,omitempty"`
	Reason     string    `json:"reason,omitempty"`
}

// Cause is what an operator knows of a failure, beside the text of its error. A code that does not apply is 0.
type Cause struct {
	ExitCode, StatusCode int
	// Exceptions lists those of the policy's classes that a function's exception is an instance of.
	Exceptions []string
}

// Decide returns the first rule that matches a failure, or else one with the default action.
func (p *RetryPolicy) Decide(text string, cause Cause) RetryRule {
	for _, rule := range p.Rules {
		matches := allows(rule.ExitCodes, cause.ExitCode) && allows(rule.StatusCodes, cause.StatusCode) &&
			allows(rule.Exceptions, cause.Exceptions...) && (rule.Error == nil || rule.Error.MatchString(text))
		if matches {
			return rule
		}
	}
	return RetryRule{Action: p.Default}
}

// allows reports whether a condition is absent, or lists one of the values.
func allows[T comparable](condition []T, values ...T) bool {
	return len(condition) == 0 || slices.ContainsFunc(values, func(value T) bool { return slices.Contains(condition, value) })
}

// Exceptions lists the Python classes that the rules name. The policy may be nil.
func (p *RetryPolicy) Exceptions() (classes []string) {
	if p == nil {
		return nil
	}
	for _, rule := range p.Rules {
		classes = append(classes, rule.Exceptions...)
	}
	return classes
}
