// Package history lists who approved what: an entry for each ask, with the ledger's
// references turned into names. An entry holds labels, times and names that are safe to print.
package history

import "approvalbot/internal/ledger/report"

// The decisions that no row holds.
const (
	Open       = "open"       // the ask has no answered row
	Unverified = "unverified" // its row was not written under the key, so what it says of the ending is left out
)

// Trust says what to make of a row that was not written under the key.
type Trust int

// The degrees of trust.
const (
	TrustAll     Trust = iota // the chain has vouched for every row, or there is no key to ask
	PreferSigned              // it is another program's, and counts unless a row of ours tells of the same ask
	OnlySigned                // it is Unverified
)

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

	Origin          string  `json:"origin,omitzero"`
	ApprovalsNeeded int64   `json:"approvals_needed,omitzero"`
	ShortYeses      []Actor `json:"short_yeses,omitempty"` // who said yes, but did not allow it
	// Ref names an ask whose yes may allow others, and YesRef the one that allowed this. Each is the end of an approval_ref.
	Ref    string `json:"ref,omitzero"`
	YesRef string `json:"yes_ref,omitzero"`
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
func List(directory string, known *Names, selection Selection, trust Trust, out Writer) (counts Counts, err error) {
	var writeErr error
	asks := newQueue(func(r *record) {
		if r.selected && writeErr == nil {
			counts.Listed++
			writeErr = out.Write(&r.Entry)
		}
	})
	convert := func(row *report.Row) *record { return newRecord(row, known, selection, trust) }
	counts.Malformed, err = report.Rows(directory, report.OfAsks, convert, asks.add, nil)
	if err != nil {
		return counts, err
	}
	asks.drain()
	if writeErr != nil {
		return counts, writeErr
	}
	return counts, out.Flush()
}
