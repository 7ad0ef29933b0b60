package grants

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"approvalbot/internal/fingerprint"
	"approvalbot/internal/inspect/reach"
	"approvalbot/test/kit"
)

var storedKey = fingerprint.NewKey()

func needIn(session, repository string, family reach.Family) Need {
	return Need{
		Session:    storedKey.Ref("session", session),
		Repository: storedKey.Ref("repository", repository),
		Reach:      reach.Reach{Root: "/" + session, Families: []reach.Family{family}},
	}
}

func opened(dir string) *Book {
	b := &Book{}
	b.Open(dir, storedKey)
	return b
}

func keepFamily(b *Book, family reach.Family) error {
	b.Give(Grant{Scope: Similar, For: needIn("first", "shop", family), Giver: 1, KeepToken: family.Name, Until: time.Now().Add(Life)})
	_, err := b.Keep(family.Name, 2, func(Grant) bool { return true })
	return err
}

func coversAfter(b *Book, need Need, wait time.Duration) bool {
	return len(Covering(b.Of(need), need, func(person int64) bool { return person == 2 }, time.Now().Add(wait))) > 0
}

func TestAKeptGrantHoldsForItsFamilyAndRepository(t *testing.T) {
	dir := kit.TempDir(t)
	family := reach.Family{Name: "npm test", Pin: "a", RunsCode: true}
	first := opened(dir)
	kit.Check(keepFamily(first, family))
	_, err := first.Keep(family.Name, 2, func(Grant) bool { return true })
	kit.Equal(t, "a second tap is refused", errors.Is(err, ErrEnded), true)

	b := opened(dir)
	kit.Equal(t, "on day 29", coversAfter(b, needIn("next", "shop", family), 29*24*time.Hour), true)
	kit.Equal(t, "on day 31", coversAfter(b, needIn("next", "shop", family), 31*24*time.Hour), false)
	kit.Equal(t, "another repository", coversAfter(b, needIn("next", "blog", family), 0), false)
	for _, other := range []reach.Family{
		{Name: "npm test", Pin: "b", RunsCode: true},
		{Name: "npm test", Pin: "a"},
		{Name: "npm test", Pin: "a", RunsCode: true, Unsandboxed: true},
	} {
		kit.Equal(t, "another family", coversAfter(b, needIn("next", "shop", other), 0), false)
	}
	kit.Lacks(t, kit.Read(dir, fileName), "shop", "first")
}

func TestAChangedFileKeepsNone(t *testing.T) {
	dir := kit.TempDir(t)
	b := opened(dir)
	kit.Check(keepFamily(b, reach.Family{Name: "go vet"}))
	revoked := kit.Read(dir, fileName)
	kit.Check(b.End(func(*Grant) bool { return true }))
	kit.Check(keepFamily(b, reach.Family{Name: "go test"}))
	good, seal := kit.Read(dir, fileName), kit.Read(dir, sealName)
	kit.Equal(t, "grants after a revocation", len(opened(dir).List()), 1)
	for _, text := range []string{good + revoked, strings.Replace(good, "go test", "go run", 1), good[:len(good)-2], revoked, ""} {
		kit.Write(filepath.Join(dir, sealName), seal)
		kit.Write(filepath.Join(dir, fileName), text)
		b := opened(dir)
		kit.Equal(t, "grants", len(b.List()), 0)
		kit.Contains(t, b.Damage().Error(), "is damaged")
	}

	kit.Write(filepath.Join(dir, sealName), seal)
	kit.Check(os.Remove(filepath.Join(dir, fileName)))
	kit.Check(opened(dir).Damage())
	kit.Write(filepath.Join(dir, fileName), good)
	kit.Equal(t, "grants of a deleted file that is put back", len(opened(dir).List()), 0)
}

func TestAFailedWritePromisesNothing(t *testing.T) {
	dir := kit.TempDir(t)
	b := opened(dir)
	kit.Check(keepFamily(b, reach.Family{Name: "go vet"}))
	b.file.dataDir = filepath.Join(dir, fileName, "below")
	family := reach.Family{Name: "go test"}
	kit.Equal(t, "keeping fails", keepFamily(b, family) != nil, true)
	kit.Equal(t, "it covers", coversAfter(b, needIn("next", "shop", family), 0), false)
	kit.Equal(t, "revoking fails", b.End(func(*Grant) bool { return true }) != nil, true)
	kit.Equal(t, "live grants", len(b.List()), 0)

	b.file.dataDir = dir
	kit.Check(b.End(func(*Grant) bool { return false }))
	kit.Equal(t, "stored grants after a retry", len(opened(dir).List()), 0)
}
