package v2

import (
	"context"
	"encoding/json"
	"net/http"

	api "github.com/baram-dev/baram/api/v2"
	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/internal/text/rawjson"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
	"github.com/baram-dev/baram/server/resources"
	"github.com/baram-dev/baram/server/vault"
)

// GetVariables lists the stored variables.
func (s *Server) GetVariables(ctx context.Context, r api.GetVariablesRequestObject) (api.GetVariablesResponseObject, error) {
	p := r.Params
	out, err := s.resources.ListVariables(ctx, patterns(p.VariableKeyPattern), s.page(p.Limit, p.Offset, p.OrderBy),
		func(variable vault.Variable) any { return variableOf(variable) })
	return listing{out}, err
}

// GetVariable returns a stored variable.
func (s *Server) GetVariable(ctx context.Context, r api.GetVariableRequestObject) (api.GetVariableResponseObject, error) {
	variable, err := s.cfg.Vault.StoredVariable(ctx, r.VariableKey)
	return api.GetVariable200JSONResponse(variableOf(variable)), err
}

// PostVariable creates a variable.
func (s *Server) PostVariable(ctx context.Context, r api.PostVariableRequestObject) (api.PostVariableResponseObject, error) {
	variable, err := sentVariable(r.Body)
	if err == nil {
		err = resources.CheckUnmasked(variable.Key, variable.Value)
	}
	if err != nil {
		return nil, err
	}
	return api.PostVariable201JSONResponse(variableOf(variable)), s.cfg.Vault.CreateVariable(ctx, variable)
}

// PatchVariable changes the fields that the request names.
func (s *Server) PatchVariable(ctx context.Context, r api.PatchVariableRequestObject) (api.PatchVariableResponseObject, error) {
	sent, err := sentVariable(r.Body)
	if err != nil {
		return nil, err
	}
	variable, err := s.resources.PatchVariable(ctx, r.VariableKey, r.Params.UpdateMask, sent)
	return api.PatchVariable200JSONResponse(variableOf(variable)), err
}

// DeleteVariable deletes a stored variable.
func (s *Server) DeleteVariable(ctx context.Context, r api.DeleteVariableRequestObject) (api.DeleteVariableResponseObject, error) {
	return api.DeleteVariable204Response{}, s.cfg.Vault.DeleteVariable(ctx, r.VariableKey)
}

// sentVariable gives a value that is no string the text that Airflow stores, since a task may read it without decoding it.
func sentVariable(b *api.VariableBody) (vault.Variable, error) {
	variable := vault.Variable{Key: b.Key, Description: conv.Val(b.Description)}
	if err := refuseTeam(b.TeamName); err != nil {
		return variable, err
	}
	if b.Value[0] == '"' {
		variable.Value = rawjson.Unquote(b.Value)
		return variable, nil
	}
	text, err := resources.PythonIndentedJSON.Print(b.Value)
	if err != nil {
		return variable, server.Refuse(http.StatusBadRequest, "the value is too large or too deep; send its JSON as a string")
	}
	variable.Value = text
	return variable, nil
}

// variableOf masks secrets, and puts JSON on one line, as Airflow 3 does.
func variableOf(variable vault.Variable) api.Variable {
	shown := mask.Variable(variable.Key, variable.Value)
	if json.Valid([]byte(shown)) {
		if line, err := resources.PythonJSON.Print([]byte(shown)); err == nil { // One that is too large keeps its layout.
			shown = line
		}
	}
	return api.Variable{Key: variable.Key, Value: shown, Description: conv.OrNull(variable.Description), IsEncrypted: true}
}
