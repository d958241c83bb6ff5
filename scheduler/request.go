package scheduler

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/baram-dev/baram/internal/protocol"
	"github.com/baram-dev/baram/models"
)

// request is a command on its way to the loop, and then its answer.
type request struct {
	command   any
	apply     func(*loop) (any, error)
	audit     *models.EventLog
	abandoned <-chan struct{}
	// letter is the id under which the request is in the inbox, and posted when this replica put it there.
	letter string
	posted time.Time

	answer any
	err    error
	done   chan struct{}
}

func newRequest[R any](command Command[R]) *request {
	return &request{command: command, done: make(chan struct{}), apply: func(l *loop) (any, error) { return command.apply(l) }}
}

func (r *request) fail(err error) {
	r.err = err
	close(r.done)
}

func (r *request) isAbandoned() bool {
	select {
	case <-r.abandoned:
		return true
	default:
		return false
	}
}

// isRefusal tells the errors that answer a command from the faults that fail a batch.
func isRefusal(err error) bool {
	_, ok := errors.AsType[*models.Error](err)
	return ok
}

// errOver is the refusal of a command about an attempt that has ended.
var errOver = &models.Error{Kind: protocol.ErrOver, Message: protocol.ErrOver.Error()}

// letter is a request in the inbox. Replicas of neighbouring releases read each other's, so its names are kept.
type letter struct {
	Name    string
	Command json.RawMessage
	Audit   *models.EventLog `json:",omitempty"`
}

// reply is the answer to a letter.
type reply struct {
	Answer        json.RawMessage `json:",omitempty"`
	Kind, Message string          `json:",omitempty"`
}

// encode leaves <, > and & alone, so that a task's JSON is stored as it was sent, through whichever replica.
func encode(value any) ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return buffer.Bytes(), err
}

// relayed is an answer that came in a reply.
type relayed json.RawMessage

func decodeAnswer[R any](value any) (answer R, err error) {
	if encoded, ok := value.(relayed); ok {
		err = json.Unmarshal(encoded, &answer)
		return answer, err
	}
	return value.(R), nil
}

var refusalKinds = []error{
	models.ErrUnavailable, models.ErrInvalid, models.ErrNotFound, models.ErrExists, models.ErrConflict,
	models.ErrPrecondition, models.ErrUnprocessable, models.ErrTooLarge, protocol.ErrOver,
}

func (r *request) reply() (reply, error) {
	if refusal, ok := errors.AsType[*models.Error](r.err); ok {
		return reply{Kind: refusal.Kind.Error(), Message: refusal.Message}, nil
	}
	answer, err := encode(r.answer)
	return reply{Answer: answer}, err
}

func (r *request) take(reply reply) {
	if r.answer = relayed(reply.Answer); reply.Kind != "" {
		kind := slices.IndexFunc(refusalKinds, func(kind error) bool { return kind.Error() == reply.Kind })
		r.err = &models.Error{Kind: refusalKinds[max(kind, 0)], Message: reply.Message}
	}
	close(r.done)
}

func (r *request) encode() ([]byte, error) {
	command, err := encode(r.command)
	if err != nil {
		return nil, err
	}
	return encode(letter{Name: reflect.TypeOf(r.command).Name(), Command: command, Audit: r.audit})
}

// decodeLetter turns a letter that cannot be read into a request that is refused, so that it leaves the inbox.
func decodeLetter(row models.Letter) *request {
	var l letter
	var r *request
	err := json.Unmarshal(row.Content, &l)
	if decode := decoders[l.Name]; decode != nil {
		r, err = decode(l.Command)
	}
	if r == nil || err != nil {
		r = &request{done: make(chan struct{}), apply: func(*loop) (any, error) {
			return nil, unavailable(fmt.Sprintf("the leading replica does not know the command %q: it may be an older Baram", l.Name))
		}}
	}
	r.letter, r.audit = row.ID, l.Audit
	return r
}

// decoders holds, by name, a way to read each command. A test checks that none is missing.
var decoders = map[string]func(json.RawMessage) (*request, error){}

func register[R any, C Command[R]](C) {
	decoders[reflect.TypeFor[C]().Name()] = func(encoded json.RawMessage) (*request, error) {
		var command C
		err := json.Unmarshal(encoded, &command)
		return newRequest[R](command), err
	}
}

func init() {
	register(Upload{})
	register(SetPaused{})
	register(DeleteDAG{})
	register(Trigger{})
	register(TriggerFromTask{})
	register(CancelRun{})
	register(MarkRun{})
	register(DeleteRun{})
	register(DeleteOldRuns{})
	register(Clear{})
	register(MarkTasks{})
	register(Explain{})
	register(CreatePool{})
	register(UpdatePool{})
	register(DeletePool{})
	register(PoolUsage{})
	register(CreateBackfill{})
	register(SetBackfillState{})
	register(AddDatasetEvent{})
	register(DeleteQueuedEvents{})
	register(ReloadSubscriptions{})
	register(Claim{})
	register(Heartbeat{})
	register(Finish{})
	register(join{})
	register(discard{})
}
