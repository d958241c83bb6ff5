package budget

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestReadersThatGrowTakeTurnsAndAllEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const readers, steps = 32, 20
		budget := New()
		var held atomic.Int64 // in MiB
		var group sync.WaitGroup
		for range readers {
			group.Go(func() {
				var share Share
				defer share.Release()
				defer held.Add(-steps)
				for range steps {
					if err := budget.Take(t.Context(), &share, 1<<20); err != nil {
						t.Error(err)
					}
					if now := held.Add(1); now > steps+7*4+(readers-8) {
						t.Errorf("%d MiB are held at once", now)
					}
					time.Sleep(time.Millisecond)
				}
			})
		}
		group.Wait()
	})
}

func TestOnlyLargeReadersWaitAndNotForAStalledWriter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		budget := New()
		var first, small, second Share
		if err := errors.Join(budget.Take(t.Context(), &first, 1<<30), budget.Take(t.Context(), &small, 4<<20)); err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		if err := budget.Take(ctx, &second, 5<<20); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("a second large reader got %v", err)
		}
		second.Release()

		first.ReleaseSoon()
		if err := budget.Take(t.Context(), &second, 5<<20); err != nil {
			t.Fatal(err)
		}
	})
}
