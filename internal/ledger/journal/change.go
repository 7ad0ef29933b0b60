package journal

import (
	"time"

	"approvalbot/internal/fingerprint"
	"approvalbot/internal/ledger"
	"approvalbot/internal/ledger/names"
)

// Change records a change to who may decide, as surely as Record does a row of an ask.
func (j *Journal) Change(key fingerprint.Key, c ledger.Change) {
	if c.Host != "" {
		j.Name(names.Host(key, c.Host))
	}
	if len(c.Removed) > 0 { // the list of operators names them no more
		stored, _ := names.Read(j.dataDir, key) // Name reports a fault
		for _, id := range c.Removed {
			j.Name(names.Actor(key, id, stored.Parties[names.ActorRef(key, id)].Name))
		}
	}
	for _, row := range c.Rows(key, time.Now()) {
		j.Record(row.ChangeID, row)
		j.Done(row.ChangeID)
	}
}
