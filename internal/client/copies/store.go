package copies

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/clock"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/safefile"
)

const (
	maxStore     = 1 << 30
	recordSuffix = ".json"
	lockName     = "lock"
	writers      = 16 // files written at once, so that the disk can flush them together
)

// A store is the folder of copies, locked against every other user of it.
type store struct {
	dir    *safefile.Dir
	lock   *os.File
	copies []Copy           // the newest first
	unread map[string]error // records that are damaged or of a later format, by id
	size   int64
}

// openStore waits for the lock, and removes what has had its time.
func openStore(ctx context.Context, dataDir string, create bool) (*store, error) {
	dir, err := safefile.Open(filepath.Join(dataDir, "copies"), safefile.Options{Create: create, Strict: true})
	if err != nil {
		return nil, err
	}
	s := &store{dir: dir}
	for {
		s.lock, err = dir.TryLock(lockName)
		if !errors.Is(err, safefile.ErrLocked) || ctx.Err() != nil {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	if err == nil {
		err = s.sweep()
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *store) close() {
	_ = s.lock.Close()
	s.dir.Close()
}

// sweep reads the records. It removes those that have expired, and every file that no other needs.
func (s *store) sweep() error {
	names, err := s.dir.Names()
	if err != nil {
		return err
	}
	s.copies = nil
	s.unread = map[string]error{}
	s.size = 0
	needed := map[string]bool{lockName: true}
	for _, name := range names {
		id, isRecord := strings.CutSuffix(name, recordSuffix)
		if !isRecord {
			continue
		}
		text, err := s.dir.ReadUpTo(name, maxCopy)
		if err != nil {
			return err
		}
		var c Copy
		var sums []string
		switch {
		case json.Unmarshal(text, &c) != nil || c.Format != format || c.ID != id:
			s.unread[id] = fmt.Errorf("copy %s is damaged, or was made by a later release; upgrade, or remove it with approvalbot restore --forget %[1]s", Name(id))
			sums = regexp.MustCompile(`[0-9a-f]{64}`).FindAllString(string(text), -1)
		case time.Now().After(c.Until):
			continue
		default:
			s.copies = append(s.copies, c)
			sums = c.sums()
		}
		for _, kept := range append(sums, name) {
			needed[kept] = true
		}
	}
	slices.SortFunc(s.copies, func(a, b Copy) int { return b.Made.Compare(a.Made) })
	for _, name := range names {
		if !needed[name] {
			_ = s.dir.Remove(name) // the next sweep tries again
		} else if info, err := os.Lstat(s.dir.Path(name)); err == nil {
			s.size += info.Size()
		}
	}
	return nil
}

func (s *store) find(id string) (Copy, bool) {
	for _, c := range s.copies {
		if c.ID == id {
			return c, true
		}
	}
	return Copy{}, false
}

// newID returns four characters that are hard to misread, and name no copy.
func (s *store) newID() string {
	for {
		id := strings.ToLower(rand.Text()[:4])
		_, taken := s.find(id)
		if !taken && s.unread[id] == nil && !strings.ContainsAny(id, "ilo") {
			return id
		}
	}
}

// put stores a draft. One with an ID brings that copy up to date; one without takes that of an equal copy, or a new one.
func (s *store) put(ctx context.Context, d *draft) error {
	earlier, isUpdate := s.find(d.ID)
	if isUpdate {
		d.absorb(earlier)
		d.Shared = earlier.Shared
	}
	if equal := slices.IndexFunc(s.copies, d.holdsSame); d.ID == "" && equal >= 0 {
		earlier = s.copies[equal]
		d.ID = earlier.ID
		d.Shared = earlier.Shared || !earlier.Denied
	}
	if d.ID == "" {
		d.ID = s.newID()
	}
	if earlier.Until.After(d.Until) {
		d.Until = earlier.Until
	}
	err := s.writeContents(ctx, d.contents)
	if err == nil && earlier.Shared && !earlier.holdsSame(d.Copy) { // another request may have destroyed that state
		earlier.ID = s.newID()
		err = s.writeRecord(earlier)
	}
	if err == nil {
		err = s.writeRecord(d.Copy)
	}
	if err != nil {
		_ = s.sweep() // gives the room back
	}
	return err
}

func (s *store) writeContents(ctx context.Context, contents map[string][]byte) error {
	missing := make(chan string, len(contents))
	size := s.size
	for sum, content := range contents {
		if stored, err := s.dir.ReadUpTo(sum, maxCopy); err != nil || !bytes.Equal(stored, content) {
			missing <- sum
			size += int64(len(content))
		}
	}
	close(missing)
	if len(missing) > 0 && size > maxStore {
		return project.StoreFull
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var writing sync.WaitGroup
	for range writers {
		writing.Go(func() {
			for sum := range missing {
				if ctx.Err() != nil {
					return
				}
				if err := s.writeContent(sum, contents[sum]); err != nil {
					fail(err)
				}
			}
		})
	}
	writing.Wait()
	return context.Cause(ctx)
}

// writeContent may leave half a file behind. No record names it yet, so the next sweep removes it.
func (s *store) writeContent(sum string, content []byte) error {
	f, err := s.dir.File(sum, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return err
	}
	_, err = f.Write(content)
	return errors.Join(err, f.Sync(), f.Close())
}

func (s *store) writeRecord(c Copy) error {
	text, err := json.Marshal(c, json.Deterministic(true))
	if err != nil {
		return err
	}
	if len(text) > maxCopy {
		return project.TooLarge
	}
	return s.dir.Write(c.ID+recordSuffix, text)
}

// List returns the copies, the newest first. Its error may come beside those that could be read.
func List(ctx context.Context, dataDir string) ([]Copy, error) {
	s, err := openStore(ctx, dataDir, false)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer s.close()
	for _, problem := range s.unread {
		err = errors.Join(err, problem)
	}
	return s.copies, err
}

func errNoCopy(id string) error {
	return fmt.Errorf("there is no copy %s on this machine, or its time is over; approvalbot restore lists those that are kept", Name(id))
}

// openFor opens the store if it has a record with that id.
func openFor(ctx context.Context, dataDir, id string) (*store, error) {
	s, err := openStore(ctx, dataDir, false)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errNoCopy(id)
	}
	if err != nil {
		return nil, err
	}
	if _, found := s.find(id); !found && s.unread[id] == nil {
		s.close()
		return nil, errNoCopy(id)
	}
	return s, nil
}

// Forget deletes a copy, and those of its contents that no other copy holds.
func Forget(ctx context.Context, dataDir, id string) error {
	s, err := openFor(ctx, dataDir, id)
	if err != nil {
		return err
	}
	defer s.close()
	if err := s.dir.Remove(id + recordSuffix); err != nil {
		return err
	}
	return s.sweep()
}

// ExpireHourly removes the copies that have had their time, until ctx ends.
func ExpireHourly(ctx context.Context, dataDir string) {
	for ctx.Err() == nil {
		_, _ = List(ctx, dataDir) // restore reports what is wrong with the store
		clock.Sleep(ctx, time.Hour)
	}
}
