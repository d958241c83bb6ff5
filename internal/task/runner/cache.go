package runner

import (
	"context"
	"sync"
)

// cache holds values that never change. It loads each once however many launches ask, and never drops one in use.
type cache[T any] struct {
	keep int
	drop func(T) // may be nil

	mu      sync.Mutex
	entries map[string]*entry[T]
	clock   int
}

type entry[T any] struct {
	users, lastUse int // guarded by the cache's lock

	turn   chan struct{} // a lock that a stopped launch can give up waiting for; it guards the fields below
	value  T
	loaded bool
}

// get returns the value of key, and a function to call when it is no longer in use. A failed load is not remembered.
func (c *cache[T]) get(ctx context.Context, key string, load func() (T, error)) (value T, release func(), err error) {
	e := c.use(key)
	release = func() { c.release(e) }
	select {
	case e.turn <- struct{}{}:
		defer func() { <-e.turn }()
	case <-ctx.Done():
		return value, release, context.Cause(ctx)
	}
	if !e.loaded {
		e.value, err = load()
		e.loaded = err == nil
	}
	return e.value, release, err
}

func (c *cache[T]) use(key string) *entry[T] {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.entries[key]
	if e == nil {
		c.evict()
		e = &entry[T]{turn: make(chan struct{}, 1)}
		if c.entries == nil {
			c.entries = map[string]*entry[T]{}
		}
		c.entries[key] = e
	}
	e.users++
	return e
}

func (c *cache[T]) release(e *entry[T]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.clock++
	e.users, e.lastUse = e.users-1, c.clock
}

// evict drops the entries that have been unused for longest, until there is room for one more.
func (c *cache[T]) evict() {
	for len(c.entries) >= c.keep {
		var oldest *entry[T]
		var oldestKey string
		for key, e := range c.entries {
			if e.users == 0 && (oldest == nil || e.lastUse < oldest.lastUse) {
				oldest, oldestKey = e, key
			}
		}
		if oldest == nil {
			return
		}
		delete(c.entries, oldestKey)
		if oldest.loaded && c.drop != nil {
			c.drop(oldest.value)
		}
	}
}
