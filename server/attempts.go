package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/task/remote"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler"
	"github.com/baram-dev/baram/scheduler/core"
)

// hasAttemptToken reports whether a request carries the token of the very launch that its path names.
func (s *Server) hasAttemptToken(c echo.Context) bool {
	ref, ok := s.cfg.Auth.AttemptOf(strings.TrimPrefix(c.Request().Header.Get("Authorization"), "Bearer "))
	return ok && ref.AttemptID == pathParam(c, "attempt_id") && strconv.Itoa(ref.Round) == pathParam(c, "round")
}

// ClaimAttempt gives an offered launch to the first runner that asks.
func (s *Server) ClaimAttempt(ctx context.Context, r api.ClaimAttemptRequestObject) (api.ClaimAttemptResponseObject, error) {
	ref := protocol.Ref{AttemptID: r.AttemptID, Round: r.Round}
	assignment, err := scheduler.Do(ctx, s.cfg.Scheduler, core.Claim{Ref: ref, ID: r.Body.ClaimID, Runner: r.Body.Runner})
	if err != nil {
		return nil, refuseRunner(err)
	}
	var grant api.ClaimAttempt200JSONResponse
	var errs [3]error
	grant.Token, errs[0] = s.cfg.Auth.AttemptToken(ref)
	grant.Assignment, errs[1] = json.Marshal(assignment)
	grant.Settings, errs[2] = json.Marshal(s.cfg.Runner)
	return grant, errors.Join(errs[:]...)
}

// CallForAttempt answers a runner as the local executor's are answered.
func (s *Server) CallForAttempt(ctx context.Context, r api.CallForAttemptRequestObject) (api.CallForAttemptResponseObject, error) {
	ref := protocol.Ref{AttemptID: r.AttemptID, Round: r.Round}
	var in remote.Arguments
	if err := json.Unmarshal(*r.Body, &in); err != nil {
		return nil, refuse(http.StatusBadRequest, "the call's arguments cannot be read: %v", err)
	}
	answer, err := remote.Answer(ctx, s.cfg.Backend, ref, r.Call, in, func() error {
		if r.Call == "files" {
			return s.admitToCode(ctx, ref, in.Key)
		}
		return s.admitLaunch(ctx, ref)
	})
	if err != nil {
		return nil, refuseRunner(err)
	}
	content, err := json.Marshal(answer)
	return api.CallForAttempt200JSONResponse{Answer: content}, err
}

// GetAttemptBlob returns the attempt's document, or one of its files.
func (s *Server) GetAttemptBlob(ctx context.Context, r api.GetAttemptBlobRequestObject) (api.GetAttemptBlobResponseObject, error) {
	if err := s.admitToCode(ctx, protocol.Ref{AttemptID: r.AttemptID, Round: r.Round}, r.Hash); err != nil {
		return nil, refuseRunner(err)
	}
	content, err := s.cfg.Backend.Blob(ctx, r.Hash)
	return api.GetAttemptBlob200ApplicationOctetStreamResponse{Body: bytes.NewReader(content), ContentLength: int64(len(content))}, refuseRunner(err)
}

// admitLaunch lets a launch read from its claim until its report. So a pod's token is worth nothing while the pod waits.
func (s *Server) admitLaunch(ctx context.Context, ref protocol.Ref) error {
	attempt, err := s.cfg.Store.LiveAttempt(ctx, ref)
	if err == nil && attempt.State == record.Queued {
		return refuse(http.StatusForbidden, "the launch has not been claimed; claim it first")
	}
	return err
}

func (s *Server) admitToCode(ctx context.Context, ref protocol.Ref, hash string) error {
	if err := s.admitLaunch(ctx, ref); err != nil {
		return err
	}
	return s.cfg.Store.CheckCode(ctx, ref, hash)
}

// refuseRunner gives the protocol's errors their statuses, and leaves others as they are.
func refuseRunner(err error) error {
	if status := remote.StatusOf(err); status != 0 {
		return refuse(status, "%s", err)
	}
	return err
}
