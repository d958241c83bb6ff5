package remote

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// backend is the protocol.Backend of one launch, which its path and its token name. So it has no use for a Ref.
type backend struct {
	client *Client
	path   string
}

func ask[T any](ctx context.Context, b backend, call string, in Arguments) (T, error) {
	in.Scope = protocol.SecretScopeOf(ctx)
	var reply struct{ Answer T }
	err := b.client.exchange(ctx, http.MethodPost, b.path+"/calls/"+call, in, &reply)
	return reply.Answer, overIfDenied(err)
}

func (b backend) tell(ctx context.Context, call string, in Arguments) error {
	_, err := ask[any](ctx, b, call, in)
	return err
}

// overIfDenied stops a task whose token the server no longer knows, since it could never report.
func overIfDenied(err error) error {
	if errors.Is(err, ErrDenied) {
		return refusal{protocol.ErrOver, err.Error()}
	}
	return err
}

func (b backend) Heartbeat(ctx context.Context, _ protocol.Ref, progress *protocol.Progress) error {
	return b.tell(ctx, "heartbeat", Arguments{Progress: progress})
}

func (b backend) AppendLog(ctx context.Context, _ protocol.Ref, seq int, chunk []byte) error {
	return b.tell(ctx, "append_log", Arguments{Seq: seq, Chunk: chunk})
}

func (b backend) Finish(ctx context.Context, _ protocol.Ref, result protocol.Result) error {
	return b.tell(ctx, "finish", Arguments{Result: result})
}

func (b backend) PutXCom(ctx context.Context, _ protocol.Ref, key string, value json.RawMessage) error {
	return b.tell(ctx, "put_xcom", Arguments{Key: key, Value: value})
}

func (b backend) DeleteXCom(ctx context.Context, _ protocol.Ref, key string) error {
	return b.tell(ctx, "delete_xcom", Arguments{Key: key})
}

func (b backend) ClaimCallbacks(ctx context.Context, _ protocol.Ref, ofRetry bool) error {
	return b.tell(ctx, "claim_callbacks", Arguments{OfRetry: ofRetry})
}

func (b backend) SetVariable(ctx context.Context, _ protocol.Ref, key, value, description string) error {
	return b.tell(ctx, "set_variable", Arguments{Key: key, Text: value, Description: description})
}

func (b backend) DeleteVariable(ctx context.Context, _ protocol.Ref, key string) error {
	return b.tell(ctx, "delete_variable", Arguments{Key: key})
}

func (b backend) ReadState(ctx context.Context, _ protocol.Ref, key protocol.StateKey) (json.RawMessage, error) {
	return ask[json.RawMessage](ctx, b, "read_state", Arguments{Store: protocol.StateChange{StateKey: key}})
}

func (b backend) ChangeState(ctx context.Context, _ protocol.Ref, change protocol.StateChange) error {
	return b.tell(ctx, "change_state", Arguments{Store: change})
}

func (b backend) TriggerRun(ctx context.Context, _ protocol.Ref, request protocol.TriggerRequest) (protocol.Run, error) {
	return ask[protocol.Run](ctx, b, "trigger_run", Arguments{Trigger: request})
}

func (b backend) Blob(ctx context.Context, hash string) ([]byte, error) {
	content, err := b.client.send(ctx, http.MethodGet, b.path+"/blobs/"+url.PathEscape(hash), nil)
	return content, overIfDenied(err)
}

func (b backend) Files(ctx context.Context, fileset string) ([]protocol.File, error) {
	return ask[[]protocol.File](ctx, b, "files", Arguments{Key: fileset})
}

func (b backend) Connection(ctx context.Context, id string) (protocol.Connection, error) {
	return ask[protocol.Connection](ctx, b, "connection", Arguments{Key: id})
}

func (b backend) Variable(ctx context.Context, key string) (string, error) {
	return ask[string](ctx, b, "variable", Arguments{Key: key})
}

func (b backend) XComs(ctx context.Context, query protocol.XComQuery) ([]protocol.XCom, error) {
	return ask[[]protocol.XCom](ctx, b, "xcoms", Arguments{Query: query})
}

func (b backend) FindRun(ctx context.Context, dagID, runID string) (protocol.Run, error) {
	return ask[protocol.Run](ctx, b, "find_run", Arguments{DagID: dagID, RunID: runID})
}

func (b backend) PreviousRun(ctx context.Context, dagID string, before time.Time, state string) (protocol.Run, error) {
	return ask[protocol.Run](ctx, b, "previous_run", Arguments{DagID: dagID, Before: before, State: state})
}

func (b backend) DatasetEvents(ctx context.Context, dagID, runID string) ([]protocol.DatasetEvent, error) {
	return ask[[]protocol.DatasetEvent](ctx, b, "dataset_events", Arguments{DagID: dagID, RunID: runID})
}

func (b backend) FilledForms(ctx context.Context, dagID, runID string) ([]protocol.FilledForm, error) {
	return ask[[]protocol.FilledForm](ctx, b, "filled_forms", Arguments{DagID: dagID, RunID: runID})
}

func (b backend) Assets(ctx context.Context, key protocol.AssetKey) ([]protocol.Asset, error) {
	return ask[[]protocol.Asset](ctx, b, "assets", Arguments{Assets: protocol.AssetEventQuery{AssetKey: key}})
}

func (b backend) AssetEvents(ctx context.Context, query protocol.AssetEventQuery) ([]protocol.DatasetEvent, error) {
	return ask[[]protocol.DatasetEvent](ctx, b, "asset_events", Arguments{Assets: query})
}

func (b backend) Observe(ctx context.Context, watch protocol.Watch) ([]protocol.Observed, error) {
	return ask[[]protocol.Observed](ctx, b, "observe", Arguments{Watch: watch})
}
