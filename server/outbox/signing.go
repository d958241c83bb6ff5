package outbox

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/baram-dev/baram/models"
)

const (
	secretPrefix = "whsec_"
	secretName   = "webhook_signing"
	// overlap is how long a replaced secret signs beside the new one, so that receivers can change over without a gap.
	overlap = 24 * time.Hour
)

// ownSecrets is the server's signing secret, as it is stored.
type ownSecrets struct {
	Current   string    `json:"current"`
	Previous  string    `json:"previous,omitempty"`
	RotatedAt time.Time `json:"rotated_at,omitzero"`
}

func (s ownSecrets) inUse(now time.Time) []string {
	if now.Sub(s.RotatedAt) < overlap {
		return []string{s.Current, s.Previous}
	}
	return []string{s.Current}
}

func newSecret() string {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // It never fails.
	return secretPrefix + base64.StdEncoding.EncodeToString(key)
}

func (o *Outbox) ownSecrets(ctx context.Context) (own ownSecrets, err error) {
	stored, err := json.Marshal(ownSecrets{Current: newSecret()})
	if err == nil {
		stored, err = o.cfg.Vault.ServerSecret(ctx, secretName, stored)
	}
	if err == nil {
		err = json.Unmarshal(stored, &own)
	}
	return own, err
}

// Secret returns the secret that signs for every target without one of its own.
func (o *Outbox) Secret(ctx context.Context) (string, error) {
	own, err := o.ownSecrets(ctx)
	return own.Current, err
}

// RotateSecret replaces the server's signing secret, and returns the new one.
func (o *Outbox) RotateSecret(ctx context.Context) (string, error) {
	own, err := o.ownSecrets(ctx)
	if err != nil {
		return "", err
	}
	own = ownSecrets{Current: newSecret(), Previous: own.Current, RotatedAt: models.Now()}
	stored, err := json.Marshal(own)
	if err != nil {
		return "", err
	}
	return own.Current, o.cfg.Vault.SetServerSecret(ctx, secretName, stored)
}

// sign sets the three headers of the Standard Webhooks specification, with one signature for each secret.
func sign(header http.Header, id string, now time.Time, body []byte, secrets []string) error {
	timestamp := strconv.FormatInt(now.Unix(), 10)
	var signatures []string
	for _, secret := range secrets {
		key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, secretPrefix))
		if err != nil || len(key) == 0 {
			return errors.New("the connection's password is not a signing secret: after whsec_ it must be base64")
		}
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(id + "." + timestamp + "."))
		mac.Write(body)
		signatures = append(signatures, "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	}
	header.Set("Webhook-Id", id)
	header.Set("Webhook-Timestamp", timestamp)
	header.Set("Webhook-Signature", strings.Join(signatures, " "))
	return nil
}
