package auth

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"runtime"

	"golang.org/x/crypto/bcrypt"
)

const defaultHashCost = 11

// hasher runs bcrypt on a few cores at most, so that logins cannot starve the scheduler. It is bcrypt because that
// needs 4 KiB, where Argon2 or scrypt would leave the process tens of MiB larger after the first login.
type hasher struct {
	cost  int
	slots chan struct{}
}

func newHasher(cost int) *hasher {
	return &hasher{cost: cmp.Or(cost, defaultHashCost), slots: make(chan struct{}, min(max(runtime.GOMAXPROCS(0)/2, 1), 4))}
}

func (h *hasher) hash(password string) (string, error) {
	h.slots <- struct{}{}
	defer func() { <-h.slots }()
	hash, err := bcrypt.GenerateFromPassword(condense(password), h.cost)
	return string(hash), err
}

// matches takes as long for the empty hash of an unknown user as for a real one.
func (h *hasher) matches(hash, password string) bool {
	if hash == "" {
		_, _ = h.hash(password)
		return false
	}
	h.slots <- struct{}{}
	defer func() { <-h.slots }()
	return bcrypt.CompareHashAndPassword([]byte(hash), condense(password)) == nil
}

// condense fits a password of any length into the 72 bytes that bcrypt reads. Stored hashes depend on every detail.
func condense(password string) []byte {
	mac := hmac.New(sha256.New, []byte("baram password"))
	mac.Write([]byte(password))
	return base64.StdEncoding.AppendEncode(nil, mac.Sum(nil))
}
