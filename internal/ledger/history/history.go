// Package history lists who approved what: an entry for each ask, with the ledger's
// references turned into names. An entry holds labels, times and names that are safe to print.
package history

import (
	"hash/maphash"

	"approvalbot/internal/ledger"
	"approvalbot/internal/ledger/report"
)

// Open is the decision of an ask that has no answered row.
const Open = "open"

// An Entry is one ask. What its rows do not say is empty.
type Entry struct {
	AskedAt    string  `json:"asked_at"`
	AnsweredAt string  `json:"answered_at"`
	Host       string  `json:"host"`
	SSH        string  `json:"ssh"` // the target of exec --ssh
	Provider   string  `json:"provider"`
	Tool       string  `json:"tool"`
	Risk       string  `json:"risk"`
	Decision   string  `json:"decision"`
	Outcome    string  `json:"outcome"`
	Reason     string  `json:"reason"`
	Scope      string  `json:"scope"`
	Actors     []Actor `json:"actors"`
}

// An Actor is someone whose answer counted.
type Actor struct {
	ID   int64  `json:"id"` // zero if it is not known
	Name string `json:"name"`
}

// Counts says how a listing went.
type Counts struct {
	Listed    int
	Malformed int // lines that are not a row
}

// List writes the asks that the selection admits, oldest first. It stops writing at the first error.
func List(directory string, known *Names, selection Selection, out Writer) (Counts, error) {
	reader, err := ledger.Open(directory)
	if err != nil {
		return Counts{}, err
	}
	defer reader.Close()

	var counts Counts
	var writeErr error
	asks := newQueue(func(r *record) {
		if r.selected && writeErr == nil {
			counts.Listed++
			writeErr = out.Write(&r.Entry)
		}
	})
	seed := maphash.MakeSeed()
	newParser := func() report.RowParser[*record] {
		p := &parser{seed: seed, known: known, selection: selection, labels: map[string]string{}}
		return p.record
	}
	counts.Malformed, err = report.Rows(reader, newParser, asks.add)
	if err != nil {
		return counts, err
	}
	asks.drain()
	if writeErr != nil {
		return counts, writeErr
	}
	return counts, out.Flush()
}
