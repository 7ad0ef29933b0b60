// Package journal writes each ask to the ledger, and keeps what a restart needs
// to finish it: its rows and the ids of its cards, never its text. A failure
// here is logged and changes no decision.
package journal

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/rs/zerolog"

	"approvalbot/internal/ledger"
	"approvalbot/internal/safefile"
)

const (
	directoryName = "open-requests"
	hereName      = "here"
)

// A Place is where a card stands.
type Place struct {
	Chat    int64 `json:"chat"`
	Message int   `json:"message"`
}

// A Journal holds a file for each request until its cards are closed. The files
// are not synced: they survive the daemon's death, not always the machine's.
type Journal struct {
	dataDir string
	dir     *safefile.Dir
	ledger  *ledger.Ledger
	log     zerolog.Logger
}

// An entry is one line of a request's file.
type entry struct {
	Row  *ledger.Row `json:"row,omitzero"`
	Card *Place      `json:"card,omitzero"`
	At   time.Time   `json:"at,omitzero"`
}

// Open returns the journal of a data directory.
func Open(dataDir string, l *ledger.Ledger, log zerolog.Logger) (*Journal, error) {
	dir, err := safefile.Open(filepath.Join(dataDir, directoryName), safefile.Options{Create: true, Strict: true})
	return &Journal{dataDir: dataDir, dir: dir, ledger: l, log: log}, err
}

// Close releases the journal's directory.
func (j *Journal) Close() { j.dir.Close() }

// Record notes a row of the request id, and then appends it to the ledger.
func (j *Journal) Record(id string, row ledger.Row) {
	j.note(id, entry{Row: &row})
	j.append(row)
}

// Posted notes a card of the request id.
func (j *Journal) Posted(id string, card Place) { j.note(id, entry{Card: &card, At: time.Now()}) }

// Done forgets a request whose cards are all closed.
func (j *Journal) Done(id string) { j.warn(j.dir.Remove(id)) }

func (j *Journal) append(row ledger.Row) {
	if err := j.ledger.Append(row); err != nil {
		j.log.Error().Err(err).Str("event", row.Event).Msg("a ledger row was not written")
	}
}

func (j *Journal) note(id string, e entry) {
	f, err := j.dir.File(id, os.O_WRONLY|os.O_CREATE|os.O_APPEND)
	if err == nil {
		line, _ := json.Marshal(e) // labels, hashes and numbers always encode
		_, err = f.Write(append(line, '\n'))
		err = errors.Join(err, f.Close())
	}
	j.warn(err)
}

func (j *Journal) warn(err error) {
	if err != nil {
		j.log.Warn().Err(err).Msg("state for a restart was not kept")
	}
}

// A Leftover is a request whose cards an earlier run did not close.
type Leftover struct {
	ID     string
	Cards  []Place
	Ending ledger.Ending
}

// Recover gives every request of an earlier run its two rows, and returns what
// is left to close.
func (j *Journal) Recover() []Leftover {
	ids, err := j.dir.Names()
	j.warn(err)
	var rows []ledger.Row
	var leftovers []Leftover
	for _, id := range ids {
		leftover, itsRows := j.replay(id)
		leftovers = append(leftovers, leftover)
		rows = append(rows, itsRows...)
	}
	if len(rows) == 0 {
		return leftovers
	}
	if rows, err = j.ledger.Missing(rows); err != nil {
		j.log.Error().Err(err).Msg("requests of the last run could not be closed in the ledger")
	}
	for _, row := range rows {
		j.append(row)
	}
	return leftovers
}

// replay reads the file of one request. If it was never answered, its rows end with a shutdown.
func (j *Journal) replay(id string) (Leftover, []ledger.Row) {
	data, err := j.dir.Read(id)
	j.warn(err)
	leftover := Leftover{ID: id}
	var rows []ledger.Row
	var displayed time.Time
	for line := range bytes.Lines(data) {
		var e entry
		if json.Unmarshal(line, &e) != nil {
			continue // torn by a crash
		}
		switch {
		case e.Row != nil:
			rows = append(rows, *e.Row)
		case e.Card != nil:
			leftover.Cards = append(leftover.Cards, *e.Card)
			if displayed.IsZero() {
				displayed = e.At
			}
		}
	}
	if len(rows) == 1 && rows[0].Event == ledger.Asked {
		rows = append(rows, rows[0].Answer(ledger.Shutdown, time.Now(), displayed))
	}
	if len(rows) > 0 {
		last := rows[len(rows)-1]
		leftover.Ending = ledger.Ending{Outcome: last.Outcome, Decision: last.Decision, Reason: last.Reason}
	}
	return leftover, rows
}

// Here reports whether the operator was last said to be at the terminal.
func (j *Journal) Here() bool {
	_, err := safefile.ReadFile(j.dataDir, hereName)
	if !errors.Is(err, fs.ErrNotExist) {
		j.warn(err)
	}
	return err == nil
}

// SetHere stores where the operator is.
func (j *Journal) SetHere(here bool) {
	if here {
		j.warn(safefile.WriteFile(j.dataDir, hereName, nil))
		return
	}
	if err := os.Remove(filepath.Join(j.dataDir, hereName)); !errors.Is(err, fs.ErrNotExist) {
		j.warn(err)
	}
}
