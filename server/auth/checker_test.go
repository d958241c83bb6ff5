package auth

import (
	"errors"
	"fmt"
	"net/netip"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models"
)

// door is a checker whose stored hashes are the passwords themselves, with a clock that the test moves.
type door struct {
	*checker
	t      *testing.T
	now    time.Time
	hashes atomic.Int32
	ana    models.User
}

func newDoor(t *testing.T, hashTakes time.Duration) *door {
	d := &door{t: t, now: time.Now(), ana: models.User{ID: 1, PasswordHash: "right"}}
	d.checker = newChecker(func(hash, password string) bool {
		d.hashes.Add(1)
		time.Sleep(hashTakes)
		return hash == password
	})
	return d
}

func (d *door) try(name, password, from string) string {
	a := attempt{name: name, password: password, from: from, at: d.now}
	if name == "ana" {
		a.user = d.ana
	}
	v, err := d.check(a)
	switch _, throttled := errors.AsType[Throttled](err); {
	case throttled:
		return "throttled"
	case errors.Is(err, refusal.ErrUnavailable):
		return "busy"
	case v.right:
		return "in"
	}
	return "wrong"
}

func (d *door) want(outcome, name, password, from string) {
	d.t.Helper()
	if got := d.try(name, password, from); got != outcome {
		d.t.Fatalf("%s with %q from %s: %s, want %s", name, password, from, got, outcome)
	}
}

// together makes n tries at once, and counts their outcomes.
func together(n int, try func(i int) string) string {
	outcomes := make([]string, n)
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() { outcomes[i] = try(i) })
	}
	all.Wait()
	counts := map[string]int{}
	for _, outcome := range outcomes {
		counts[outcome]++
	}
	return fmt.Sprint(counts)
}

func TestRightPasswordIsHashedOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDoor(t, time.Second)
		equal(t, together(200, func(int) string { return d.try("ana", "right", "home") }), "map[in:200]")
		d.want("in", "ana", "right", "office")
		equal(t, d.hashes.Load(), 1)

		d.ana.PasswordHash = "changed on another replica"
		d.want("wrong", "ana", "right", "home")
	})
}

func TestGuessesSentAtOnceAreCountedBeforeTheyAreHashed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDoor(t, time.Second)
		equal(t, together(200, func(i int) string { return d.try("ana", fmt.Sprint(i), "away") }), "map[throttled:190 wrong:10]")
		equal(t, d.hashes.Load(), 10)
	})
}

func TestQueueForHashingIsBoundedButLetsRegularsIn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDoor(t, time.Second)
		d.ana.LastLoginFrom = "home"
		crowd := make(chan string)
		go func() { crowd <- together(100, func(i int) string { return d.try(fmt.Sprint(i), "x", fmt.Sprint(i)) }) }()
		synctest.Wait()
		d.want("in", "ana", "right", "home")
		equal(t, <-crowd, "map[busy:36 wrong:64]")
	})
}

func TestThrottleHidesTheRightPasswordAndForgives(t *testing.T) {
	d := newDoor(t, 0)
	d.want("in", "ana", "right", "home")
	for i := range 10 {
		d.want("wrong", "ana", fmt.Sprint(i), "away")
		d.want("wrong", "nobody", fmt.Sprint(i), "away")
	}
	d.want("throttled", "ana", "right", "away")
	d.want("throttled", "nobody", "x", "away")
	d.want("in", "ana", "right", "elsewhere")
	d.now = d.now.Add(30 * time.Second)
	d.want("in", "ana", "right", "away")
	d.want("wrong", "ana", "one more", "away") // A success from the same address wipes nothing.
	d.want("throttled", "ana", "and another", "away")
}

func TestStaleJobDoesNotShutOutItsNeighbours(t *testing.T) {
	d := newDoor(t, 0)
	for range 10 {
		d.want("wrong", "ana", "old", "office")
	}
	d.want("throttled", "ana", "old", "office")
	equal(t, d.hashes.Load(), 1)
	d.want("in", "ana", "right", "office")
}

func TestSpreadGuessingSparesFamiliarAddresses(t *testing.T) {
	d := newDoor(t, 0)
	d.ana.LastLoginFrom = "before the restart"
	d.want("in", "ana", "right", "office")
	for i := range 100 {
		d.want("wrong", "ana", "x", fmt.Sprint(i))
	}
	d.want("throttled", "ana", "x", "one more")
	for i := range 50 {
		d.want("wrong", fmt.Sprint(i), "x", "office")
	}
	d.want("throttled", "one more", "x", "office")
	d.want("in", "ana", "right", "office")
	d.want("in", "ana", "right", "before the restart")
}

func TestDeadlinesStayBounded(t *testing.T) {
	var d deadlines
	now := time.Now()
	for key := range uint64(2 * maxDeadlines) {
		d.set(key, now.Add(time.Hour), now)
	}
	if len(d.until) > maxDeadlines {
		t.Errorf("%d entries", len(d.until))
	}
}

func TestOrigin(t *testing.T) {
	equal(t, origin(netip.MustParseAddr("2001:db8::1:2")), "2001:db8::/64")
	equal(t, origin(netip.MustParseAddr("::ffff:192.0.2.1")), "192.0.2.1")
}
