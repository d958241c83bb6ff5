package taskcontext

import (
	"context"
	"slices"
	"strings"

	"github.com/baram-dev/baram/internal/budget"
	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/templates/escape"
)

// inlets is a templates.Inlets over a protocol.Source.
type inlets struct {
	ctx      context.Context //nolint:containedctx // As for lookups.
	source   protocol.Source
	document *dag.DAG
	taskID   string
	code     func() (escape.DAGCode, error)
	// noted lists the assets whose events the run's tasks have read, also through an installed package.
	noted func() ([]dag.AssetKey, error)
}

func (in inlets) Events(name string, share *budget.Share) ([]escape.DatasetEvent, bool, error) {
	task := in.document.Task(in.taskID)
	if task == nil {
		return nil, false, nil
	}
	at := slices.IndexFunc(task.Inlets, func(inlet dag.Asset) bool {
		return name != "" && (inlet.Name == name || inlet.Alias == name || dag.NormalURI(inlet.URI) == dag.NormalURI(name))
	})
	if at < 0 {
		return nil, false, nil
	}
	events, err := in.read(share, task.Inlets[at].AssetKey)
	return events, true, err
}

// Readable covers every task, since one may hand what it has read to another as an XCom. Python files often have inlets
// only for lineage, and then their histories, which may be long, are not read.
func (in inlets) Readable(share *budget.Share) ([]escape.DatasetEvent, error) {
	if !slices.ContainsFunc(in.document.Tasks, func(task *dag.Task) bool { return len(task.Inlets) > 0 }) {
		return nil, nil
	}
	keys, err := in.noted()
	if err != nil {
		return nil, err
	}
	for _, task := range in.document.Tasks {
		if len(task.Inlets) == 0 {
			continue
		}
		if task.Python != nil {
			code, err := in.code()
			if err != nil {
				return nil, err
			}
			if code.Text != "" && !strings.Contains(code.Text, "inlet_events") {
				continue
			}
		}
		for _, inlet := range task.Inlets {
			if !slices.Contains(keys, inlet.AssetKey) {
				keys = append(keys, inlet.AssetKey)
			}
		}
	}
	return in.read(share, keys...)
}

func (in inlets) read(share *budget.Share, keys ...dag.AssetKey) (events []escape.DatasetEvent, err error) {
	if len(keys) == 0 {
		return nil, nil
	}
	// Their size is not known until they have been read.
	if err := valueBudget.Take(in.ctx, share, budget.Largest); err != nil {
		return nil, err
	}
	for _, key := range keys {
		found, err := in.source.AssetEvents(in.ctx, protocol.AssetEventQuery{AssetKey: key})
		if err != nil {
			return nil, err
		}
		events = append(events, asSeen(found)...)
	}
	return events, nil
}
