package vault

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models"
)

// keyCheck names an empty secret that shows whether a server has the database's key, before it can add values under another.
const keyCheck = "key_check"

// Vault reads and writes encrypted values. It caches nothing, so every replica sees a change at once.
type Vault struct {
	*Keyring
	store *models.Store
}

// Open checks that keys belong to the database, and seals again under the current key whatever an earlier one sealed.
func Open(ctx context.Context, store *models.Store, keys *Keyring) (*Vault, error) {
	v := &Vault{Keyring: keys, store: store}
	if _, err := v.ServerSecret(ctx, keyCheck, nil); err != nil {
		return nil, fmt.Errorf("check the secret key against the database: %w", err)
	}
	resealed := 0
	err := store.Write(ctx, func(tx *gorm.DB) error {
		return models.Reseal(tx, keys.keys[0].header, func(table string, id int64, sealed []byte) []byte {
			plain, err := keys.Open(sealed)
			if err != nil { // Refusing to start would leave no way to replace the value.
				slog.Warn("a stored secret cannot be read", "table", table, "id", id, "error", err)
				return nil
			}
			resealed++
			return keys.Seal(plain)
		})
	})
	if err != nil {
		return nil, fmt.Errorf("encrypt stored secrets with the current key: %w", err)
	}
	if resealed > 0 {
		slog.Info("encrypted stored secrets with the current key", "count", resealed)
	}
	return v, nil
}

// ServerSecret returns one of the server's own secrets. If there is none yet it stores initial, and replicas that race
// to do so all get the same answer.
func (v *Vault) ServerSecret(ctx context.Context, name string, initial []byte) ([]byte, error) {
	row, err := models.FindServerSecret(v.store.Read(ctx), name)
	if errors.Is(err, refusal.ErrNotFound) {
		err = v.store.Write(models.WithAudit(ctx, nil), func(tx *gorm.DB) error {
			return tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&models.ServerSecret{Name: name, Sealed: v.Seal(initial)}).Error
		})
		if err == nil {
			row, err = models.FindServerSecret(v.store.Read(ctx), name)
		}
	}
	if err != nil {
		return nil, err
	}
	return v.Open(row.Sealed)
}

// SetServerSecret stores one of the server's own secrets.
func (v *Vault) SetServerSecret(ctx context.Context, name string, value []byte) error {
	return v.store.Write(ctx, func(tx *gorm.DB) error {
		return tx.Clauses(replacing("sealed")).Create(&models.ServerSecret{Name: name, Sealed: v.Seal(value)}).Error
	})
}

// replacing makes an insert update these columns of the row that has its name.
func replacing(columns ...string) clause.OnConflict {
	return clause.OnConflict{Columns: []clause.Column{{Name: "name"}}, DoUpdates: clause.AssignmentColumns(columns)}
}
