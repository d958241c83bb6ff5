package cluster

import (
	"encoding/json"
	"time"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler/core"
)

// ErrNoDatabase answers a request that could not be posted or applied.
var ErrNoDatabase = Unavailable("the database is not answering")

// Unavailable is the refusal of a request whose outcome is unknown.
func Unavailable(cause string) error {
	return refusal.New(refusal.ErrUnavailable, "%s, so the request may not have been carried out; try again", cause)
}

// Request is a command on its way to the leader's loop, and then its answer.
type Request struct {
	Command any
	// Apply is core.Apply for the command.
	Apply func(c *core.Core, now time.Time) (answer any, plan *core.Plan, err error)
	// Audit, if set, is stored along with the command's changes.
	Audit *record.EventLog
	// Abandoned is closed when nobody waits for the answer any more.
	Abandoned <-chan struct{}
	// InboxID is set on a request that the leader has read from the inbox.
	InboxID string
	// Refusal, if set, is the answer, and the command is not applied.
	Refusal error

	// Answer and Err may be read once Done is closed.
	Answer any
	Err    error
	Done   chan struct{}

	postedAt time.Time
}

// NewRequest wraps a command.
func NewRequest[R any](command core.Command[R]) *Request {
	apply := func(c *core.Core, now time.Time) (any, *core.Plan, error) { return core.Apply(c, now, command) }
	return &Request{Command: command, Apply: apply, Done: make(chan struct{})}
}

// Fail answers the request with an error.
func (r *Request) Fail(err error) {
	r.Err = err
	close(r.Done)
}

// FailAll answers requests with an error.
func FailAll(requests []*Request, err error) {
	for _, r := range requests {
		r.Fail(err)
	}
}

// IsAbandoned reports whether the caller has left.
func (r *Request) IsAbandoned() bool {
	select {
	case <-r.Abandoned:
		return true
	default:
		return false
	}
}

// encodedAnswer is an Answer that came from another replica.
type encodedAnswer json.RawMessage

// AnswerOf returns the answer of a request that has succeeded.
func AnswerOf[R any](r *Request) (answer R, err error) {
	encoded, isEncoded := r.Answer.(encodedAnswer)
	if !isEncoded {
		return r.Answer.(R), nil
	}
	err = json.Unmarshal(encoded, &answer)
	return answer, err
}
