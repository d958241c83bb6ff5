package resources

import (
	"context"
	"net/http"

	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
	"github.com/baram-dev/baram/server/vault"
)

// ListVariables lists the stored variables, each as show makes it. As in Airflow, those from the environment are not among them.
func (s *Service) ListVariables(
	ctx context.Context, key models.TextSearch, page models.Page, show func(vault.Variable) any,
) (server.Listing, error) {
	rows, total, err := models.ListVariables(s.store.Read(ctx), key, page)
	if err != nil {
		return server.Listing{}, err
	}
	ids := conv.Each(rows, func(row models.Variable) int64 { return row.ID })
	return server.Completed(ctx, server.Listing{Name: "variables", Total: total}, s.store, models.VariableSealed, ids,
		func(i int, sealed []byte) (any, error) {
			row := rows[i]
			row.Sealed = sealed
			variable, err := s.vault.OpenVariable(row)
			return show(variable), err
		})
}

// PatchVariable takes from sent the fields that the request names.
func (s *Service) PatchVariable(ctx context.Context, key string, updateMask *[]string, sent vault.Variable) (vault.Variable, error) {
	fields, err := server.PatchedFields(ctx, updateMask)
	if err != nil {
		return sent, err
	}
	if sent.Key != key {
		return sent, server.Refuse(http.StatusBadRequest, "key cannot be changed; set a variable with the new key, and delete this one")
	}
	return s.UpdateVariable(ctx, sent, fields)
}

// UpdateVariable gives some fields of sent to the stored variable that has its key.
func (s *Service) UpdateVariable(ctx context.Context, sent vault.Variable, fields map[string]bool) (vault.Variable, error) {
	if err := CheckUnmasked(sent.Key, sent.Value); err != nil && fields["value"] {
		return sent, err
	}
	return s.vault.UpdateVariable(ctx, sent.Key, func(variable *vault.Variable) {
		if fields["value"] {
			variable.Value = sent.Value
		}
		if fields["description"] {
			variable.Description = sent.Description
		}
	})
}

// CheckUnmasked refuses a value that was copied from a log, a page or an answer that masks it.
func CheckUnmasked(key, value string) error {
	if mask.HoldsMask(key, value) {
		return server.Refuse(http.StatusBadRequest, "%v", mask.LostError{Field: "value"})
	}
	return nil
}
