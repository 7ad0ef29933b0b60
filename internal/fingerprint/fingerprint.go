// Package fingerprint makes the values that stand in for text: keyed
// fingerprints and references, display hashes and callback tokens. Without its
// key, a keyed value says nothing of its input.
package fingerprint

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"hash"
	"sync"
)

// KeySize is the length of a key in bytes.
const KeySize = 32

// A Key makes fingerprints. It lives in a closure, where no formatter can print it.
type Key struct {
	sum func(purpose string, parts [][]byte) Keyed
}

// A Keyed value is an HMAC-SHA-256.
type Keyed [sha256.Size]byte

// A Display is the plain SHA-256 of a message's exact text.
type Display [sha256.Size]byte

// An ID names one approval.
type ID [12]byte

// NewID returns a random ID.
func NewID() (id ID) {
	_, _ = rand.Read(id[:]) // never fails
	return id
}

func (id ID) String() string { return hex.EncodeToString(id[:]) }

// NewKey returns a random key that exists only in memory.
func NewKey() Key {
	var secret [KeySize]byte
	_, _ = rand.Read(secret[:]) // never fails
	return KeyOf(secret)
}

// KeyOf returns the key with the given secret.
func KeyOf(secret [KeySize]byte) Key {
	var idle sync.Pool // of HMACs, since making one costs as much as hashing a row
	return Key{sum: func(purpose string, parts [][]byte) (sum Keyed) {
		mac, isReused := idle.Get().(hash.Hash)
		if !isReused {
			mac = hmac.New(sha256.New, secret[:])
		}
		defer idle.Put(mac)
		mac.Reset()
		var length [8]byte
		for _, part := range append([][]byte{[]byte(purpose)}, parts...) {
			binary.BigEndian.PutUint64(length[:], uint64(len(part)))
			mac.Write(length[:])
			mac.Write(part)
		}
		mac.Sum(sum[:0])
		return sum
	}}
}

// Sum fingerprints parts. Values made for different purposes, or from parts
// that are split differently, never agree.
func (k Key) Sum(purpose string, parts ...[]byte) Keyed { return k.sum(purpose, parts) }

// Ref is Sum for names.
func (k Key) Ref(purpose string, names ...string) Keyed {
	parts := make([][]byte, len(names))
	for i, name := range names {
		parts[i] = []byte(name)
	}
	return k.sum(purpose, parts)
}

// Equal compares in constant time.
func (f Keyed) Equal(other Keyed) bool { return hmac.Equal(f[:], other[:]) }

func (f Keyed) String() string { return "hmac-sha256:" + hex.EncodeToString(f[:]) }

// OfText returns the display fingerprint of text.
func OfText(text string) Display { return sha256.Sum256([]byte(text)) }

func (d Display) String() string { return "sha256:" + hex.EncodeToString(d[:]) }

// Token returns the callback data of one button: 59 bytes that name the
// approval and bind it to both fingerprints and the button's action.
func (k Key) Token(id ID, request Keyed, display Display, action string) string {
	mac := k.Sum("callback", id[:], request[:], display[:], []byte(action))
	return base64.RawURLEncoding.EncodeToString(append(id[:], mac[:]...))
}

// TokenID returns the approval that a token claims to be for. It proves nothing.
func TokenID(token string) (ID, bool) {
	raw, err := base64.RawURLEncoding.DecodeString(token)
	if err != nil || len(raw) != len(ID{})+len(Keyed{}) {
		return ID{}, false
	}
	return ID(raw), true
}

// SameToken compares in constant time.
func SameToken(a, b string) bool { return hmac.Equal([]byte(a), []byte(b)) }
