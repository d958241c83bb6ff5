package baram

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/baram-dev/baram/api"
)

// waitSeconds is shorter than the idle timeouts that proxies commonly have.
const waitSeconds = 25.0

// ErrPaused ends the wait for a run whose DAG is paused. The run stays, and goes on once the DAG is unpaused.
var ErrPaused = errors.New("the DAG is paused")

// Trigger starts a run, exactly once even if the request has to be repeated. A second trigger with the same key is
// answered with the first run; an empty key stands for a random one. No run is made if the DAG lacks one of the tasks
// in results, whose values Wait gives.
func (c *Client) Trigger(ctx context.Context, dagID string, body api.TriggerDAGRun, key string, results ...string) (*api.DAGRun, error) {
	if key == "" {
		key = rand.Text()
	}
	return Persist(ctx, c, func() (*api.DAGRun, error) {
		return c.PostDagRun(ctx, dagID, &api.PostDagRunParams{IdempotencyKey: &key, Wait: new(0.0), Result: &results}, body)
	})
}

// Wait returns a run once it has succeeded or failed, with the values of the tasks in results as its Results. With
// ErrPaused, it returns the run as it stands.
func (c *Client) Wait(ctx context.Context, dagID, runID string, results ...string) (*api.DAGRun, error) {
	for {
		seconds := waitSeconds
		run, err := Persist(ctx, c, func() (*api.DAGRun, error) {
			params := api.WaitDagRunParams{Timeout: new(seconds), Result: &results}
			seconds = 0 // A repeat is answered at once, which tells that the server is back.
			return c.WaitDagRun(ctx, dagID, runID, &params)
		})
		if err != nil || run.State == api.DagStateSuccess || run.State == api.DagStateFailed {
			return run, err
		}
		dag, err := Persist(ctx, c, func() (*api.DAG, error) { return c.GetDag(ctx, dagID, nil) })
		if err != nil {
			return nil, err
		}
		if dag.IsPaused {
			return run, fmt.Errorf("the run %s of %s is held: %w", runID, dagID, ErrPaused)
		}
		if err := pause(ctx); err != nil {
			return nil, err
		}
	}
}

// TriggerAndWait starts a run and waits for its end. A failed run is no error: check its State.
func (c *Client) TriggerAndWait(ctx context.Context, dagID string, body api.TriggerDAGRun, results ...string) (*api.DAGRun, error) {
	run, err := c.Trigger(ctx, dagID, body, "", results...)
	if err != nil {
		return nil, err
	}
	return c.Wait(ctx, dagID, run.DagRunID, results...)
}

// StartBackfill is PostBackfill without a dry run.
func (c *Client) StartBackfill(ctx context.Context, body api.BackfillRequest) (*api.Backfill, error) {
	body.DryRun = nil
	return decode[api.Backfill](c.PostBackfill(ctx, body)) //nolint:bodyclose // decode closes it.
}

// PlanBackfill is PostBackfill with a dry run.
func (c *Client) PlanBackfill(ctx context.Context, body api.BackfillRequest) (*api.BackfillPlan, error) {
	body.DryRun = new(true)
	return decode[api.BackfillPlan](c.PostBackfill(ctx, body)) //nolint:bodyclose // decode closes it.
}
