package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"math"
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

// A Ledger appends rows, in the order given and once each. A row that cannot be
// written is owed: it stays in memory, and every later call tries it first. No
// call waits for another program's lock.
type Ledger struct {
	dataDir string
	key     fingerprint.Key
	options Options
	started time.Time

	mu            sync.Mutex // flock does not exclude goroutines
	files         *files
	head          head
	torn          bool                // the file does not end in a newline
	recent, older map[string]bool     // dedup keys
	owed          []Row               // oldest first
	expected      map[string]*Receipt // by dedup key, until the row is written
	unsure        bool                // some owed rows may be on disk already
	resuming      bool                // asks of an earlier run may still lack an ending
	headLost      bool                // the chain went on without its head
	headMended    bool                // it went missing or was damaged while the ledger was open
	dropped       int

	left       [2]stamp          // the active file and the head, as we left them
	intrusions int               // how often they were not found so
	sealed     map[segment]stamp // as the latest check found them, or as we made them since
	check      *check
	chainFault string // that the last finished check found
}

// Health says whether rows are being recorded.
type Health struct {
	OK        bool   `json:"ok"`
	Unwritten int    `json:"unwritten_rows"` // owed, or dropped for their size
	Owed      int    `json:"owed_rows"`
	Problem   string `json:"problem,omitzero"`
}

// New returns the ledger of a data directory. It touches no file yet.
func New(dataDir string, key fingerprint.Key, o Options) *Ledger {
	if o.SegmentSize == 0 {
		o.SegmentSize = DefaultSegmentSize
	}
	return &Ledger{
		dataDir: dataDir, key: key, options: o, started: time.Now(),
		recent: map[string]bool{}, expected: map[string]*Receipt{}, sealed: map[segment]stamp{},
	}
}

// Health writes what is owed, and says what stands in the way. A lock that holds
// up no row is no problem, since every reader takes it for a moment.
func (l *Ledger) Health() Health {
	l.mu.Lock()
	defer l.mu.Unlock()
	err := l.locked(l.writeOwed)
	h := Health{Owed: len(l.owed), Unwritten: len(l.owed) + l.dropped}
	harmless := h.Owed == 0 && errors.Is(err, safefile.ErrLocked)
	if err != nil && !harmless {
		h.Problem, _, _ = strings.Cut(err.Error(), "\n")
	}
	h.OK = h.Problem == ""
	return h
}

// Append writes and syncs what is owed, and then row. After an error the row is
// owed, unless it is too long. A repeat of a recent row is ignored.
func (l *Ledger) Append(row Row) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.owe(row); err != nil {
		return err
	}
	return l.locked(l.writeOwed)
}

// Flush writes what is owed. After a nil result, nothing is.
func (l *Ledger) Flush() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.owed) == 0 && !l.resuming {
		return nil
	}
	return l.locked(l.writeOwed)
}

// owe puts a row at the end of the queue, unless it could never be written.
func (l *Ledger) owe(row Row) error {
	row.SchemaVersion = SchemaVersion
	row.Dedup = row.dedupKey()
	if l.recent[row.Dedup] || l.older[row.Dedup] {
		return nil
	}
	longest, _, err := seal(l.key, row, head{Last: math.MaxInt64 - 1, MAC: noMAC})
	if err != nil || len(longest) > MaxRow {
		l.dropped++
		delete(l.expected, row.Dedup)
		return fmt.Errorf("a row was dropped, since it is not JSON of at most %d bytes", MaxRow)
	}
	l.owed = append(l.owed, row)
	l.recent[row.Dedup] = true
	if len(l.recent) == remembered {
		l.older = l.recent
		l.recent = map[string]bool{}
	}
	return nil
}

func (l *Ledger) writeOwed() error {
	if err := l.reconcile(); err != nil {
		return err
	}
	for len(l.owed) > 0 {
		if err := l.write(l.owed[0]); err != nil {
			return err
		}
		l.owed = l.owed[1:]
	}
	l.owed = nil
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

// locked runs do with the files open, checked and locked. After a failure, the
// next call starts again from what is on disk.
func (l *Ledger) locked(do func() error) error {
	err := l.lock()
	if errors.Is(err, safefile.ErrLocked) {
		return err
	}
	if err == nil {
		if l.files.stamps() != l.left {
			l.intrusions++
		}
		err = do()
	}
	if err != nil {
		l.reset()
		return err
	}
	l.left = l.files.stamps()
	release(l.files.lock)
	return nil
}

func (l *Ledger) lock() (err error) {
	if l.files != nil {
		if err := acquire(l.files.lock, 0); err != nil {
			return err
		}
		if l.files.unchanged() {
			return nil
		}
		l.reset()
	}
	if l.files, err = openFiles(l.dataDir); err != nil {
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
	if size := l.files.activeID.Size; size > 0 && size+int64(len(line)) > l.options.SegmentSize {
		if err := l.rotate(); err != nil {
			return err
		}
	}
	if l.torn {
		line = append([]byte{'\n'}, line...)
	}
	if n, err := l.files.active.Write(line); err != nil {
		l.unsure = n > 0 // perhaps only the newline is lacking
		return err
	}
	if err := l.files.active.Sync(); err != nil {
		l.unsure = true
		return err
	}
	l.files.activeID.Size += int64(len(line))
	l.torn = false
	l.head.advance(mac)
	l.issue(row.Dedup, l.head.Last, mac)
	// The head is not synced, and its failure loses no row: it may lag, but never leads.
	_ = l.saveHead()
	return nil
}
