// Package journal writes each ask to the ledger, and keeps what a restart needs
// to finish it: its rows and the ids of its cards, never its text. A failure
// here is logged, is mended when its cause has passed, and changes no decision.
package journal

import (
	"errors"
	"os"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/rs/zerolog"

	"approvalbot/internal/ledger"
	"approvalbot/internal/ledger/names"
	"approvalbot/internal/safefile"
)

// A Place is where a card stands.
type Place struct {
	Chat    int64 `json:"chat"`
	Message int   `json:"message"`
}

// A Journal holds a file for each request until its cards are closed and its rows
// are in the ledger. Each row is synced before Record returns: in the ledger or,
// while it is owed, in that file. The rest is synced at the next upkeep.
type Journal struct {
	dataDir string
	ledger  *ledger.Ledger
	log     zerolog.Logger

	wake, stop, tended chan struct{}
	tending            sync.WaitGroup

	mu       sync.Mutex // held from a row's note to its append, so that both have one order
	dir      *safefile.Dir
	dirID    os.FileInfo
	reserve  reserve
	requests map[string]*request
	order    int64 // of the latest row
	behind   bool  // the ledger may be owed rows
	closed   bool

	owedNames []names.Party
	unread    error // why files of an earlier run were not taken on
}

// A request is the copy in memory of one file, from which that can be made again.
type request struct {
	lines  []byte
	stored bool // the file holds all the lines
	synced bool
	done   bool // its cards are closed

	receipt *ledger.Receipt // of its answered row
}

// An entry is one line of a request's file.
type entry struct {
	Row    *ledger.Row  `json:"row,omitzero"`
	Order  int64        `json:"order,omitzero"` // of the row, among those of all requests
	Card   *Place       `json:"card,omitzero"`
	At     time.Time    `json:"at,omitzero"`
	Party  *names.Party `json:"party,omitzero"`  // in owedNamesFile
	Closed bool         `json:"closed,omitzero"` // the cards need nothing more
}

// Open returns the journal of a data directory.
func Open(dataDir string, l *ledger.Ledger, log zerolog.Logger) (*Journal, error) {
	j := &Journal{
		dataDir:  dataDir,
		ledger:   l,
		log:      log,
		wake:     make(chan struct{}, 1),
		tended:   make(chan struct{}, 1),
		stop:     make(chan struct{}),
		reserve:  reserve{dataDir: dataDir},
		requests: map[string]*request{},
	}
	if err := j.openDirectory(); err != nil {
		return nil, err
	}
	j.reserve.holdDescriptors()
	_ = j.reserve.holdSpace() // DiskFull tries again
	j.tending.Go(j.tendWhileBusy)
	return j, nil
}

// Close tries once more to write what is owed, and leaves the rest to the next run.
func (j *Journal) Close() {
	close(j.stop)
	j.tending.Wait()
	j.tend()
	j.mu.Lock()
	defer j.mu.Unlock()
	j.closed = true
	j.dir.Close()
	j.reserve.releaseDescriptors()
}

// Record notes a row of the request id, and then appends it to the ledger. If
// the ledger cannot take it, it is written later.
func (j *Journal) Record(id string, row ledger.Row) {
	noteErr, appendErr := j.record(id, row)
	if appendErr != nil {
		noteErr = errors.Join(noteErr, j.syncFiles([]string{id}))
		j.log.Error().Err(appendErr).Str("event", row.Event).Msg("a ledger row was not written, and is kept for later")
	}
	j.warn(noteErr)
}

func (j *Journal) record(id string, row ledger.Row) (noteErr, appendErr error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	noteErr = j.noteRow(id, row)
	if r := j.requests[id]; r != nil && row.Event == ledger.Answered {
		r.receipt = j.ledger.Expect(row)
	}
	appendErr = j.reserve.lendDescriptors(func() error { return j.ledger.Append(row) })
	j.behind = appendErr != nil
	return noteErr, appendErr
}

// Receipt returns the receipt for the answered row of the request id, until Done.
// If no such row was recorded, it stays pending.
func (j *Journal) Receipt(id string) *ledger.Receipt {
	j.mu.Lock()
	defer j.mu.Unlock()
	if r := j.requests[id]; r != nil && r.receipt != nil {
		return r.receipt
	}
	return &ledger.Receipt{}
}

// Posted notes a card of the request id.
func (j *Journal) Posted(id string, card Place) { j.warn(j.posted(id, card)) }

func (j *Journal) posted(id string, card Place) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.note(id, entry{Card: &card, At: time.Now()})
}

// Done forgets a request whose cards are all closed, as soon as no row is owed.
func (j *Journal) Done(id string) { j.warn(j.done(id)) }

func (j *Journal) done(id string) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	r := j.requests[id]
	if r == nil || j.closed {
		return nil
	}
	r.done = true
	if j.behind {
		return j.note(id, entry{Closed: true})
	}
	return j.forget(id)
}

func (j *Journal) forget(id string) error {
	delete(j.requests, id)
	return j.dir.Remove(id)
}

func (j *Journal) noteRow(id string, row ledger.Row) error {
	j.order++
	return j.note(id, entry{Row: &row, Order: j.order})
}

func (j *Journal) note(id string, e entry) error {
	if j.closed {
		return os.ErrClosed
	}
	r := j.requests[id]
	if r == nil {
		r = &request{}
		j.requests[id] = r
	}
	line, _ := json.Marshal(e) // labels, hashes and numbers always encode
	r.lines = append(append(r.lines, line...), '\n')
	r.stored = false
	j.startTending()
	if err := j.followDirectory(); err != nil {
		return err
	}
	return j.store(id, r)
}

func (j *Journal) warn(err error) {
	if err != nil {
		j.log.Warn().Err(err).Msg("state for a restart was not kept")
	}
}
