// Package vault keeps connections, variables and the server's own secrets encrypted in the database, and owns the keys.
package vault

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
)

const (
	keySize     = 32
	keyIDSize   = 8
	sealVersion = 1
)

// Keyring holds the keys that derive from the root key, and from earlier root keys.
type Keyring struct {
	keys []key // The current one first.
}

// key is what one root key gives. Each use has its own derivation, so that none reveals anything about another.
type key struct {
	header  []byte // Begins each sealed value: the format's version and the key's id.
	sealer  cipher.AEAD
	signing []byte
}

// NewKeyring derives keys from a root key of 32 bytes. Earlier root keys can still open what they sealed.
func NewKeyring(root []byte, earlier ...[]byte) (*Keyring, error) {
	ring := &Keyring{}
	for _, root := range append([][]byte{root}, earlier...) {
		derived, err := derive(root)
		if err != nil {
			return nil, err
		}
		ring.keys = append(ring.keys, derived)
	}
	return ring, nil
}

func derive(root []byte) (key, error) {
	if len(root) != keySize {
		return key{}, fmt.Errorf("a secret key is %d bytes (%d hex digits), not %d", keySize, 2*keySize, len(root))
	}
	id, errID := hkdf.Key(sha256.New, root, nil, "baram key id", keyIDSize)
	sealing, errSealing := hkdf.Key(sha256.New, root, nil, "baram sealing", keySize)
	signing, errSigning := hkdf.Key(sha256.New, root, nil, "baram tokens", keySize)
	block, errBlock := aes.NewCipher(sealing)
	if err := errors.Join(errID, errSealing, errSigning, errBlock); err != nil {
		return key{}, err
	}
	sealer, err := cipher.NewGCMWithRandomNonce(block)
	return key{header: append([]byte{sealVersion}, id...), sealer: sealer, signing: signing}, err
}

// SigningKeys returns the HMAC keys for JWTs. Sign with the first; the others are those of the earlier root keys.
func (r *Keyring) SigningKeys() [][]byte {
	keys := make([][]byte, len(r.keys))
	for i, key := range r.keys {
		keys[i] = key.signing
	}
	return keys
}

// Seal encrypts with AES-256-GCM under the current key.
func (r *Keyring) Seal(plain []byte) []byte {
	current := r.keys[0]
	return current.sealer.Seal(slices.Clone(current.header), nil, plain, current.header)
}

// Open decrypts what any key of the ring has sealed.
func (r *Keyring) Open(sealed []byte) ([]byte, error) {
	for _, key := range r.keys {
		if body, ok := bytes.CutPrefix(sealed, key.header); ok {
			plain, err := key.sealer.Open(nil, nil, body, key.header)
			if err != nil {
				return nil, fmt.Errorf("the encrypted value is damaged: %w", err)
			}
			return plain, nil
		}
	}
	return nil, errors.New("it was encrypted with a secret key that this server does not have; " +
		"set BARAM_SECRET_KEY to that key, or list it in BARAM_PREVIOUS_SECRET_KEYS")
}
