package v1

import (
	"context"
	"net/http"

	"github.com/baram-dev/baram/api"
	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/vault"
)

// GetVariables lists the stored variables. As in Airflow, those from the environment are not among them.
func (s *Server) GetVariables(ctx context.Context, request api.GetVariablesRequestObject) (api.GetVariablesResponseObject, error) {
	rows, total, err := models.ListVariables(
		s.cfg.Store.Read(ctx),
		s.page(request.Params.Limit, request.Params.Offset, request.Params.OrderBy),
	)
	if err != nil {
		return nil, err
	}
	ids := each(rows, func(row models.Variable) int64 { return row.ID })
	out, err := server.Completed(ctx, server.Listing{Name: "variables", Total: total}, s.cfg.Store, models.VariableSealed, ids,
		func(i int, sealed []byte) (any, error) {
			row := rows[i]
			row.Sealed = sealed
			return s.listedVariable(row)
		})
	return listing{out}, err
}

func (s *Server) listedVariable(row models.Variable) (api.VariableCollectionItem, error) {
	variable, err := s.cfg.Vault.OpenVariable(row)
	if err != nil {
		return api.VariableCollectionItem{}, err
	}
	item := api.VariableCollectionItem{Key: variable.Key, Value: &variable.Value, Description: orNull(variable.Description)}
	masked := mask.Variable(variable.Key, variable.Value)
	if masked != variable.Value {
		item.MaskedValue = &masked
	}
	return item, nil
}

// GetVariable returns a stored variable, with its value in the clear as Airflow's API does.
func (s *Server) GetVariable(ctx context.Context, request api.GetVariableRequestObject) (api.GetVariableResponseObject, error) {
	variable, err := s.cfg.Vault.StoredVariable(ctx, request.VariableKey)
	return api.GetVariable200JSONResponse(showVariable(variable)), err
}

// PostVariables creates or replaces a variable.
func (s *Server) PostVariables(ctx context.Context, request api.PostVariablesRequestObject) (api.PostVariablesResponseObject, error) {
	in := request.Body
	if in.Key == nil || in.Value == nil {
		return nil, server.Refuse(http.StatusBadRequest, "a variable needs both key and value")
	}
	if err := checkUnmasked(*in.Key, *in.Value); err != nil {
		return nil, err
	}
	variable := vault.Variable{Key: *in.Key, Value: *in.Value, Description: val(in.Description)}
	return api.PostVariables200JSONResponse(showVariable(variable)), s.cfg.Vault.SetVariable(ctx, variable)
}

// PatchVariable changes the fields that the request names.
func (s *Server) PatchVariable(ctx context.Context, request api.PatchVariableRequestObject) (api.PatchVariableResponseObject, error) {
	fields, err := server.PatchedFields(ctx, request.Params.UpdateMask)
	if err != nil {
		return nil, err
	}
	in := request.Body
	if valOr(in.Key, request.VariableKey) != request.VariableKey {
		return nil, server.Refuse(http.StatusBadRequest, "key cannot be changed; set a variable with the new key, and delete this one")
	}
	if err := checkUnmasked(request.VariableKey, val(in.Value)); err != nil && fields["value"] {
		return nil, err
	}
	variable, err := s.cfg.Vault.UpdateVariable(ctx, request.VariableKey, func(variable *vault.Variable) {
		patch(fields["value"], &variable.Value, val(in.Value))
		patch(fields["description"], &variable.Description, val(in.Description))
	})
	return api.PatchVariable200JSONResponse(showVariable(variable)), err
}

// DeleteVariable deletes a stored variable.
func (s *Server) DeleteVariable(ctx context.Context, request api.DeleteVariableRequestObject) (api.DeleteVariableResponseObject, error) {
	return api.DeleteVariable204Response{}, s.cfg.Vault.DeleteVariable(ctx, request.VariableKey)
}

// checkUnmasked refuses a value that was copied from a log, or from a page or an export of Airflow that masks it.
func checkUnmasked(key, value string) error {
	if mask.HoldsMask(key, value) {
		return server.Refuse(http.StatusBadRequest, "%v", mask.LostError{Field: "value"})
	}
	return nil
}

func showVariable(variable vault.Variable) api.Variable {
	return api.Variable{Key: variable.Key, Value: variable.Value, Description: orNull(variable.Description)}
}
