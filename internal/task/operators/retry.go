package operators

import (
	"errors"
	"time"

	"github.com/baram-dev/baram/internal/dag"
)

// causedError is an error along with what a retry policy's rules can ask of it.
type causedError struct {
	error
	cause dag.Cause
}

// applyPolicy returns a failure's error with the decision of a document's retry policy.
func applyPolicy(policy *dag.RetryPolicy, err error) error {
	caused, _ := errors.AsType[causedError](err)
	rule := policy.Decide(err.Error(), caused.cause)
	if rule.Action != dag.GiveUp {
		return RetryAfter(err, (*time.Duration)(rule.RetryDelay), rule.Reason)
	}
	if rule.Reason == "" {
		return Fatal(withReason(err, "not to be retried"))
	}
	return Fatal(withReason(err, rule.Reason))
}
