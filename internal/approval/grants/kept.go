package grants

import (
	"errors"
	"slices"
	"time"

	"approvalbot/internal/fingerprint"
	"approvalbot/internal/safefile"
)

// KeptLife is how long a kept grant lasts.
const KeptLife = 30 * 24 * time.Hour

// Why a grant was not kept, other than a failed write.
var (
	ErrEnded    = errors.New("that grant has ended, or is kept already")
	ErrNotAlone = errors.New("you could not decide that request alone")
)

// Open takes in the kept grants of a data directory. A file that is damaged or absent ends them for good.
func (b *Book) Open(dataDir string, key fingerprint.Key) {
	b.file = file{dataDir: dataDir, key: key}
	b.grants, b.damage = b.file.read()
	if seal, _ := safefile.ReadFile(dataDir, sealName); len(b.grants) == 0 && len(seal) > 0 {
		_ = safefile.WriteFile(dataDir, sealName, b.file.seal(nil)) // so that no file that is put back fits it
	}
}

// Keep turns the live grant whose button has a token into a kept one, given by a person who
// decides its request alone. It holds only once it is stored.
func (b *Book) Keep(token string, by int64, decidesAlone func(Grant) bool) (Grant, error) {
	b.writing.Lock()
	defer b.writing.Unlock()
	live := b.List()
	i := slices.IndexFunc(live, func(g Grant) bool { return g.KeepToken != "" && fingerprint.SameToken(g.KeepToken, token) })
	if i < 0 {
		return Grant{}, ErrEnded
	}
	kept := live[i]
	if !decidesAlone(kept) {
		return Grant{}, ErrNotAlone
	}
	kept.Scope = Kept
	kept.For.Session = fingerprint.Keyed{}
	kept.KeepToken = ""
	kept.Giver = by
	kept.Until = time.Now().Round(0).Add(KeptLife)
	isReplaced := func(g *Grant) bool { return g.ID == kept.ID || kept.sameAs(g) }
	others := slices.DeleteFunc(live, func(g Grant) bool { return isReplaced(&g) })
	if err := b.file.write(slices.Insert(others, 0, kept)); err != nil {
		return Grant{}, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.drop(isReplaced)
	b.grants = append(b.grants, new(kept))
	b.damage, b.unsaved = nil, nil
	return kept, nil
}

// End ends the grants that match, at once. An error says that kept ones are still
// in the file, and would be back after a restart. Each later call tries again.
func (b *Book) End(match func(*Grant) bool) error {
	b.writing.Lock()
	defer b.writing.Unlock()
	if outdated := b.dropStored(match); !outdated {
		return nil
	}
	err := b.file.write(b.List())
	b.mu.Lock()
	defer b.mu.Unlock()
	b.unsaved = err
	return err
}

func (b *Book) dropStored(match func(*Grant) bool) (outdated bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	kept := b.drop(func(g *Grant) bool { return g.Scope == Kept && match(g) })
	b.drop(match)
	return kept > 0 || b.unsaved != nil
}

// IsEmpty reports whether there is no grant, here or in the file.
func (b *Book) IsEmpty() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.unsaved == nil && len(b.grants) == 0
}

// Damage says what is wrong with the file of kept grants.
func (b *Book) Damage() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return errors.Join(b.unsaved, b.damage)
}
