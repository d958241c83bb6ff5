package v1

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"time"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/internal/task/operators"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/server"
)

const connectionTestTimeout = 20 * time.Second

// TestConnection tries a connection from the server.
func (s *Server) TestConnection(ctx context.Context, request api.TestConnectionRequestObject) (api.TestConnectionResponseObject, error) {
	conn, hint, err := s.connectionToTry(ctx, request.Body)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, connectionTestTimeout, fmt.Errorf("there was no answer within %s", connectionTestTimeout))
	defer cancel()
	if err := operators.TestConnection(ctx, conn); err != nil {
		return api.TestConnection200JSONResponse{Message: err.Error() + hint}, nil
	}
	return api.TestConnection200JSONResponse{Status: true, Message: "Connection successfully tested"}, nil
}

// connectionToTry takes an id alone for the connection that a task would get. The API never shows a stored connection's
// secrets, so a fuller request with its id and its address gets them back: the password if it sends none, and each mask.
// The hint goes at the end of a failure's message.
func (s *Server) connectionToTry(ctx context.Context, body *api.ConnectionInput) (conn protocol.Connection, hint string, err error) {
	sent := readConnection(body)
	if sent.ID != "" && sent == (protocol.Connection{ID: sent.ID}) {
		conn, err = s.cfg.Backend.Connection(ctx, sent.ID)
		switch {
		case errors.Is(err, protocol.ErrNotFound):
			err = refusal.New(refusal.ErrNotFound, "%v", err)
		case errors.Is(err, protocol.ErrRefused):
			err = refusal.New(refusal.ErrInvalid, "%v", err)
		}
		return conn, "", err
	}
	stored, err := s.cfg.Vault.StoredConnection(ctx, sent.ID)
	if err != nil && !errors.Is(err, refusal.ErrNotFound) {
		return conn, "", err
	}
	conn = sent
	if err := restoreSecrets(&conn, stored); err != nil {
		return conn, "", server.Refuse(http.StatusBadRequest, "%v", err)
	}
	if sameAddress(conn, stored) {
		patch(body.Password == nil, &conn.Password, stored.Password)
		return conn, "", nil
	}

	conn = sent
	if err := restoreSecrets(&conn, protocol.Connection{}); err != nil {
		return conn, "", server.Refuse(http.StatusBadRequest,
			"stored secrets are tried only at the stored address, and this is another: %v", err)
	}
	if body.Password == nil && stored.Password != "" {
		hint = " (the stored password was not used, because the address is not the stored one)"
	}
	return conn, hint, nil
}

// routingField matches the fields of an extra that can send a connection somewhere other than its host.
var routingField = regexp.MustCompile(`(?i)host|prox|socket|kube_config`)

func sameAddress(a, b protocol.Connection) bool {
	isHTTP := a.Type == "http" // Its schema is the URL's scheme.
	return a.Type == b.Type && a.Host == b.Host && a.Port == b.Port && (a.Schema == b.Schema || !isHTTP) &&
		maps.Equal(routing(a), routing(b))
}

func routing(conn protocol.Connection) map[string]string {
	var fields map[string]any
	_ = json.Unmarshal([]byte(conn.Extra), &fields) // The test itself reports an extra that is no object.
	found := map[string]string{}
	for name, value := range fields {
		if routingField.MatchString(name) {
			found[name] = fmt.Sprint(value)
		}
	}
	return found
}
