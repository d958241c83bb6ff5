package v1

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"time"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler"
	"github.com/baram-dev/baram/scheduler/core"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
)

const (
	defaultWaitSeconds = 60
	// waitRecheck is how often a wait reads its run though it has heard nothing: a commit whose outcome the scheduler
	// never learnt is not announced.
	waitRecheck = 5 * time.Second
)

// PostDagRun triggers a run, and may wait for it.
func (s *Server) PostDagRun(ctx context.Context, r api.PostDagRunRequestObject) (api.PostDagRunResponseObject, error) {
	trigger, err := s.triggerOf(r.DagID, conv.Val(r.Body))
	if err != nil {
		return nil, err
	}
	trigger.By = server.VisitorOf(ctx).Username
	if key := r.Params.IdempotencyKey; key != nil {
		trigger.IdempotencyKey, trigger.RequestHash = *key, bodyHash(server.RequestBody(ctx))
	}
	made, err := scheduler.Do(ctx, s.cfg.Scheduler, trigger)
	if err == nil && conv.Val(r.Params.Wait) > 0 {
		made.Run, err = s.await(ctx, made.Run, *r.Params.Wait)
	}
	if err != nil {
		return nil, err
	}
	out, err := s.runOf(ctx, made.Run)
	return api.PostDagRun200JSONResponse(out), err
}

func (s *Server) triggerOf(dagID string, b api.TriggerDAGRun) (core.Trigger, error) {
	if b.LogicalDate != nil && b.ExecutionDate != nil && !b.LogicalDate.Equal(b.ExecutionDate.Time) {
		return core.Trigger{}, server.Refuse(http.StatusBadRequest,
			"logical_date and execution_date are two names for one date, and they differ; send one")
	}
	conf, err := s.resources.ConfOf("conf", b.Conf)
	return core.Trigger{
		DagID: dagID, RunID: conv.Val(b.DagRunID), LogicalDate: cmp.Or(b.LogicalDate, b.ExecutionDate).Std(),
		RunAfter: b.RunAfter.Std(), NoLogicalDate: conv.Val(b.NoLogicalDate),
		IntervalStart: b.DataIntervalStart.Std(), IntervalEnd: b.DataIntervalEnd.Std(), Conf: conf, Note: conv.OrNull(conv.Val(b.Note)),
	}, err
}

// bodyHash is the same for bodies that differ only in white space and the order of keys, and for none and {}.
func bodyHash(body []byte) string {
	if len(body) == 0 {
		body = []byte("{}")
	}
	// Neither can fail, since check has decoded the body before.
	value, _ := server.DecodeJSON(body)
	canonical, _ := json.Marshal(value)
	sum := sha256.Sum256(canonical)
	return hex.EncodeToString(sum[:])
}

// WaitDagRun waits for a run to end.
func (s *Server) WaitDagRun(ctx context.Context, r api.WaitDagRunRequestObject) (api.WaitDagRunResponseObject, error) {
	run, err := models.FindRun(s.cfg.Store.Read(ctx), r.DagID, r.DagRunID)
	if err != nil {
		return nil, err
	}
	run, err = s.await(ctx, run, conv.ValOr(r.Params.Timeout, defaultWaitSeconds))
	if err != nil {
		return nil, err
	}
	out, err := s.runOf(ctx, run)
	return api.WaitDagRun200JSONResponse(out), err
}

// await returns a run once it has ended, its DAG is paused, the time is up or the server stops.
func (s *Server) await(ctx context.Context, awaited record.Run, seconds float64) (record.Run, error) {
	dagID := awaited.DagID
	changed, stop := s.cfg.Hub.Watch(server.Subject{DagID: dagID}, server.Subject{DagID: dagID, RunID: awaited.RunID})
	defer stop()
	timeout := time.After(time.Duration(seconds * float64(time.Second)))
	for last := false; ; {
		run, err := s.cfg.Store.RereadRun(ctx, awaited)
		if err != nil || run.State.Final() || last {
			return run, err
		}
		if dag, err := models.FindDAG(s.cfg.Store.Read(ctx), dagID); err != nil || dag.IsPaused {
			return run, err
		}
		select {
		case <-changed:
		case <-time.After(waitRecheck):
		case <-timeout:
			last = true
		case <-s.cfg.Hub.Closed():
			last = true
		case <-ctx.Done():
			return run, ctx.Err()
		}
	}
}
