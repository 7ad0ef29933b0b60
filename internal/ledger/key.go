package ledger

import (
	"bytes"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"approvalbot/internal/fingerprint"
	"approvalbot/internal/safefile"
)

const keyName = "audit.key"

// ReadKey returns the stored key, which makes references and the chain. It lies
// outside the ledger's directory, so that a copy of the ledger does not carry it.
func ReadKey(dataDir string) (fingerprint.Key, error) {
	text, err := safefile.ReadFile(dataDir, keyName)
	if err != nil {
		return fingerprint.Key{}, err
	}
	secret, err := hex.DecodeString(string(bytes.TrimSpace(text)))
	if err != nil || len(secret) != fingerprint.KeySize {
		return fingerprint.Key{}, fmt.Errorf("%s is not a key; restore it from a backup, or remove it to start a new chain", filepath.Join(dataDir, keyName))
	}
	return fingerprint.KeyOf([fingerprint.KeySize]byte(secret)), nil
}

// EnsureKey is ReadKey, and makes the key if there is none. The head of an empty
// chain vouches for any cut, so it is made here, once for each key.
func EnsureKey(dataDir string) (fingerprint.Key, error) {
	key, err := ReadKey(dataDir)
	if !errors.Is(err, fs.ErrNotExist) {
		return key, err
	}
	var secret [fingerprint.KeySize]byte
	_, _ = rand.Read(secret[:]) // never fails
	key = fingerprint.KeyOf(secret)
	empty := head{First: 1, MAC: noMAC}
	if err := safefile.WriteFile(dataDir, headName, empty.encode(key)); err != nil {
		return key, err
	}
	return key, safefile.WriteFile(dataDir, keyName, fmt.Appendf(nil, "%x\n", secret))
}
