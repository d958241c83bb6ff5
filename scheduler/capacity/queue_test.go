package capacity

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func started(q *Queue) []any {
	var owners []any
	for ticket := q.Next(); ticket != nil; ticket = q.Next() {
		owners = append(owners, ticket.Owner)
	}
	return owners
}

func TestOrderIsByRank(t *testing.T) {
	var q Queue
	pool := NewLimit("pool", 4)
	needs := Needs{{pool, 1}}
	q.Add("backfill", needs, Rank{Background: true, Priority: 99})
	q.Add("low", needs, Rank{Priority: 1})
	q.Add("high", Needs{{NewLimit("other", 1), 1}, {pool, 1}}, Rank{Priority: 5})
	q.Add("low too", needs, Rank{Priority: 1})
	if got := started(&q); !slices.Equal(got, []any{"high", "low", "low too", "backfill"}) {
		t.Fatal(got)
	}
}

func TestTaskOfSeveralSlotsIsNotPassedOver(t *testing.T) {
	var q Queue
	pool := NewLimit("pool", 3)
	small := Needs{{pool, 1}}
	first, second := q.Hold("a", small), q.Hold("b", small)
	q.Add("never fits", Needs{{pool, 4}}, Rank{Priority: 9})
	q.Add("wide", Needs{{pool, 3}}, Rank{})
	if got := started(&q); got != nil {
		t.Fatal(got)
	}
	q.Add("urgent", small, Rank{Priority: 5})
	q.Drop(first)
	if got := started(&q); got != nil {
		t.Fatal(got)
	}
	q.Drop(second)
	if got := started(&q); !slices.Equal(got, []any{"wide"}) {
		t.Fatal(got)
	}
}

// No start exceeds a limit, and no ticket waits without an obstacle.
func TestRandomUseIsExactAndWastesNothing(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		var q Queue
		limits := []*Limit{NewLimit("a", 2), NewLimit("b", 3), NewLimit("p", 4), NewLimit("q", 1)}
		var tickets []*Ticket
		for range 400 {
			switch choice := random.IntN(10); {
			case choice < 5:
				needs := Needs{{limits[random.IntN(2)], 1}, {limits[2+random.IntN(2)], 1 + random.IntN(3)}}
				tickets = append(tickets, q.Add(nil, needs, Rank{Priority: random.IntN(3)}))
			case choice < 9 && len(tickets) > 0:
				i := random.IntN(len(tickets))
				q.Drop(tickets[i])
				tickets = slices.Delete(tickets, i, i+1)
			default:
				q.Resize(limits[random.IntN(4)], random.IntN(7)-1)
			}
			if random.IntN(3) == 0 {
				continue
			}
			for ticket := q.Next(); ticket != nil; ticket = q.Next() {
				for _, need := range ticket.needs[:2] {
					if !need.Limit.fits(0) {
						t.Fatalf("seed %d: %s holds %d of %d", seed, need.Limit.Name, need.Limit.used, need.Limit.size)
					}
				}
			}
			for _, ticket := range tickets {
				if ticket.lane != nil && len(ticket.Obstacles()) == 0 {
					t.Fatalf("seed %d: a ticket waits for nothing", seed)
				}
			}
		}
	}
}
