package python

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/baram-dev/baram/internal/connect/mail"
	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/task/protocol"
)

// Call holds the arguments of server.call in the SDK. Each kind of call uses a few of them.
type Call struct {
	protocol.XComQuery
	Value       string                     `json:"value"`
	Description string                     `json:"description"`
	State       string                     `json:"state"`
	Data        json.RawMessage            `json:"data"`
	Fields      map[string]json.RawMessage `json:"fields"`
	Paths       []string                   `json:"paths"`
	All         bool                       `json:"all"`
	Alone       bool                       `json:"alone"`
	Index       int                        `json:"index"`
	Shell       bool                       `json:"shell"`
	Assets      protocol.AssetEventQuery   `json:"assets"`
	Runs        protocol.RunListing        `json:"runs"`
	Instances   protocol.InstanceQuery     `json:"instances"`
	Watch       protocol.Watch             `json:"watch"`
	Trigger     protocol.TriggerRequest    `json:"trigger"`
	Mail        mail.Message               `json:"mail"`
	// Caller names the trigger that asks, in a process that has many.
	Caller uint64 `json:"caller"`
}

// Calls holds, by name, the functions that answer a fork.
type Calls map[string]func(context.Context, *Call) (any, error)

// And adds more calls to c, and returns it.
func (c Calls) And(more Calls) Calls {
	maps.Copy(c, more)
	return c
}

// Answer answers one call.
func (c Calls) Answer(ctx context.Context, name string, call *Call) (any, error) {
	handle := c[name]
	if handle == nil {
		return nil, fmt.Errorf("%s works only in a running task", name)
	}
	return handle(ctx, call)
}

// Lookups returns the calls that tasks and callbacks share.
func Lookups(source protocol.Source, masker *mask.Masker, d *dag.DAG) Calls {
	return secretCalls(source, masker).And(HistoryCalls(source)).And(Calls{
		"escape":      func(ctx context.Context, c *Call) (any, error) { return escapeDrafts(ctx, source, d, c.Data) },
		"has_group":   func(_ context.Context, c *Call) (any, error) { return d.Group(c.Value) != nil, nil },
		"check_param": func(_ context.Context, c *Call) (any, error) { return checkParam(c.Fields["schema"], c.Data) },
		"previous_run": func(ctx context.Context, c *Call) (any, error) {
			return source.PreviousRun(ctx, c.DagID, *cmp.Or(c.Before, &time.Time{}), c.State)
		},
		"dataset_events": func(ctx context.Context, c *Call) (any, error) {
			events, err := source.DatasetEvents(ctx, c.DagID, c.RunID)
			protocol.Respell(events, d.Spellings())
			return events, err
		},
		"assets":       func(ctx context.Context, c *Call) (any, error) { return source.Assets(ctx, c.Assets.AssetKey) },
		"asset_events": func(ctx context.Context, c *Call) (any, error) { return source.AssetEvents(ctx, c.Assets) },
		"verdict": func(ctx context.Context, c *Call) (any, error) {
			observed, err := source.Observe(ctx, c.Watch)
			status, subject := c.Watch.Verdict(observed)
			return struct {
				Status protocol.Status `json:"status"`
				protocol.Observed
			}{status, subject}, err
		},
		"send_email": func(ctx context.Context, c *Call) (any, error) { return sendEmail(ctx, source, c) },
	})
}

// checkParam returns what is wrong with a value of one of a task's own params, or nothing.
func checkParam(schema, value json.RawMessage) (string, error) {
	compiled, err := dag.CompileParam(schema)
	if err != nil {
		return "", err
	}
	var problem string
	if err := compiled.Check(value); err != nil {
		problem = err.Error()
	}
	return problem, nil
}

// ContextOf returns the details from which the SDK builds Airflow's context.
func ContextOf(d *dag.DAG, a protocol.Assignment, baseURL string) map[string]any {
	details := map[string]any{"assignment": a, "base_url": strings.TrimSuffix(baseURL, "/")}
	if table, err := d.Timetable(); err == nil {
		if prev, next, ok := table.Neighbours(a.Run.Date()); ok {
			details["prev_tick"], details["next_tick"] = prev, next
		}
	}
	return details
}

// Outcome is the result of a task or a callback.
type Outcome struct {
	Status  protocol.Status `json:"status"`
	Error   string          `json:"error"`
	NoRetry bool            `json:"no_retry"`
	// Exceptions lists those of the job's exceptions that the error is an instance of.
	Exceptions []string `json:"exceptions"`

	Value        json.RawMessage            `json:"value"`
	XComs        map[string]json.RawMessage `json:"xcoms"`
	OutletEvents []protocol.OutletEvent     `json:"outlet_events"`
	// Lengths has, for each XCom that other tasks expand over, the count of its items. An XCom backend keeps those elsewhere.
	Lengths map[string]int `json:"lengths"`

	protocol.Wait
	Rescheduled bool `json:"rescheduled"`
}
