package scheduler

import (
	"gorm.io/gorm"

	"github.com/baram-dev/baram/models"
	"github.com/baram-dev/baram/scheduler/capacity"
)

// pool is a pool that exists, or that a task has named. One that does not exist has no slots.
type pool struct {
	models.Pool
	exists bool
	limit  *capacity.Limit
}

func (l *loop) pool(name string) *pool {
	if l.pools[name] == nil {
		l.pools[name] = &pool{limit: capacity.NewLimit("pool", 0)}
	}
	return l.pools[name]
}

func (l *loop) setPool(row models.Pool) {
	p := l.pool(row.Name)
	p.Pool, p.exists = row, true
	l.queue.Resize(p.limit, row.Slots)
}

func (l *loop) findPool(name string) (*pool, error) {
	if p := l.pools[name]; p != nil && p.exists {
		return p, nil
	}
	return nil, models.Refuse(models.ErrNotFound, "pool %q does not exist", name)
}

func (l *loop) checkPool(row models.Pool, isNew bool) error {
	if _, err := l.findPool(row.Name); isNew && err == nil {
		return models.Refuse(models.ErrExists, "pool %q already exists; change it, or choose another name", row.Name)
	}
	if row.Name == "" || models.Text(row.Name) != row.Name {
		return models.Refuse(models.ErrInvalid, "a pool's name must be text, and not empty")
	}
	if err := models.CheckNewName("a pool's name", row.Name); isNew && err != nil {
		return err
	}
	if row.Slots < capacity.Unlimited || row.Slots != int(int32(row.Slots)) {
		return models.Refuse(models.ErrInvalid, "a pool has from 0 to 2147483647 slots, or -1 for no limit")
	}
	return nil
}

func (c CreatePool) apply(l *loop) (models.Pool, error) {
	row := c.Pool
	if err := l.checkPool(row, true); err != nil {
		return row, err
	}
	for _, p := range l.pools {
		row.ID = max(row.ID, p.ID+1)
	}
	return l.storePool(row)
}

func (l *loop) storePool(row models.Pool) (models.Pool, error) {
	if row.Description != nil {
		row.Description = new(models.Text(*row.Description))
	}
	l.setPool(row)
	return row, l.write(
		func(db *gorm.DB) *gorm.DB { return db.Delete(&models.Pool{Name: row.Name}) },
		func(db *gorm.DB) *gorm.DB { return db.Create(&row) },
		func(db *gorm.DB) *gorm.DB {
			return db.Where("message = ?", missingPoolMessage(row.Name)).Delete(&models.DAGWarning{})
		})
}

func (c UpdatePool) apply(l *loop) (models.Pool, error) {
	p, err := l.findPool(c.Name)
	if err != nil {
		return models.Pool{}, err
	}
	row := p.Pool
	row.Slots = orDefault(c.Slots, row.Slots)
	if c.NewName != nil {
		row.Name = *c.NewName
	}
	if c.IncludeDeferred != nil {
		row.IncludeDeferred = *c.IncludeDeferred
	}
	if c.SetDescription {
		row.Description = c.Description
	}
	if err := l.checkPool(row, row.Name != c.Name); err != nil {
		return row, err
	}
	if row.Name != c.Name {
		if _, err := (DeletePool{c.Name}).apply(l); err != nil {
			return row, err
		}
	}
	return l.storePool(row)
}

func (c DeletePool) apply(l *loop) (Done, error) {
	p, err := l.findPool(c.Name)
	if err != nil {
		return Done{}, err
	}
	if c.Name == models.DefaultPool {
		return Done{}, models.Refuse(models.ErrInvalid, "%s cannot be deleted or renamed; change its slots instead", c.Name)
	}
	p.exists = false
	l.queue.Resize(p.limit, 0)
	return Done{}, l.write(func(db *gorm.DB) *gorm.DB { return db.Delete(&models.Pool{Name: c.Name}) })
}

func (PoolUsage) apply(l *loop) (map[string]Usage, error) {
	usage := map[string]Usage{}
	for name, p := range l.pools {
		usage[name] = Usage{Running: p.limit.Used()}
	}
	for _, a := range l.attempts {
		if a.State == models.Queued {
			i := a.instance()
			u := usage[i.Pool]
			u.Running, u.Queued = u.Running-i.PoolSlots, u.Queued+i.PoolSlots
			usage[i.Pool] = u
		}
	}
	for _, r := range l.runs {
		for _, w := range r.waits {
			if i := w.instance; w.ticket != nil {
				u := usage[i.Pool]
				u.Scheduled += i.PoolSlots
				usage[i.Pool] = u
			}
		}
	}
	return usage, nil
}
