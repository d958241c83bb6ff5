package auth

import (
	"fmt"
	"hash/maphash"
	"maps"
	"net/netip"
	"time"
)

// Throttled says that there have been too many failed logins.
type Throttled struct{ Seconds int }

func (t Throttled) Error() string {
	return fmt.Sprintf("too many failed logins; try again in %d s, or use a token", t.Seconds)
}

// allowance is how many failures are taken at once, and how soon one of them is forgiven.
type allowance struct {
	name  string
	burst int
	every time.Duration
}

var (
	// perGuess counts one wrong password sent again and again, which is a stale job and teaches its sender nothing. Such
	// repeats count nowhere else, so they do not shut out the right password from the same address.
	perGuess = allowance{"guess", 10, time.Minute}
	// perPair counts the different passwords tried for one user from one address.
	perPair = allowance{"pair", 10, 30 * time.Second}
	// These two stop guessing that is spread over users or over addresses. They do not hold for a user at an address
	// where they have logged in before, so nobody can lock a user out from everywhere.
	perAddress = allowance{"address", 50, 2 * time.Second}
	perUser    = allowance{"user", 100, 10 * time.Second}
)

// counter is an allowance applied to one subject.
type counter struct {
	allowance
	key uint64
}

var counterSeed = maphash.MakeSeed()

func (a allowance) of(who, where string) counter {
	return counter{a, maphash.Comparable(counterSeed, [3]string{a.name, who, where})}
}

// origin is the unit in which addresses are counted. One IPv6 customer has a whole /64.
func origin(addr netip.Addr) string {
	addr = addr.Unmap()
	if addr.Is6() {
		network, _ := addr.WithZone("").Prefix(64)
		return network.String()
	}
	return addr.String()
}

const maxDeadlines = 100_000

// deadlines maps keys to the times at which they lapse, in bounded memory. As a throttle it is a leaky bucket per key:
// the time is when every failure will have been forgiven.
type deadlines struct {
	until   map[uint64]time.Time
	pruneAt int
}

func (d *deadlines) left(key uint64, now time.Time) time.Duration {
	return max(d.until[key].Sub(now), 0)
}

func (d *deadlines) set(key uint64, until, now time.Time) {
	if d.until == nil {
		d.until = map[uint64]time.Time{}
	}
	if len(d.until) >= d.pruneAt {
		maps.DeleteFunc(d.until, func(_ uint64, t time.Time) bool { return !t.After(now) })
		maps.DeleteFunc(d.until, func(uint64, time.Time) bool { return len(d.until) > maxDeadlines*9/10 })
		d.pruneAt = min(2*len(d.until)+64, maxDeadlines)
	}
	d.until[key] = until
}

// refusal returns a Throttled if one of the counters has no failure left to give.
func (d *deadlines) refusal(now time.Time, counters ...counter) error {
	var wait time.Duration
	for _, c := range counters {
		wait = max(wait, d.left(c.key, now)-time.Duration(c.burst-1)*c.every)
	}
	if wait > 0 {
		return Throttled{Seconds: int((wait + time.Second - 1) / time.Second)}
	}
	return nil
}

// charge adds failures to each counter. A negative number takes them back.
func (d *deadlines) charge(now time.Time, failures int, counters ...counter) {
	for _, c := range counters {
		d.set(c.key, now.Add(d.left(c.key, now)+time.Duration(failures)*c.every), now)
	}
}
