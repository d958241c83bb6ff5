package python

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"

	"github.com/baram-dev/baram/internal/connect/connuri"
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/internal/task/protocol"
)

// Search returns secrets that come in Airflow's order: from this machine's secrets backend, from its environment, and then
// from stored, which may be nil. A backend's failure ends the search. Without a backend it starts no Python.
func (r *Runtime) Search(stored Secrets) Secrets { return search{r, stored} }

// Searching returns a runner's backend whose variables and connections come from Search.
func (r *Runtime) Searching(backend protocol.Backend) protocol.Backend {
	return searchingBackend{backend, search{r, backend}}
}

type searchingBackend struct {
	protocol.Backend
	search search
}

func (b searchingBackend) Variable(ctx context.Context, key string) (string, error) {
	return b.search.Variable(ctx, key)
}

func (b searchingBackend) Connection(ctx context.Context, id string) (protocol.Connection, error) {
	return b.search.Connection(ctx, id)
}

// backendOnly, in the context of a lookup, ends the search with the backend. The SDK asks like this, because its process
// has an environment of its own to look in next. It goes by way of the lookup so that the answer is masked like any other.
type backendOnly struct {
	kind string
	// value is set to the answer, which unlike a stored variable need not be text.
	value json.RawMessage
}

type backendOnlyKey struct{}

type search struct {
	runtime *Runtime
	stored  Secrets
}

// inBackend returns the backend's value. If that is nil and there is no error, the search goes on in the context next.
func (s search) inBackend(ctx context.Context, kind, key string) (value json.RawMessage, next context.Context, err error) {
	settings, err := s.runtime.backendSettings()
	if err != nil {
		return nil, nil, refusal.New(protocol.ErrRefused, "%v", err)
	}
	only, _ := ctx.Value(backendOnlyKey{}).(*backendOnly)
	scope := protocol.SecretScopeOf(ctx)
	switch {
	case settings.class == "" && only != nil:
		return nil, nil, refusal.New(protocol.ErrRefused,
			"[secrets] backend was not set when Baram started: set it in Baram's environment or airflow.cfg, and restart it")
	case settings.class == "":
		return nil, ctx, nil
	case only != nil:
		only.value, err = s.runtime.askBackend(ctx, backendQuestion{backendSettings: settings, kind: only.kind, key: key, others: s})
		return only.value, nil, err
	case !scope.PastBackend && !scope.Hosted:
		value, err = s.runtime.askBackend(ctx, backendQuestion{backendSettings: settings, kind: kind, key: key, others: s})
		if !errors.Is(err, protocol.ErrNotFound) {
			return value, nil, err
		}
	}
	return nil, protocol.WithSecretScope(ctx, protocol.SecretScope{PastBackend: true}), nil
}

func (s search) Variable(ctx context.Context, key string) (string, error) {
	value, next, err := s.inBackend(ctx, forVariable, key)
	if err != nil {
		return "", err
	}
	if value != nil {
		return s.text(ctx, key, value)
	}
	if text, isSet := os.LookupEnv("AIRFLOW_VAR_" + strings.ToUpper(key)); isSet {
		return text, nil
	}
	if s.stored == nil {
		return "", protocol.ErrNotFound
	}
	return s.stored.Variable(next, key)
}

// text refuses a list, an object or a boolean, which Airflow's templates would get as such and Go's could only get as text.
func (s search) text(ctx context.Context, key string, value json.RawMessage) (string, error) {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return text, nil
	}
	if json.Unmarshal(value, new(json.Number)) == nil || ctx.Value(backendOnlyKey{}) != nil {
		return string(value), nil
	}
	settings, _ := s.runtime.backendSettings() // They have been read.
	question := backendQuestion{backendSettings: settings, kind: forVariable, key: key}
	return "", question.failure("it is neither text nor a number, so only Python code can read it: store it as text")
}

func (s search) Connection(ctx context.Context, id string) (conn protocol.Connection, err error) {
	value, next, err := s.inBackend(ctx, forConnection, id)
	if err != nil {
		return conn, err
	}
	if value != nil {
		err = json.Unmarshal(value, &conn)
		return conn, err
	}
	conn, isSet, err := connuri.FromEnvironment(id)
	switch {
	case err != nil:
		return conn, refusal.New(protocol.ErrRefused, "%v", err)
	case isSet:
		return conn, nil
	case s.stored == nil:
		return conn, protocol.ErrNotFound
	}
	return s.stored.Connection(next, id)
}
