package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"approvalbot/internal/fingerprint"
	"approvalbot/internal/safefile"
)

// DefaultSegmentSize is the size past which the ledger is rotated.
const DefaultSegmentSize = 16 << 20

// remembered is how many rows back a repeat is certain to be caught.
const remembered = 2048

// Options tune a Ledger.
type Options struct {
	SegmentSize int64         // DefaultSegmentSize if zero
	Retention   time.Duration // zero keeps everything
}

// A Ledger appends rows. It holds no state that a failure can spoil: after any
// error the next call starts again from what is on disk.
type Ledger struct {
	dataDir string
	key     fingerprint.Key
	options Options

	mu            sync.Mutex // flock does not exclude goroutines
	files         *files
	head          head
	torn          bool            // the file does not end in a newline
	contended     bool            // the last attempt found the lock taken, so the next does not wait
	recent, older map[string]bool // dedup keys
	unwritten     int
	failure       error // of the last append
}

// Health says whether rows are being recorded.
type Health struct {
	OK        bool   `json:"ok"`
	Unwritten int    `json:"unwritten_rows"`
	Problem   string `json:"problem,omitzero"`
}

// New returns the ledger of a data directory. It touches no file yet.
func New(dataDir string, key fingerprint.Key, o Options) *Ledger {
	if o.SegmentSize == 0 {
		o.SegmentSize = DefaultSegmentSize
	}
	return &Ledger{dataDir: dataDir, key: key, options: o, recent: map[string]bool{}}
}

// Health checks that the ledger can be written, and counts the rows that were not.
func (l *Ledger) Health() Health {
	l.mu.Lock()
	defer l.mu.Unlock()
	h := Health{Unwritten: l.unwritten}
	if err := errors.Join(l.locked(func() error { return nil }), l.failure); err != nil {
		h.Problem, _, _ = strings.Cut(err.Error(), "\n")
	}
	h.OK = h.Problem == ""
	return h
}

// Append writes a row and syncs it. A repeat of a recent row is ignored.
func (l *Ledger) Append(row Row) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	row.SchemaVersion = SchemaVersion
	row.Dedup = row.dedupKey()
	if l.recent[row.Dedup] || l.older[row.Dedup] {
		return nil
	}
	l.failure = l.locked(func() error { return l.write(row) })
	if l.failure != nil {
		l.unwritten++
		return l.failure
	}
	l.recent[row.Dedup] = true
	if len(l.recent) == remembered {
		l.older = l.recent
		l.recent = map[string]bool{}
	}
	return nil
}

// Close releases the ledger's files.
func (l *Ledger) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.reset()
}

func (l *Ledger) reset() {
	if l.files != nil {
		l.files.close()
		l.files = nil
	}
}

// locked runs do with the files open, checked and locked.
func (l *Ledger) locked(do func() error) error {
	err := l.lock()
	l.contended = errors.Is(err, safefile.ErrLocked)
	if err == nil {
		err = do()
	}
	if err != nil {
		l.reset()
		return err
	}
	release(l.files.lock)
	return nil
}

func (l *Ledger) lock() (err error) {
	patience := lockPatience
	if l.contended {
		patience = 0
	}
	if l.files != nil {
		if err := acquire(l.files.lock, patience); err != nil {
			return err
		}
		if l.files.unchanged() {
			return nil
		}
		l.reset()
	}
	if l.files, err = openFiles(l.dataDir, patience); err != nil {
		return err
	}
	end, err := tail(l.files.active)
	if err != nil {
		return err
	}
	l.torn = len(end) > 0 && !bytes.HasSuffix(end, []byte("\n"))
	return errors.Join(l.resume(end), unix.Fstat(int(l.files.head.Fd()), &l.files.headID))
}

func (l *Ledger) write(row Row) error {
	line, mac, err := seal(l.key, row, l.head)
	if err != nil {
		return err
	}
	if len(line) > MaxRow {
		return fmt.Errorf("a row of %d bytes was dropped; the limit is %d", len(line), MaxRow)
	}
	if size := l.files.activeID.Size; size > 0 && size+int64(len(line)) > l.options.SegmentSize {
		if err := l.rotate(); err != nil {
			return err
		}
	}
	if l.torn {
		line = append([]byte{'\n'}, line...)
	}
	if _, err := l.files.active.Write(line); err != nil {
		return err
	}
	if err := l.files.active.Sync(); err != nil {
		return err
	}
	l.files.activeID.Size += int64(len(line))
	l.torn = false
	l.head.advance(mac)
	// The head is not synced, and its failure loses no row: it may lag, but never leads.
	_ = l.saveHead()
	return nil
}
