package vault

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode/utf8"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
)

const maxKeyLength = 250

// Variable is a variable with its value in the clear.
type Variable struct{ Key, Value, Description string }

// Variable returns what a task gets for a key: the server's AIRFLOW_VAR_<KEY> if that is set, as in Airflow, or else
// the stored value, or refusal.ErrNotFound.
func (v *Vault) Variable(ctx context.Context, key string) (string, error) {
	if value, ok := os.LookupEnv("AIRFLOW_VAR_" + strings.ToUpper(key)); ok {
		return value, nil
	}
	variable, err := v.StoredVariable(ctx, key)
	return variable.Value, err
}

// StoredVariable returns a variable from the database, or refusal.ErrNotFound.
func (v *Vault) StoredVariable(ctx context.Context, key string) (Variable, error) {
	row, err := models.FindVariable(v.store.Read(ctx), key)
	if err != nil {
		return Variable{}, err
	}
	return v.OpenVariable(row)
}

// OpenVariable decrypts a row.
func (v *Vault) OpenVariable(row models.Variable) (Variable, error) {
	value, err := v.Open(row.Sealed)
	if err != nil {
		return Variable{}, fmt.Errorf("read variable %q: %w", row.Name, err)
	}
	return Variable{Key: row.Name, Value: string(value), Description: row.Description}, nil
}

// SetVariable creates or replaces a variable.
func (v *Vault) SetVariable(ctx context.Context, variable Variable) error {
	if err := refusal.CheckNewName("a variable's key", variable.Key); err != nil {
		return err
	}
	return v.store.Write(ctx, func(tx *gorm.DB) error { return v.putVariable(ctx, tx, variable) })
}

// CreateVariable creates a variable, or returns refusal.ErrExists.
func (v *Vault) CreateVariable(ctx context.Context, variable Variable) error {
	if err := refusal.CheckNewName("a variable's key", variable.Key); err != nil {
		return err
	}
	err := v.store.Write(ctx, func(tx *gorm.DB) error { return v.insertVariable(tx, variable) })
	if errors.Is(err, gorm.ErrDuplicatedKey) {
		return refusal.New(refusal.ErrExists, "variable %q already exists; PATCH changes its value", variable.Key)
	}
	return err
}

// UpdateVariable applies change, which must keep the key, to a stored variable and returns the result.
func (v *Vault) UpdateVariable(ctx context.Context, key string, change func(*Variable)) (Variable, error) {
	var variable Variable
	err := v.store.Write(ctx, func(tx *gorm.DB) error {
		row, err := models.FindVariable(models.ForUpdate(tx), key)
		if err != nil {
			return err
		}
		variable, err = v.OpenVariable(row)
		if err != nil {
			return err
		}
		change(&variable)
		return v.putVariable(ctx, tx, variable)
	})
	return variable, err
}

// DeleteVariable deletes a stored variable, or returns refusal.ErrNotFound.
func (v *Vault) DeleteVariable(ctx context.Context, key string) error {
	return v.store.Write(ctx, func(tx *gorm.DB) error {
		row, err := models.FindVariable(models.ForUpdate(tx), key)
		if err != nil {
			return err
		}
		return tx.Delete(&row).Error
	})
}

// SetVariableFor sets a variable on behalf of a task, in on_kill too, or returns protocol.ErrOver once its runner has reported.
func (v *Vault) SetVariableFor(ctx context.Context, ref protocol.Ref, variable Variable) error {
	if err := refusal.CheckNewName("a variable's key", variable.Key); err != nil {
		return err
	}
	return v.store.WhileLive(ctx, ref, func(tx *gorm.DB, _ record.Attempt) error { return v.putVariable(ctx, tx, variable) })
}

// DeleteVariableFor deletes a variable on behalf of a task, in on_kill too, or returns protocol.ErrOver once its runner has reported.
// A missing variable is no error, so the call can be repeated.
func (v *Vault) DeleteVariableFor(ctx context.Context, ref protocol.Ref, key string) error {
	return v.store.WhileLive(ctx, ref, func(tx *gorm.DB, _ record.Attempt) error {
		return tx.Where("name = ?", record.Text(key)).Delete(&models.Variable{}).Error
	})
}

func (v *Vault) putVariable(ctx context.Context, tx *gorm.DB, variable Variable) error {
	if protocol.SecretScopeOf(ctx).KeepDescription {
		return v.insertVariable(tx.Clauses(replacing("sealed")), variable)
	}
	return v.insertVariable(tx.Clauses(replacing("description", "sealed")), variable)
}

func (v *Vault) insertVariable(tx *gorm.DB, variable Variable) error {
	if key := variable.Key; key == "" || utf8.RuneCountInString(key) > maxKeyLength || record.Text(key) != key {
		return refusal.New(refusal.ErrInvalid, "a variable's key must be 1 to %d characters of UTF-8 text without NUL", maxKeyLength)
	}
	return tx.Create(&models.Variable{
		Name: variable.Key, Description: record.Text(variable.Description), Sealed: v.Seal([]byte(variable.Value)),
	}).Error
}
