package auth

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"sync"
	"time"

	"github.com/baram-dev/baram/internal/refusal"
	"github.com/baram-dev/baram/models"
)

const (
	// maxHashing bounds the different passwords that wait for the hasher.
	maxHashing = 64
	// familiarFor is how long an address stays known for a user who has logged in from it.
	familiarFor = 30 * 24 * time.Hour
	// revisitAfter is how often the use of Basic from one address counts as a new login.
	revisitAfter = 24 * time.Hour
)

// checker judges passwords, and hashes as few of them as it can.
type checker struct {
	matches func(hash, password string) bool
	key     string // makes the digests useless outside this process

	mu       sync.Mutex
	proven   map[int64]string // by user: the digest of the password that last matched
	hashing  map[string]*hashing
	failures deadlines
	familiar deadlines
}

// hashing is one comparison under way, which every request with the same password waits for.
type hashing struct {
	done  chan struct{}
	right bool
}

// attempt is a password sent for a user, who is the zero User if the name is unknown.
type attempt struct {
	user           models.User
	name, password string
	from           string
	at             time.Time
}

// verdict is news unless it repeats another: only news goes to the audit log.
type verdict struct{ right, news bool }

func newChecker(matches func(hash, password string) bool) *checker {
	return &checker{matches: matches, key: rand.Text(), proven: map[int64]string{}, hashing: map[string]*hashing{}}
}

// digest covers the stored hash, so what is remembered of a password lapses when any replica changes it.
func (c *checker) digest(a attempt) string {
	mac := hmac.New(sha256.New, []byte(c.key))
	_, _ = fmt.Fprintf(mac, "%q %q %s", a.name, a.user.PasswordHash, a.password)
	return string(mac.Sum(nil))
}

// check asks the throttle before it looks at what is proven, and charges a failure before it hashes. In any other order
// a caller could try passwords as fast as requests go, and tell the right one by its quick answer.
func (c *checker) check(a attempt) (verdict, error) {
	digest := c.digest(a)
	guess, pair := perGuess.of(digest, a.from), perPair.of(a.name, a.from)

	c.mu.Lock()
	defer c.mu.Unlock()
	counters := []counter{pair}
	stranger := c.familiar.left(pair.key, a.at) == 0 && a.user.LastLoginFrom != a.from
	if stranger {
		counters = append(counters, perAddress.of("", a.from), perUser.of(a.name, ""))
	}
	if err := c.failures.refusal(a.at, append(counters, guess)...); err != nil {
		return verdict{}, err
	}
	// Joining a comparison that is under way is no new guess.
	work := c.hashing[digest]
	if work != nil {
		c.unlocked(func() { <-work.done })
		return verdict{right: work.right, news: work.right && c.visit(pair, a.at)}, nil
	}
	if c.proven[a.user.ID] == digest {
		return verdict{right: true, news: c.visit(pair, a.at)}, nil
	}
	if c.failures.left(guess.key, a.at) > 0 {
		c.failures.charge(a.at, 1, guess)
		return verdict{news: true}, nil
	}

	c.failures.charge(a.at, 1, counters...)
	if stranger && len(c.hashing) >= maxHashing {
		return verdict{}, refusal.New(refusal.ErrUnavailable, "too many logins are waiting; try again in a moment")
	}
	work = &hashing{done: make(chan struct{})}
	c.hashing[digest] = work
	c.unlocked(func() { work.right = c.matches(a.user.PasswordHash, a.password) })
	delete(c.hashing, digest)
	close(work.done)
	if !work.right {
		c.failures.charge(a.at, 1, guess)
		return verdict{news: true}, nil
	}
	c.failures.charge(a.at, -1, counters...)
	c.proven[a.user.ID] = digest
	return verdict{right: true, news: c.visit(pair, a.at)}, nil
}

func (c *checker) unlocked(wait func()) {
	c.mu.Unlock()
	defer c.mu.Lock()
	wait()
}

// visit makes an address familiar for a user, and reports whether this is their first time there in a while.
func (c *checker) visit(pair counter, now time.Time) bool {
	if c.familiar.left(pair.key, now) > familiarFor-revisitAfter {
		return false
	}
	c.familiar.set(pair.key, now.Add(familiarFor), now)
	return true
}
