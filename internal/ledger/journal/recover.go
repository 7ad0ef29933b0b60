package journal

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/ledger"
	"approvalbot/internal/ledger/names"
)

// A Leftover is a request whose cards an earlier run did not close.
type Leftover struct {
	ID     string
	Cards  []Place
	Ending ledger.Ending
}

// A history is what the file of one request holds.
type history struct {
	id        string
	rows      []entry
	cards     []Place
	displayed time.Time
	parties   []names.Party
}

// Recover gives every request of an earlier run its two rows, now or as soon as
// the ledger takes them, and returns what is left to close. It comes before any Record.
func (j *Journal) Recover() []Leftover {
	leftovers, readErr, writeErr := j.takeOver()
	j.warn(readErr)
	if writeErr != nil {
		j.log.Error().Err(writeErr).Msg("rows of the last run were not written, and are kept for later")
	}
	return leftovers
}

func (j *Journal) takeOver() (leftovers []Leftover, readErr, writeErr error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	histories, readErr := j.load()
	j.unread = readErr
	var noted []entry
	for _, h := range histories {
		if len(h.rows) == 1 && h.rows[0].Row.Event == ledger.Asked {
			ending := h.rows[0].Row.Answer(ledger.Shutdown, time.Now(), h.displayed)
			readErr = errors.Join(readErr, j.noteRow(h.id, ending))
			h.rows = append(h.rows, entry{Row: &ending, Order: j.order})
		}
		noted = append(noted, h.rows...)
		leftovers = append(leftovers, h.leftover())
	}
	// The first release noted no order, so its rows come first, each request's as they stand.
	slices.SortStableFunc(noted, func(a, b entry) int { return cmp.Compare(a.Order, b.Order) })
	var rows []ledger.Row
	for _, e := range noted {
		rows = append(rows, *e.Row)
	}
	j.ledger.Resume(rows)
	writeErr = j.ledger.Flush()
	j.behind = writeErr != nil
	j.startTending()
	return leftovers, readErr, writeErr
}

// load takes on the files of an earlier run. One that cannot be read stays for the next.
func (j *Journal) load() ([]history, error) {
	ids, failure := j.names()
	var histories []history
	for _, id := range ids {
		lines, err := j.dir.Read(id)
		written := bytes.TrimRight(lines, "\x00") // a power loss can leave zeros
		if err == nil && len(written) > 0 && written[0] != '{' {
			err = fmt.Errorf("%s is damaged, so its rows may be lost; move it away, and restart the daemon", j.dir.Path(id))
		}
		if err != nil {
			failure = errors.Join(failure, err)
			continue
		}
		if len(lines) > 0 && !bytes.HasSuffix(lines, []byte("\n")) {
			lines = append(lines, '\n')
		}
		j.requests[id] = &request{lines: lines, stored: true}
		h := replay(id, lines)
		if id == owedNamesFile {
			j.owedNames = h.parties
			continue
		}
		for _, e := range h.rows {
			j.order = max(j.order, e.Order)
		}
		histories = append(histories, h)
	}
	return histories, failure
}

func replay(id string, lines []byte) history {
	h := history{id: id}
	for line := range bytes.Lines(lines) {
		var e entry
		if json.Unmarshal(line, &e) != nil {
			continue // torn by a crash
		}
		switch {
		case e.Row != nil:
			h.rows = append(h.rows, e)
		case e.Card != nil:
			h.cards = append(h.cards, *e.Card)
			if h.displayed.IsZero() {
				h.displayed = e.At
			}
		case e.Party != nil:
			h.parties = append(h.parties, *e.Party)
		case e.Closed:
			h.cards = nil
		}
	}
	return h
}

func (h history) leftover() Leftover {
	leftover := Leftover{ID: h.id, Cards: h.cards}
	if len(h.rows) > 0 {
		last := h.rows[len(h.rows)-1].Row
		leftover.Ending = ledger.Ending{Outcome: last.Outcome, Decision: last.Decision, Reason: last.Reason}
	}
	return leftover
}
