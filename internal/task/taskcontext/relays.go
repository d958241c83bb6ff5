package taskcontext

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/templates/escape"
)

const (
	// relayedKey is the key of the XCom in which a task lists the other runs whose triggers' text it may pass on.
	relayedKey = "baram_relayed_runs"
	// inletsKey is that of the XCom in which it lists the assets whose past events it has read.
	inletsKey = "baram_relayed_inlets"
	// mostRelayed bounds the list of runs, which would grow for ever where each run reads the one before. The nearest runs stay.
	mostRelayed = 32
)

// NotingRelays returns a backend for one attempt, which notes in an XCom the other runs whose XComs the task reads. A later
// task knows by that note whose text to look for in this task's results. Runs whose triggers sent only plain words are left
// out, so that most tasks leave no note.
func NotingRelays(backend protocol.Backend, a protocol.Assignment) protocol.Backend {
	return &relays{Backend: backend, attempt: a.Ref, own: escape.RunRef{DagID: a.DagID, RunID: a.Run.RunID}}
}

type relays struct {
	protocol.Backend
	attempt protocol.Ref
	own     escape.RunRef

	mu    sync.Mutex
	read  []escape.RunRef // The runs that have been looked at.
	noted []escape.RunRef
	// listed holds the runs whose own conf or id the task has read. None may be left out, however many they are.
	listed []escape.RunRef
	inlets []dag.AssetKey
}

func isNote(key string) bool { return key == relayedKey || key == inletsKey }

// AssetEvents notes an asset whose events hold more than plain words, since whoever may trigger a run may post one.
func (r *relays) AssetEvents(ctx context.Context, query protocol.AssetEventQuery) ([]protocol.DatasetEvent, error) {
	found, err := r.Backend.AssetEvents(ctx, query)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	events := escape.Trigger{DatasetEvents: asSeen(found)}
	if slices.Contains(r.inlets, query.AssetKey) || events.IsPlain("") {
		return found, nil
	}
	inlets := append(slices.Clone(r.inlets), query.AssetKey)
	list, err := json.Marshal(inlets)
	if err != nil {
		return nil, err
	}
	if err := r.PutXCom(ctx, r.attempt, inletsKey, list); err != nil {
		return nil, err
	}
	r.inlets = inlets
	return found, nil
}

// XComs writes the note before it answers, so that the note is there before anything that the task makes of the answer.
func (r *relays) XComs(ctx context.Context, query protocol.XComQuery) ([]protocol.XCom, error) {
	found, err := r.Backend.XComs(ctx, query)
	if err != nil || isNote(query.Key) {
		return found, err
	}
	found = slices.DeleteFunc(found, func(x protocol.XCom) bool { return isNote(x.Key) })

	used := found
	if len(found) > 0 && len(query.TaskIDs) <= 1 && found[0].MapIndex < 0 {
		used = found[:1] // Of one task that is not mapped, xcom_pull gives only the latest value.
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	count := len(r.noted)
	for _, x := range used {
		if err := r.note(ctx, escape.RunRef{DagID: query.DagID, RunID: x.RunID}); err != nil {
			return nil, err
		}
	}
	if len(r.noted) == count {
		return found, nil
	}
	return found, r.writeNote(ctx)
}

// ListRuns notes the runs of which the task learns more than plain words: by their ids, or by the trigger that it asks for.
func (r *relays) ListRuns(ctx context.Context, listing protocol.RunListing) ([]protocol.Run, error) {
	found, err := r.Backend.ListRuns(ctx, listing)
	if err != nil {
		return nil, err
	}
	var runs []escape.RunRef
	for _, run := range found {
		ref := escape.RunRef{DagID: run.DagID, RunID: run.RunID}
		var trigger escape.Trigger
		if listing.WithConf {
			trigger, err = lookups{ctx: ctx, source: r.Backend}.Trigger(ref)
			if err != nil {
				return nil, err
			}
		}
		if !trigger.IsPlain(run.RunID) {
			runs = append(runs, ref)
		}
	}
	return found, r.noteListed(ctx, runs)
}

// Instances notes the runs on a page of instances whose ids are more than plain words.
func (r *relays) Instances(ctx context.Context, query protocol.InstanceQuery) ([]protocol.Instance, error) {
	found, err := r.Backend.Instances(ctx, query)
	if err != nil || query.Page == nil {
		return found, err
	}
	var runs []escape.RunRef
	for _, instance := range found {
		if !(escape.Trigger{}).IsPlain(instance.RunID) {
			runs = append(runs, escape.RunRef{DagID: query.DagID, RunID: instance.RunID})
		}
	}
	return found, r.noteListed(ctx, runs)
}

func (r *relays) noteListed(ctx context.Context, runs []escape.RunRef) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	count := len(r.listed)
	for _, run := range runs {
		if run != r.own && !slices.Contains(r.listed, run) {
			r.listed = append(r.listed, run)
		}
	}
	if len(r.listed) == count {
		return nil
	}
	err := r.writeNote(ctx)
	if err != nil {
		r.listed = r.listed[:count] // So that a repeat of the call writes it again.
	}
	return err
}

func (r *relays) writeNote(ctx context.Context) error {
	list, err := json.Marshal(slices.Concat(r.noted, r.listed))
	if err != nil {
		return err
	}
	return r.PutXCom(ctx, r.attempt, relayedKey, list)
}

func (r *relays) note(ctx context.Context, run escape.RunRef) error {
	if run == r.own || run.RunID == "" || len(r.read) == mostRelayed || slices.Contains(r.read, run) {
		return nil
	}
	r.read = append(r.read, run)
	source := lookups{ctx: ctx, source: r.Backend}
	trigger, err := source.Trigger(run)
	if err != nil {
		return err
	}
	runs, err := source.Relayed(run)
	if err != nil {
		return err
	}
	if !trigger.IsPlain(run.RunID) {
		runs = slices.Insert(runs, 0, run)
	}
	for _, relayed := range runs {
		if len(r.noted) < mostRelayed && !slices.Contains(r.noted, relayed) {
			r.noted = append(r.noted, relayed)
		}
	}
	return nil
}

func (l lookups) Relayed(run escape.RunRef) ([]escape.RunRef, error) {
	return readNotes[escape.RunRef](l, run, relayedKey)
}

// relayedEvents returns the past events of the assets that the tasks of a run have noted.
func (l lookups) relayedEvents(run escape.RunRef) (events []escape.DatasetEvent, err error) {
	inlets, err := readNotes[dag.AssetKey](l, run, inletsKey)
	if err != nil {
		return nil, err
	}
	for _, inlet := range inlets {
		found, err := l.source.AssetEvents(l.ctx, protocol.AssetEventQuery{AssetKey: inlet})
		if unlessMissing(err) != nil {
			return nil, err
		}
		events = append(events, asSeen(found)...)
	}
	return events, nil
}

// readNotes joins the lists that the tasks of a run have left under a key, without repeats.
func readNotes[T comparable](l lookups, run escape.RunRef, key string) ([]T, error) {
	notes, err := l.source.XComs(l.ctx, protocol.XComQuery{DagID: run.DagID, RunID: run.RunID, Key: key})
	var all []T
	seen := map[T]bool{}
	for _, note := range notes {
		var items []T
		// Whoever may write XComs can put anything under that key, and that is no reason to fail a task.
		if json.Unmarshal(note.Value, &items) != nil {
			continue
		}
		for _, item := range items {
			if !seen[item] {
				seen[item] = true
				all = append(all, item)
			}
		}
	}
	return all, unlessMissing(err)
}
