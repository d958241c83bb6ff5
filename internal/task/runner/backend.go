package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"time"

	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/internal/task/operators"
	"github.com/baram-dev/baram/internal/task/protocol"
)

const (
	// patience is how long a task's call is repeated. A fault that lasts longer is better shown than waited out.
	patience     = 10 * time.Minute
	firstPause   = 20 * time.Millisecond
	longestPause = 2 * time.Second
)

func passing(err error) bool {
	return err != nil && !errors.Is(err, protocol.ErrOver) && !errors.Is(err, protocol.ErrNotFound) && !errors.Is(err, protocol.ErrRefused)
}

// repeat calls until the answer is not a passing fault, or ctx ends, or the time is up. A limit of 0 is no limit.
func repeat(ctx context.Context, limit time.Duration, call func() error) error {
	var since time.Time
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		err := call()
		if !passing(err) || ctx.Err() != nil {
			return err
		}
		if since.IsZero() {
			since = time.Now()
			slog.Warn("a task's call to the server failed, and is being repeated", "error", err)
		} else if limit > 0 && time.Since(since) > limit {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(pause/2 + rand.N(pause/2)): //nolint:gosec // Jitter, so that an outage does not end in a stampede.
		}
	}
}

// patientBackend is the Backend of one launch. It repeats calls, and stops the launch when its attempt is over.
type patientBackend struct {
	protocol.Backend
	secrets *mask.Masker
	// lookups is the Backend's Source, with masking.
	lookups protocol.Source
	limits  operators.Limits
	stop    context.CancelCauseFunc
}

func (b patientBackend) do(ctx context.Context, call func() error) error {
	err := repeat(ctx, patience, call)
	if errors.Is(err, protocol.ErrOver) {
		b.stop(protocol.ErrOver)
	}
	return err
}

func ask[T any](ctx context.Context, b patientBackend, call func() (T, error)) (answer T, err error) {
	err = b.do(ctx, func() (err error) {
		answer, err = call()
		return err
	})
	return answer, err
}

func (b patientBackend) AppendLog(ctx context.Context, ref protocol.Ref, seq int, chunk []byte) error {
	return b.do(ctx, func() error { return b.Backend.AppendLog(ctx, ref, seq, chunk) })
}

func (b patientBackend) Blob(ctx context.Context, hash string) ([]byte, error) {
	return ask(ctx, b, func() ([]byte, error) { return b.lookups.Blob(ctx, hash) })
}

func (b patientBackend) Files(ctx context.Context, fileset string) ([]protocol.File, error) {
	return ask(ctx, b, func() ([]protocol.File, error) { return b.lookups.Files(ctx, fileset) })
}

func (b patientBackend) Connection(ctx context.Context, id string) (protocol.Connection, error) {
	return ask(ctx, b, func() (protocol.Connection, error) { return b.lookups.Connection(ctx, id) })
}

func (b patientBackend) Variable(ctx context.Context, key string) (string, error) {
	return ask(ctx, b, func() (string, error) { return b.lookups.Variable(ctx, key) })
}

func (b patientBackend) XComs(ctx context.Context, query protocol.XComQuery) ([]protocol.XCom, error) {
	return ask(ctx, b, func() ([]protocol.XCom, error) { return b.lookups.XComs(ctx, query) })
}

func (b patientBackend) FindRun(ctx context.Context, dagID, runID string) (protocol.Run, error) {
	return ask(ctx, b, func() (protocol.Run, error) { return b.lookups.FindRun(ctx, dagID, runID) })
}

func (b patientBackend) PreviousRun(ctx context.Context, dagID string, before time.Time, state string) (protocol.Run, error) {
	return ask(ctx, b, func() (protocol.Run, error) { return b.lookups.PreviousRun(ctx, dagID, before, state) })
}

func (b patientBackend) DatasetEvents(ctx context.Context, dagID, runID string) ([]protocol.DatasetEvent, error) {
	return ask(ctx, b, func() ([]protocol.DatasetEvent, error) { return b.lookups.DatasetEvents(ctx, dagID, runID) })
}

func (b patientBackend) Assets(ctx context.Context, key protocol.AssetKey) ([]protocol.Asset, error) {
	return ask(ctx, b, func() ([]protocol.Asset, error) { return b.lookups.Assets(ctx, key) })
}

func (b patientBackend) AssetEvents(ctx context.Context, query protocol.AssetEventQuery) ([]protocol.DatasetEvent, error) {
	return ask(ctx, b, func() ([]protocol.DatasetEvent, error) { return b.lookups.AssetEvents(ctx, query) })
}

func (b patientBackend) Observe(ctx context.Context, watch protocol.Watch) ([]protocol.Observed, error) {
	return ask(ctx, b, func() ([]protocol.Observed, error) { return b.lookups.Observe(ctx, watch) })
}

func (b patientBackend) PutXCom(ctx context.Context, ref protocol.Ref, key string, value json.RawMessage) error {
	if err := b.limits.CheckXCom(key, len(value)); err != nil {
		return fmt.Errorf("%w: %w", protocol.ErrRefused, err)
	}
	return b.do(ctx, func() error { return b.Backend.PutXCom(ctx, ref, key, value) })
}

func (b patientBackend) DeleteXCom(ctx context.Context, ref protocol.Ref, key string) error {
	return b.do(ctx, func() error { return b.Backend.DeleteXCom(ctx, ref, key) })
}

func (b patientBackend) ClaimCallbacks(ctx context.Context, ref protocol.Ref, ofRetry bool) error {
	return b.do(ctx, func() error { return b.Backend.ClaimCallbacks(ctx, ref, ofRetry) })
}

func (b patientBackend) SetVariable(ctx context.Context, ref protocol.Ref, key, value, description string) error {
	b.secrets.AddVariable(key, value)
	return b.do(ctx, func() error { return b.Backend.SetVariable(ctx, ref, key, value, description) })
}

func (b patientBackend) DeleteVariable(ctx context.Context, ref protocol.Ref, key string) error {
	return b.do(ctx, func() error { return b.Backend.DeleteVariable(ctx, ref, key) })
}

func (b patientBackend) ReadState(ctx context.Context, ref protocol.Ref, key protocol.StateKey) (json.RawMessage, error) {
	return ask(ctx, b, func() (json.RawMessage, error) { return b.Backend.ReadState(ctx, ref, key) })
}

func (b patientBackend) ChangeState(ctx context.Context, ref protocol.Ref, change protocol.StateChange) error {
	if err := b.limits.CheckXCom(change.Key, len(change.Value)); err != nil {
		return fmt.Errorf("%w: a state's value has the limit of an XCom: %w", protocol.ErrRefused, err)
	}
	return b.do(ctx, func() error { return b.Backend.ChangeState(ctx, ref, change) })
}

func (b patientBackend) TriggerRun(ctx context.Context, ref protocol.Ref, request protocol.TriggerRequest) (protocol.Run, error) {
	return ask(ctx, b, func() (protocol.Run, error) { return b.Backend.TriggerRun(ctx, ref, request) })
}
