package tasksdk

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/internal/text/rawjson"
)

// Secrets is where connections and variables come from.
type Secrets interface {
	Connection(ctx context.Context, id string) (protocol.Connection, error)
	Variable(ctx context.Context, key string) (string, error)
}

type keyed struct {
	Key string `json:"key"`
}

// hosted keeps this machine's secrets backend from being asked twice: the SDK comes here only once it has asked that.
func hosted(ctx context.Context) context.Context {
	scope := protocol.SecretScopeOf(ctx)
	scope.Hosted = true
	return protocol.WithSecretScope(ctx, scope)
}

// SecretHandlers answers what any job may ask, a parse too. What is looked up is added to masker.
func SecretHandlers(secrets Secrets, masker *mask.Masker) Handlers {
	return Handlers{
		"GetVariable": Handle(func(ctx context.Context, m keyed) (Reply, error) {
			value, err := secrets.Variable(hosted(ctx), m.Key)
			if errors.Is(err, protocol.ErrNotFound) {
				return ErrorReply("VARIABLE_NOT_FOUND", map[string]any{"key": m.Key}), nil
			}
			masker.AddVariable(m.Key, value)
			return Reply{"type": "VariableResult", "key": m.Key, "value": value}, err
		}),
		"GetConnection": Handle(func(ctx context.Context, m protocol.Connection) (Reply, error) {
			conn, err := secrets.Connection(hosted(ctx), m.ID)
			if errors.Is(err, protocol.ErrNotFound) {
				return ErrorReply("CONNECTION_NOT_FOUND", map[string]any{"conn_id": m.ID}), nil
			}
			masker.AddConnection(conn)
			return Reply{
				"type": "ConnectionResult", "conn_id": m.ID, "conn_type": conn.Type, "host": orNone(conn.Host), "port": orNone(conn.Port),
				"schema": orNone(conn.Schema), "login": orNone(conn.Login), "password": orNone(conn.Password), "extra": orNone(conn.Extra),
			}, err
		}),
		"MaskSecret": Handle(func(_ context.Context, m secret) (Reply, error) {
			m.addTo(masker)
			return nil, nil
		}),
	}
}

// secret is an argument of Airflow's mask_secret.
type secret struct {
	Name  string          `json:"name"`
	Value json.RawMessage `json:"value"`
}

// addTo follows Airflow: a text is a secret unless it has a name that is not sensitive, and a key names its value.
func (s secret) addTo(masker *mask.Masker) {
	var text string
	var items []json.RawMessage
	switch {
	case json.Unmarshal(s.Value, &text) == nil && s.Name == "":
		masker.AddConnection(protocol.Connection{Extra: text}) // The SDK sends a connection's extra like this.
		masker.Add(text)
	case text != "":
		masker.AddVariable(s.Name, text)
	case json.Unmarshal(s.Value, &items) == nil:
		for _, item := range items {
			secret{s.Name, item}.addTo(masker)
		}
	default:
		for name, value := range rawjson.Members(s.Value) {
			secret{name, value}.addTo(masker)
		}
	}
}

// orNone gives Python's None for a value that is not set.
func orNone[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}
