package v2

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/baram-dev/baram/server"
)

// The values of an action's properties.
const (
	verbCreate = "create"
	verbUpdate = "update"
	verbDelete = "delete"

	policySkip      = "skip"
	policyOverwrite = "overwrite"
)

// bulkEntity is one entity of an action. B is the generated type of its object.
type bulkEntity[B any] struct {
	// name is set if the entity is a string, which only a delete may have. body is then zero.
	name string
	body B
	// fields are the properties that count: those that the object has, less those that an update_mask leaves out.
	fields map[string]bool

	properties map[string]json.RawMessage
	key        bulkKey
	refused    error // by bulk.identify
}

// bulkAction is one action of a body.
type bulkAction[B any] struct {
	Verb           string            `json:"action"`
	OnExistence    string            `json:"action_on_existence"`
	OnNonExistence string            `json:"action_on_non_existence"`
	UpdateMask     []string          `json:"update_mask"`
	Sent           []json.RawMessage `json:"entities"`

	entities []bulkEntity[B]
	masked   map[string]bool // the names in UpdateMask
}

// readActions decodes a body that has passed its contract, and checks what depends on the kind of each action.
func readActions[B any](body []byte) ([]bulkAction[B], error) {
	var sent struct {
		Actions []bulkAction[B] `json:"actions"`
	}
	if err := json.Unmarshal(body, &sent); err != nil {
		return nil, server.RefuseBody("the body cannot be read: %v", err)
	}
	for i := range sent.Actions {
		if err := sent.Actions[i].read(); err != nil {
			return nil, server.RefuseBody("in the body, actions.%d: %v", i, err)
		}
	}
	return sent.Actions, nil
}

func (a *bulkAction[B]) read() error {
	switch {
	case a.OnExistence != "" && a.Verb != verbCreate:
		return fmt.Errorf("action_on_existence is for create, and not for %s", a.Verb)
	case a.OnNonExistence != "" && a.Verb == verbCreate:
		return fmt.Errorf("action_on_non_existence is for update and delete, and not for %s", a.Verb)
	case a.UpdateMask != nil && a.Verb != verbUpdate:
		return fmt.Errorf("update_mask is for update, and not for %s", a.Verb)
	}
	a.masked = map[string]bool{}
	for _, name := range a.UpdateMask {
		a.masked[name] = true
	}
	for i, sent := range a.Sent {
		entity, err := a.readEntity(sent)
		if err != nil {
			return fmt.Errorf("entities.%d: %w", i, err)
		}
		a.entities = append(a.entities, entity)
	}
	return nil
}

func (a *bulkAction[B]) readEntity(sent json.RawMessage) (entity bulkEntity[B], err error) {
	if sent[0] == '"' && a.Verb == verbDelete {
		err = json.Unmarshal(sent, &entity.name)
		if strings.ContainsRune(entity.name, 0) {
			err = errors.New("text may not hold a NUL character")
		}
		return entity, err
	}
	if sent[0] != '{' {
		return entity, errors.New("it must be an object, or for delete an object or a name")
	}
	if err := json.Unmarshal(sent, &entity.properties); err != nil {
		return entity, err
	}
	entity.fields = map[string]bool{}
	for name := range entity.properties {
		if len(a.UpdateMask) == 0 || a.masked[name] {
			entity.fields[name] = true
		}
	}
	err = json.Unmarshal(sent, &entity.body)
	return entity, err
}
