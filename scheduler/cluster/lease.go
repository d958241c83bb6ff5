package cluster

import (
	"context"
	"time"

	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/scheduler/core"
)

// leaseWatch is what a follower has seen of the lease. No clock is stored with it: each replica times it by its own.
type leaseWatch struct {
	seen models.Lease
	// changedAt is when the lease was first seen as it is, and readAt when it was last read.
	changedAt, readAt time.Time
}

// campaign takes the lease if it is free, has stood still for LeaseTimeout, or was held by an earlier start of this server.
func (r *Replica) campaign(ctx context.Context, watch *leaseWatch) (epoch int64, won bool, err error) {
	lease, err := r.store.Lease(ctx)
	if err != nil {
		return 0, false, err
	}
	watch.readAt = time.Now()
	if lease != watch.seen || watch.changedAt.IsZero() {
		watch.seen = lease
		watch.changedAt = watch.readAt
	}
	heldByAnother := lease.Holder != "" && r.store.Shared() && core.NodeOf(lease.Holder) != core.NodeOf(r.ID)
	if heldByAnother && time.Since(watch.changedAt) < LeaseTimeout {
		return 0, false, nil
	}
	return r.store.TakeLead(ctx, lease, r.ID)
}

// Resign lets another replica take over at once.
func (r *Replica) Resign(ctx context.Context, epoch int64) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if err := r.store.Resign(ctx, epoch); err != nil {
		r.logger.Warn("cannot give up the lead, so the next leader must wait for the lease to end", "error", err)
	}
}
