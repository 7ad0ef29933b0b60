package ledger

import (
	"bytes"
	"slices"
	"time"

	"approvalbot/internal/fingerprint"
	"approvalbot/internal/ledger/names"
)

// A What is the kind of thing that a changed row is about.
type What string

// The things whose changes are recorded.
const (
	Operators What = "operators"
	Routes    What = "routes"
	Hosts     What = "hosts"
	Presence  What = "presence"
	Grants    What = "grants"
	Retention What = "retention"
	Daemon    What = "daemon"
)

// peopleInARow keeps a changed row within MaxRow. A larger change takes several.
const peopleInARow = 16

// A Change is one to who may decide. Only its labels reach the ledger as they are.
type Change struct {
	What           What
	How            string // a label of ours, such as "edited" or "dropped"
	By             int64  // the operator who made it in the chat, if one did
	Host           string
	Added, Removed []int64
	State, Before  string // keyed hashes of the thing as it is and as it was
	YesRef         string // of the ask that gave a grant
}

// Rows returns the rows for a change.
func (c Change) Rows(key fingerprint.Key, at time.Time) (rows []Row) {
	row := Row{Event: Changed, What: c.What, Change: c.How, ChangedAt: Time(at), StateHash: c.State, PreviousHash: c.Before, YesRef: c.YesRef}
	if c.By != 0 {
		row.ActorRef = names.ActorRef(key, c.By)
	}
	if c.Host != "" {
		row.HostRef = names.HostRef(key, c.Host)
	}
	added := slices.Collect(slices.Chunk(actorRefs(key, c.Added), peopleInARow))
	removed := slices.Collect(slices.Chunk(actorRefs(key, c.Removed), peopleInARow))
	for i := range max(1, len(added), len(removed)) {
		row.ChangeID = fingerprint.NewID().String()
		row.AddedRefs, row.RemovedRefs = nil, nil
		if i < len(added) {
			row.AddedRefs = added[i]
		}
		if i < len(removed) {
			row.RemovedRefs = removed[i]
		}
		rows = append(rows, row)
	}
	return rows
}

// RecordsChanges reports whether the latest rows are of a release that records changes.
func (l *Ledger) RecordsChanges() (records bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	_ = l.locked(func() error { // Health reports a fault
		return l.newestFirst(func(part Part) (more bool, err error) {
			end, err := tail(part.file)
			records = bytes.Contains(end, []byte(`"changed_at":`)) || bytes.Contains(end, []byte(`"approvals_needed":`))
			return len(end) == 0, err
		})
	})
	return records
}

func actorRefs(key fingerprint.Key, people []int64) (refs []string) {
	for _, id := range people {
		refs = append(refs, names.ActorRef(key, id))
	}
	return refs
}
