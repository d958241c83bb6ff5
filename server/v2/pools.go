package v2

import (
	"context"
	"net/http"

	api "github.com/baram-dev/baram/api/v2"
	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/models/record"
	"github.com/baram-dev/baram/scheduler"
	"github.com/baram-dev/baram/scheduler/core"
	"github.com/baram-dev/baram/server"
	"github.com/baram-dev/baram/server/conv"
)

// GetPools lists pools.
func (s *Server) GetPools(ctx context.Context, r api.GetPoolsRequestObject) (api.GetPoolsResponseObject, error) {
	p := r.Params
	rows, total, err := models.ListPools(s.cfg.Store.Read(ctx), patterns(p.PoolNamePattern), s.page(p.Limit, p.Offset, p.OrderBy))
	if err != nil {
		return nil, err
	}
	usage, err := models.ReadPoolUsage(s.cfg.Store.Read(ctx))
	pools := conv.Each(rows, func(row record.Pool) api.Pool { return poolOf(row, usage[row.Name]) })
	return api.GetPools200JSONResponse{Pools: pools, TotalEntries: total}, err
}

// GetPool returns a pool.
func (s *Server) GetPool(ctx context.Context, r api.GetPoolRequestObject) (api.GetPoolResponseObject, error) {
	row, err := models.FindPool(s.cfg.Store.Read(ctx), r.PoolName)
	if err != nil {
		return nil, err
	}
	usage, err := models.ReadPoolUsage(s.cfg.Store.Read(ctx))
	return api.GetPool200JSONResponse(poolOf(row, usage[row.Name])), err
}

// PostPool creates a pool.
func (s *Server) PostPool(ctx context.Context, r api.PostPoolRequestObject) (api.PostPoolResponseObject, error) {
	b := r.Body
	if err := refuseTeam(b.TeamName); err != nil {
		return nil, err
	}
	out, err := s.changePool(ctx, core.CreatePool{
		Pool: record.Pool{Name: b.Name, Slots: b.Slots, Description: b.Description, IncludeDeferred: conv.Val(b.IncludeDeferred)},
	})
	return api.PostPool201JSONResponse(out), err
}

// PatchPool changes a pool.
func (s *Server) PatchPool(ctx context.Context, r api.PatchPoolRequestObject) (api.PatchPoolResponseObject, error) {
	b := r.Body
	if err := refuseTeam(b.TeamName); err != nil {
		return nil, err
	}
	if conv.ValOr(b.Pool, r.PoolName) != r.PoolName {
		return nil, server.Refuse(http.StatusBadRequest, "the body names another pool than the path; a pool is renamed under /api/v1")
	}
	fields, err := server.PatchedFields(ctx, r.Params.UpdateMask)
	if err != nil {
		return nil, err
	}
	command := core.UpdatePool{Name: r.PoolName, SetDescription: fields["description"], Description: b.Description}
	if fields["slots"] {
		command.Slots = b.Slots
	}
	if fields["include_deferred"] {
		command.IncludeDeferred = b.IncludeDeferred
	}
	out, err := s.changePool(ctx, command)
	return api.PatchPool200JSONResponse(out), err
}

// DeletePool deletes a pool.
func (s *Server) DeletePool(ctx context.Context, r api.DeletePoolRequestObject) (api.DeletePoolResponseObject, error) {
	_, err := scheduler.Do(ctx, s.cfg.Scheduler, core.DeletePool{Name: r.PoolName})
	return api.DeletePool204Response{}, err
}

func (s *Server) changePool(ctx context.Context, command core.Command[record.Pool]) (api.Pool, error) {
	row, err := scheduler.Do(ctx, s.cfg.Scheduler, command)
	if err != nil {
		return api.Pool{}, err
	}
	usage, err := models.ReadPoolUsage(s.cfg.Store.Read(ctx))
	return poolOf(row, usage[row.Name]), err
}

func poolOf(row record.Pool, used models.PoolUsage) api.Pool {
	return api.Pool{
		Name: row.Name, Slots: row.Slots, Description: row.Description, IncludeDeferred: row.IncludeDeferred,
		RunningSlots: used.Running, QueuedSlots: used.Queued, ScheduledSlots: used.Scheduled,
		DeferredSlots: used.Deferred, OccupiedSlots: used.Occupied(row), OpenSlots: used.Open(row),
	}
}
