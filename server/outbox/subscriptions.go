package outbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
	"gorm.io/gorm"

	"github.com/baram-dev/baram/internal/connect/mask"
	"github.com/baram-dev/baram/internal/dag"
	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/internal/templates"
	"github.com/baram-dev/baram/internal/templates/escape"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
)

// Subscription is a server-wide receiver of events, with its target in the clear.
// Whoever changes one must then tell the scheduler to reload them.
type Subscription struct {
	record.Subscription
	Target dag.Target
}

// Subscription returns a subscription, or refusal.ErrNotFound.
func (o *Outbox) Subscription(ctx context.Context, id int64) (Subscription, error) {
	return o.findSubscription(o.cfg.Store.Read(ctx), id)
}

// Subscriptions returns a page of subscriptions, and how many there are.
func (o *Outbox) Subscriptions(ctx context.Context, page models.Page) ([]Subscription, int, error) {
	rows, total, err := models.ListSubscriptions(o.cfg.Store.Read(ctx), page)
	subscriptions := make([]Subscription, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		subscriptions[i], err = o.open(rows[i])
	}
	return subscriptions, total, err
}

// Subscribe stores a new subscription, and returns it with its id.
func (o *Outbox) Subscribe(ctx context.Context, s Subscription) (Subscription, error) {
	err := o.cfg.Store.Write(ctx, func(tx *gorm.DB) error { return o.saveSubscription(tx, &s) })
	return s, err
}

// UpdateSubscription applies change to a subscription and returns the result. Deliveries that are waiting follow it.
func (o *Outbox) UpdateSubscription(ctx context.Context, id int64, change func(*Subscription)) (s Subscription, err error) {
	err = o.cfg.Store.Write(ctx, func(tx *gorm.DB) error {
		s, err = o.findSubscription(models.ForUpdate(tx), id)
		if err != nil {
			return err
		}
		change(&s)
		return o.saveSubscription(tx, &s)
	})
	return s, err
}

// Unsubscribe deletes a subscription. Its history stays, and deliveries that are waiting fail at their next try.
func (o *Outbox) Unsubscribe(ctx context.Context, id int64) error {
	return o.cfg.Store.Write(ctx, func(tx *gorm.DB) error {
		row, err := models.FindSubscription(models.ForUpdate(tx), id)
		if err != nil {
			return err
		}
		return tx.Delete(&row).Error
	})
}

func (o *Outbox) findSubscription(db *gorm.DB, id int64) (Subscription, error) {
	row, err := models.FindSubscription(db, id)
	if err != nil {
		return Subscription{}, err
	}
	return o.open(row)
}

func (o *Outbox) open(row record.Subscription) (Subscription, error) {
	s := Subscription{Subscription: row}
	plain, err := o.cfg.Vault.Open(row.Sealed)
	if err != nil {
		return s, fmt.Errorf("read webhook %d: %w", row.ID, err)
	}
	err = json.Unmarshal(plain, &s.Target)
	return s, err
}

func (o *Outbox) saveSubscription(tx *gorm.DB, s *Subscription) error {
	if err := s.check(); err != nil {
		return refusal.New(refusal.ErrInvalid, "%v", err)
	}
	plain, err := json.Marshal(s.Target)
	if err != nil {
		return err
	}
	s.Sealed, s.Description = o.cfg.Vault.Seal(plain), record.Text(s.Description)
	return tx.Save(&s.Subscription).Error
}

func (s *Subscription) check() error {
	target := s.Target
	if (target.URL == "") == (target.ConnID == "") {
		return errors.New("a webhook needs either url or conn_id, and not both")
	}
	if _, err := parseURL(target.URL); target.URL != "" && err != nil {
		return err
	}
	if strings.Contains(target.URL, "/"+mask.Hidden) || mask.HoldsMask("url", target.URL) {
		return mask.LostError{Field: "url"}
	}
	if !slices.Contains([]string{"", "json", formatSlack}, target.Format) {
		return fmt.Errorf("format %.64q is unknown; use json or slack", target.Format)
	}
	for _, glob := range s.Dags {
		if dag.CheckGlob(glob) != nil {
			return fmt.Errorf("dags: %.64q is not a glob such as sales_*", glob)
		}
	}
	for name, value := range target.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return fmt.Errorf("header %.64q: a name has no spaces or colons, and a value no line breaks", name)
		}
		if slices.Contains(strings.Fields(value), mask.Hidden) {
			return mask.LostError{Field: "header " + name}
		}
		if _, err := templates.Check(value, escape.Text, eventName); err != nil {
			return fmt.Errorf("header %s: %w", name, err)
		}
	}
	if _, err := templates.Check(target.Body, escape.Text, eventName); err != nil {
		return fmt.Errorf("body: %w", err)
	}
	return nil
}
