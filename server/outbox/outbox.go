// Package outbox empties the outbox: it delivers the callbacks, alert emails and subscribed events whose rows the
// scheduler writes, each at least once. It also owns the subscriptions and the server's signing secret.
//
// A target's URL is a secret. No log line, error or answer shows more of it than its scheme and host.
package outbox

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/baram-dev/baram/internal/task/protocol"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/server/vault"
)

// Config holds what an Outbox is made from.
type Config struct {
	Store *models.Store
	Vault *vault.Vault
	// Source gives the connections of targets and of mail, and answers the lookups of templates.
	Source protocol.Source
	// BaseURL is where receivers reach this server.
	BaseURL string
	// Deny lists the networks that no webhook may reach.
	Deny []netip.Prefix
	// Python runs the callback functions of a Python DAG. Its error is final, and must hold no secret.
	Python func(ctx context.Context, callback Callback) error
	Logger *slog.Logger
}

// Outbox delivers and keeps the history. Every replica has one, and only the leader runs it.
type Outbox struct {
	cfg     Config
	client  *http.Client
	retries retryPolicy
	wake    chan struct{}
	pythons chan struct{} // Holds a token for each Python callback that is running.
}

// New makes an Outbox, which delivers nothing until Run.
func New(cfg Config) *Outbox {
	cfg.Logger = cmp.Or(cfg.Logger, slog.Default())
	cfg.BaseURL = strings.TrimSuffix(cfg.BaseURL, "/")
	return &Outbox{
		cfg:     cfg,
		client:  newClient(cfg.Deny),
		retries: retryPolicy{first: time.Second, longest: time.Hour, tries: 36}, // About a day in all.
		wake:    make(chan struct{}, 1),
		pythons: make(chan struct{}, maxPythons),
	}
}

// Wake tells the outbox that deliveries have been committed. It never blocks.
func (o *Outbox) Wake() {
	select {
	case o.wake <- struct{}{}:
	default:
	}
}

// Redeliver sends a delivery again now, under the same id, whatever became of it before.
func (o *Outbox) Redeliver(ctx context.Context, id string) (delivery record.Delivery, err error) {
	err = o.cfg.Store.Write(ctx, func(tx *gorm.DB) error {
		delivery, err = models.Redeliver(tx, id)
		return err
	})
	o.Wake()
	return delivery, err
}

// Describe says what kind of delivery this is (webhook, email or python) and where it goes, without secrets.
func Describe(d record.Delivery) (kind, target string) {
	switch {
	case d.SubscriptionID != nil:
		return "webhook", fmt.Sprint("subscription ", *d.SubscriptionID)
	case d.Target == nil:
		return "email", strings.Join(d.Email, ", ")
	case d.Target.Python != "":
		return "python", d.Target.Python
	case d.Target.ConnID != "":
		return "webhook", "connection " + d.Target.ConnID
	default:
		return "webhook", MaskURL(d.Target.URL)
	}
}
