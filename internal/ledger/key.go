package ledger

import (
	"bytes"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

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
		return fingerprint.Key{}, keyFault(dataDir, "is not a key")
	}
	return fingerprint.KeyOf([fingerprint.KeySize]byte(secret)), nil
}

func keyFault(dataDir, what string) error {
	return fmt.Errorf("%s %s; restore it from a backup, or start a new chain: move whichever of %s/, kept-grants and the audit.* files are there to another private directory",
		filepath.Join(dataDir, keyName), what, directoryName)
}

// EnsureKey returns the key of the stored chain, and makes one only if no chain has
// begun. Going on under any other key would overwrite the head, which nothing can make again.
func EnsureKey(dataDir string) (fingerprint.Key, error) {
	key, err := ReadKey(dataDir)
	missing := errors.Is(err, fs.ErrNotExist)
	if err != nil && !missing {
		return key, err
	}
	stored, headErr := safefile.ReadFile(dataDir, headName)
	if !missing {
		if isForeign(key, dataDir, stored) {
			return key, keyFault(dataDir, "is not the key that the ledger was written under")
		}
		return key, nil
	}
	// A crash in makeKey leaves the head of an empty chain.
	noHead := errors.Is(headErr, fs.ErrNotExist) || bytes.HasPrefix(stored, fmt.Appendf(nil, headFormat, 1, 0, noMAC))
	if !noHead || anyChained(dataDir, func([]byte) bool { return true }) {
		return key, keyFault(dataDir, "is missing, but a chain was written under it")
	}
	return makeKey(dataDir)
}

// isForeign reports whether a chain has begun, and nothing in it was written under key.
func isForeign(key fingerprint.Key, dataDir string, storedHead []byte) bool {
	h, headFits := decodeHead(key, storedHead)
	begun := h.Last > 0 && !headFits
	fits := anyChained(dataDir, func(line []byte) bool {
		begun = true
		return Authentic(key, line) || headFits && stringField(line, "chain_mac") == h.MAC
	})
	return begun && !fits
}

// anyChained reports whether a whole row that claims a place in a chain passes test. It
// takes no lock and minds no file's mode, since neither makes a chain less of one.
func anyChained(dataDir string, test func(line []byte) bool) bool {
	entries, _ := os.ReadDir(Directory(dataDir)) // Health reports a ledger that cannot be read
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		info, err := entry.Info()
		if err != nil || !info.Mode().IsRegular() || filepath.Ext(entry.Name()) != ".jsonl" {
			return false
		}
		part := Part{Size: info.Size()}
		part.file, err = os.Open(filepath.Join(Directory(dataDir), entry.Name()))
		defer part.close()
		for _, line := range part.Lines(&err) {
			if isWhole(line) && bytes.Contains(line, macField) && test(line) {
				return true
			}
		}
		return false
	})
}

// makeKey also makes the head of an empty chain. That vouches for any cut, so it is made once for each key.
func makeKey(dataDir string) (fingerprint.Key, error) {
	var secret [fingerprint.KeySize]byte
	_, _ = rand.Read(secret[:]) // never fails
	key := fingerprint.KeyOf(secret)
	empty := head{First: 1, MAC: noMAC}
	if err := safefile.WriteFile(dataDir, headName, empty.encode(key)); err != nil {
		return key, err
	}
	return key, safefile.WriteFile(dataDir, keyName, fmt.Appendf(nil, "%x\n", secret))
}

// Damage says what has happened to the key or the head while the ledger went on recording.
func (l *Ledger) Damage() error {
	stored, err := ReadKey(l.dataDir)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !stored.Sum("probe").Equal(l.key.Sum("probe")) {
		return keyFault(l.dataDir, "is missing or was replaced, so the daemon will not start again")
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	head := filepath.Join(l.dataDir, headName)
	switch {
	case err != nil:
	case l.headLost:
		return fmt.Errorf("%s was missing or damaged, so the chain is broken; start a new chain as docs/approval-audit.md says", head)
	case l.headMended:
		return fmt.Errorf("%s went missing or was damaged, and the daemon wrote it again from memory; find out what did that, then restart the daemon", head)
	}
	return err
}
