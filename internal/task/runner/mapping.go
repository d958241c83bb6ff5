package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/baram-dev/baram/internal/budget"
	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/operators"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/taskcontext"
)

// sequence is the items that an XCom gives a mapping: those of one value, or the results of a mapped task's instances.
// Results may be large, so each launch fetches only the one that it needs.
type sequence struct {
	items   []json.RawMessage
	results *taskcontext.Pull
}

// itemFunc returns one item of a source.
type itemFunc = func(index int) (json.RawMessage, error)

// mapper returns the function that resolves a launch's mapping, once and only if its operator asks.
func (r *Runner) mapper(l *operators.Launch) func(context.Context) ([]operators.MappedArg, error) {
	var args []operators.MappedArg
	return func(ctx context.Context) (_ []operators.MappedArg, err error) {
		if args == nil && l.MapIndex >= 0 {
			args, err = expansion{r, l}.args(ctx)
		}
		return args, err
	}
}

// expansion picks the items of one map index.
type expansion struct {
	runner *Runner
	*operators.Launch
}

func (e expansion) args(ctx context.Context) ([]operators.MappedArg, error) {
	mapping := e.DAG.MappingOf(e.Task)
	sources := mapping.Sources()
	args := make([]operators.MappedArg, len(sources))
	index := e.MapIndex
	for i, source := range slices.Backward(sources) { // The last argument varies fastest.
		length, item, err := e.open(ctx, source)
		if err != nil {
			return nil, err
		}
		if length == 0 || i == 0 && index >= length {
			return nil, fmt.Errorf("what the task expands over no longer has an item for map index %d: "+
				"clear the upstream task together with this one", e.MapIndex)
		}
		value, err := item(index % length)
		if err != nil {
			return nil, err
		}
		args[i] = operators.MappedArg{Value: value, Literal: len(source.XComs()) == 0}
		index /= length
	}
	if mapping.ExpandKwargs == nil {
		for i, arg := range mapping.Expand {
			args[i].Name = arg.Name
		}
		return args, nil
	}
	members, ok := taskcontext.Members(args[0].Value)
	if !ok {
		return nil, fmt.Errorf("expand_kwargs needs a list of objects, and item %d is not one", e.MapIndex)
	}
	kwargs := make([]operators.MappedArg, len(members))
	for i, m := range members {
		kwargs[i] = operators.MappedArg{Name: m.Name, Value: m.Value, Literal: args[0].Literal}
	}
	return kwargs, nil
}

// open returns the length of a source and a way to its items, so that a zip builds only the one that is wanted.
func (e expansion) open(ctx context.Context, source dag.Source) (length int, item itemFunc, err error) {
	parts := slices.Concat(source.Zip, source.Concat)
	if len(parts) == 0 {
		return e.openPlain(ctx, source)
	}
	lengths, items := make([]int, len(parts)), make([]itemFunc, len(parts))
	for i, part := range parts {
		lengths[i], items[i], err = e.open(ctx, part)
		if err != nil {
			return 0, nil, err
		}
		length += lengths[i]
	}
	if len(source.Concat) > 0 {
		return length, func(i int) (json.RawMessage, error) {
			part := 0
			for ; i >= lengths[part]; part++ {
				i -= lengths[part]
			}
			return items[part](i)
		}, nil
	}
	length = slices.Min(lengths)
	if source.Longest {
		length = slices.Max(lengths)
	}
	return length, func(i int) (json.RawMessage, error) {
		tuple := make([]json.RawMessage, len(parts))
		for part := range parts {
			if i >= lengths[part] {
				continue
			}
			value, err := items[part](i)
			if err != nil {
				return nil, err
			}
			tuple[part] = value
		}
		return json.Marshal(tuple)
	}, nil
}

// openPlain is open for a list in the document, or for one task's XCom.
func (e expansion) openPlain(ctx context.Context, source dag.Source) (length int, item itemFunc, err error) {
	found := sequence{items: source.Items}
	if source.XCom != "" {
		found, err = e.cachedXCom(ctx, source)
	}
	if found.results == nil {
		return len(found.items), func(i int) (json.RawMessage, error) { return found.items[i], nil }, err
	}
	return len(found.results.XComs), func(i int) (json.RawMessage, error) {
		var share budget.Share
		defer share.Release()
		return found.results.Only(i, e.Backend).Take(ctx, 0, &share)
	}, err
}

// cachedXCom spares the instances of one expansion from each reading the whole of what it expands over.
func (e expansion) cachedXCom(ctx context.Context, source dag.Source) (sequence, error) {
	if e.Expansion == "" {
		return e.xcom(ctx, source)
	}
	key := strings.Join([]string{e.Expansion, e.DagID, e.Run.RunID, source.XCom, source.Key}, "\x00")
	items, release, err := e.runner.sequences.get(ctx, key, func() (sequence, error) { return e.xcom(ctx, source) })
	release()
	return items, err
}

func (e expansion) xcom(ctx context.Context, source dag.Source) (sequence, error) {
	pull, err := taskcontext.FindXComs(ctx, e.Backend, protocol.XComQuery{
		DagID: e.DagID, RunID: e.Run.RunID, TaskIDs: []string{source.XCom}, Key: source.Key,
	})
	if err != nil {
		return sequence{}, fmt.Errorf("read the XCom of %s: %w", source.XCom, err)
	}
	if len(pull.XComs) == 0 || pull.XComs[0].MapIndex >= 0 {
		return sequence{results: pull}, nil
	}
	var share budget.Share
	defer share.Release()
	value, err := pull.Take(ctx, 0, &share)
	if err != nil {
		return sequence{}, fmt.Errorf("read the XCom of %s: %w", source.XCom, err)
	}
	var items []json.RawMessage
	if members, ok := taskcontext.Members(value); ok {
		for _, m := range members {
			pair, _ := json.Marshal([]any{m.Name, m.Value}) // The value was parsed as JSON.
			items = append(items, pair)
		}
	} else if json.Unmarshal(value, &items) != nil {
		return sequence{}, fmt.Errorf("the XCom %s of %s is neither a list nor an object, so nothing can expand over it",
			source.Key, source.XCom)
	}
	return sequence{items: items}, nil
}
