// Package minheap is a typed container/heap whose items know their place, so that any of them can be moved or removed.
package minheap

import "container/heap"

// Slot is embedded in an item. An item is in at most one heap at a time.
type Slot struct{ position int } // from 1; 0 is in no heap

func (s *Slot) slot() *Slot { return s } //nolint:unused // The heap calls it through Item, which the linter cannot follow.

// InHeap reports whether a heap holds the item.
func (s *Slot) InHeap() bool { return s.position > 0 }

// Item is a pointer to a struct that embeds Slot.
type Item[T any] interface {
	Before(other T) bool
	slot() *Slot
}

// Heap keeps the item that is before all others on top. The zero Heap is empty.
type Heap[T Item[T]] struct{ items items[T] }

// Len is the number of items.
func (h *Heap[T]) Len() int { return len(h.items) }

// Peek returns the top item of a heap that is not empty.
func (h *Heap[T]) Peek() T { return h.items[0] }

// Push adds an item.
func (h *Heap[T]) Push(item T) { heap.Push(&h.items, item) }

// Fix moves an item whose order has changed.
func (h *Heap[T]) Fix(item T) { heap.Fix(&h.items, item.slot().position-1) }

// Remove takes out an item that the heap holds.
func (h *Heap[T]) Remove(item T) { heap.Remove(&h.items, item.slot().position-1) }

type items[T Item[T]] []T

func (s items[T]) Len() int           { return len(s) }
func (s items[T]) Less(i, j int) bool { return s[i].Before(s[j]) }

func (s items[T]) Swap(i, j int) {
	s[i], s[j] = s[j], s[i]
	s[i].slot().position, s[j].slot().position = i+1, j+1
}

func (s *items[T]) Push(item any) {
	*s = append(*s, item.(T))
	item.(T).slot().position = len(*s)
}

func (s *items[T]) Pop() any {
	last := len(*s) - 1
	item := (*s)[last]
	clear((*s)[last:])
	*s = (*s)[:last]
	item.slot().position = 0
	return item
}
