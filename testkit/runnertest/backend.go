// Package runnertest runs real launches against a server that lives in memory, for the tests of runners, executors and
// operators.
package runnertest

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/baram-dev/baram/internal/task/protocol"
)

// Backend is a protocol.Backend in memory. Fill in its fields while no launch is running.
type Backend struct {
	Connections map[string]protocol.Connection
	Variables   map[string]string
	Stored      []protocol.XCom         // in the order in which a query gives them
	Runs        map[string]protocol.Run // by run id
	Events      []protocol.DatasetEvent // of any run that datasets triggered
	// Fault, if set, sees each call by its method's name, and may fail it.
	Fault func(method string) error
	// OnObserve and OnTrigger answer for the other DAGs. Without them there are none.
	OnObserve func(protocol.Watch) ([]protocol.Observed, error)
	OnTrigger func(protocol.TriggerRequest) (protocol.Run, error)

	mu       sync.Mutex
	calls    []string
	blobs    map[string][]byte
	filesets map[string][]protocol.File
	reports  map[protocol.Ref]*Report
}

// Report is what the server has heard of one launch.
type Report struct {
	protocol.Result
	Finished bool
	Log      string
	Chunks   []string
	// Details is the latest progress, from a heartbeat or from the result.
	Details protocol.Progress
	// pushed holds the XComs that the task has stored as it ran.
	pushed []protocol.XCom
}

// XCom returns the JSON of an XCom that the launch has pushed or reported, or nothing.
func (r Report) XCom(key string) string {
	for _, xcom := range slices.Concat(r.XComs, r.pushed) {
		if xcom.Key == key {
			return string(xcom.Value)
		}
	}
	return ""
}

// Calls lists the methods that have been called, in order.
func (b *Backend) Calls() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.calls)
}

// Report returns what is known of a launch so far.
func (b *Backend) Report(ref protocol.Ref) Report {
	b.mu.Lock()
	defer b.mu.Unlock()
	return *b.report(ref)
}

func (b *Backend) report(ref protocol.Ref) *Report {
	if b.reports[ref] == nil {
		b.reports[ref] = &Report{}
	}
	return b.reports[ref]
}

func (b *Backend) call(method string, serve func() error) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.calls = append(b.calls, method)
	if b.Fault != nil {
		if err := b.Fault(method); err != nil {
			return err
		}
	}
	return serve()
}

func find[T any](b *Backend, method string, values map[string]T, key string) (value T, err error) {
	err = b.call(method, func() error {
		var found bool
		value, found = values[key]
		if !found {
			return protocol.ErrNotFound
		}
		return nil
	})
	return value, err
}

// Heartbeat records the progress.
func (b *Backend) Heartbeat(_ context.Context, ref protocol.Ref, progress *protocol.Progress) error {
	return b.call("Heartbeat", func() error {
		if progress != nil {
			b.report(ref).Details = *progress
		}
		return nil
	})
}

// AppendLog records the next chunk, and ignores any other.
func (b *Backend) AppendLog(_ context.Context, ref protocol.Ref, seq int, chunk []byte) error {
	return b.call("AppendLog", func() error {
		if report := b.report(ref); seq == len(report.Chunks) {
			report.Chunks = append(report.Chunks, string(chunk))
			report.Log += string(chunk)
		}
		return nil
	})
}

// Finish records the result.
func (b *Backend) Finish(_ context.Context, ref protocol.Ref, result protocol.Result) error {
	return b.call("Finish", func() error {
		report := b.report(ref)
		report.Result, report.Finished = result, true
		if result.Progress != nil {
			report.Details = *result.Progress
		}
		return nil
	})
}

// Blob returns a document or a file.
func (b *Backend) Blob(_ context.Context, hash string) ([]byte, error) {
	return find(b, "Blob", b.blobs, hash)
}

// Files lists a fileset.
func (b *Backend) Files(_ context.Context, fileset string) ([]protocol.File, error) {
	return find(b, "Files", b.filesets, fileset)
}

// Connection looks in Connections.
func (b *Backend) Connection(_ context.Context, id string) (protocol.Connection, error) {
	conn, err := find(b, "Connection", b.Connections, id)
	conn.ID = id
	return conn, err
}

// Variable looks in Variables.
func (b *Backend) Variable(_ context.Context, key string) (string, error) {
	return find(b, "Variable", b.Variables, key)
}

// XComs looks in Stored, by task, map index and key.
func (b *Backend) XComs(_ context.Context, query protocol.XComQuery) (found []protocol.XCom, err error) {
	err = b.call("XComs", func() error {
		found = slices.DeleteFunc(slices.Clone(b.Stored), func(x protocol.XCom) bool {
			otherIndex := len(query.MapIndexes) > 0 && !slices.Contains(query.MapIndexes, x.MapIndex)
			return otherIndex || len(query.TaskIDs) > 0 && !slices.Contains(query.TaskIDs, x.TaskID) ||
				query.Key != "" && query.Key != x.Key
		})
		found = found[min(query.Offset, len(found)):]
		if query.Limit > 0 {
			found = found[:min(query.Limit, len(found))]
		}
		return nil
	})
	return found, err
}

// FindRun looks in Runs.
func (b *Backend) FindRun(_ context.Context, _, runID string) (protocol.Run, error) {
	return find(b, "FindRun", b.Runs, runID)
}

// PreviousRun finds none.
func (b *Backend) PreviousRun(context.Context, string, time.Time, string) (protocol.Run, error) {
	return protocol.Run{}, protocol.ErrNotFound
}

// DatasetEvents returns Events.
func (b *Backend) DatasetEvents(context.Context, string, string) ([]protocol.DatasetEvent, error) {
	return slices.Clone(b.Events), nil
}

// Assets returns those of Events that a key names.
func (b *Backend) Assets(ctx context.Context, key protocol.AssetKey) (assets []protocol.Asset, err error) {
	events, err := b.AssetEvents(ctx, protocol.AssetEventQuery{AssetKey: key})
	for _, event := range events {
		if !slices.ContainsFunc(assets, func(asset protocol.Asset) bool { return asset.URI == event.Asset.URI }) {
			assets = append(assets, event.Asset)
		}
	}
	return assets, err
}

// AssetEvents returns the Events of a query's asset or alias. It applies no other filter.
func (b *Backend) AssetEvents(_ context.Context, query protocol.AssetEventQuery) ([]protocol.DatasetEvent, error) {
	return slices.DeleteFunc(slices.Clone(b.Events), func(event protocol.DatasetEvent) bool {
		isOfAsset := query.URI == event.Asset.URI || query.Name == event.Asset.Name
		return !isOfAsset && !slices.Contains(event.SourceAliases, query.Alias)
	}), nil
}

// Observe asks OnObserve.
func (b *Backend) Observe(_ context.Context, watch protocol.Watch) ([]protocol.Observed, error) {
	if b.OnObserve == nil {
		return nil, protocol.ErrNotFound
	}
	return b.OnObserve(watch)
}

// TriggerRun asks OnTrigger.
func (b *Backend) TriggerRun(_ context.Context, _ protocol.Ref, request protocol.TriggerRequest) (protocol.Run, error) {
	if b.OnTrigger == nil {
		return protocol.Run{}, protocol.ErrNotFound
	}
	return b.OnTrigger(request)
}

// PutXCom adds to Stored.
func (b *Backend) PutXCom(_ context.Context, ref protocol.Ref, key string, value json.RawMessage) error {
	return b.call("PutXCom", func() error {
		b.Stored = append(b.Stored, protocol.XCom{Key: key, Value: value, MapIndex: -1})
		b.report(ref).pushed = slices.Insert(slices.Clone(b.report(ref).pushed), 0, protocol.XCom{Key: key, Value: value})
		return nil
	})
}

// DeleteXCom deletes from Stored, by the key alone.
func (b *Backend) DeleteXCom(_ context.Context, _ protocol.Ref, key string) error {
	return b.call("DeleteXCom", func() error {
		b.Stored = slices.DeleteFunc(b.Stored, func(x protocol.XCom) bool { return x.Key == key })
		return nil
	})
}

// ClaimCallbacks only counts as a call.
func (b *Backend) ClaimCallbacks(context.Context, protocol.Ref, bool) error {
	return b.call("ClaimCallbacks", func() error { return nil })
}

// SetVariable changes Variables.
func (b *Backend) SetVariable(_ context.Context, _ protocol.Ref, key, value, _ string) error {
	return b.call("SetVariable", func() error {
		b.Variables[key] = value
		return nil
	})
}

// ReadState finds nothing: states are tested on a real server.
func (b *Backend) ReadState(context.Context, protocol.Ref, protocol.StateKey) (json.RawMessage, error) {
	return nil, b.call("ReadState", func() error { return protocol.ErrNotFound })
}

// ChangeState only records the call.
func (b *Backend) ChangeState(context.Context, protocol.Ref, protocol.StateChange) error {
	return b.call("ChangeState", func() error { return nil })
}

// DeleteVariable changes Variables.
func (b *Backend) DeleteVariable(_ context.Context, _ protocol.Ref, key string) error {
	return b.call("DeleteVariable", func() error {
		delete(b.Variables, key)
		return nil
	})
}
