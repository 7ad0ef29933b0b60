package journal

import (
	"slices"

	"approvalbot/internal/ledger/names"
)

// owedNamesFile keeps, among the requests' files, the names that audit.names has not taken yet.
const owedNamesFile = "names"

// Name keeps the name behind a reference. If that fails, it is stored later, also after a restart.
func (j *Journal) Name(party names.Party) {
	j.mu.Lock() // one at a time, so that a crowd of requests needs one descriptor
	defer j.mu.Unlock()
	err := names.Remember(j.dataDir, party)
	if err != nil {
		j.log.Warn().Err(err).Msg("a name for audit log is kept for later")
		j.warn(j.oweName(party))
	}
}

func (j *Journal) oweName(party names.Party) error {
	if slices.Contains(j.owedNames, party) {
		return nil
	}
	j.owedNames = append(j.owedNames, party)
	return j.note(owedNamesFile, entry{Party: &party})
}

// storeOwedNames says what still stands in their way. The journal's lock is held.
func (j *Journal) storeOwedNames() error {
	for len(j.owedNames) > 0 {
		if err := names.Remember(j.dataDir, j.owedNames[0]); err != nil {
			return err
		}
		j.owedNames = j.owedNames[1:]
	}
	if j.requests[owedNamesFile] == nil {
		return nil
	}
	return j.forget(owedNamesFile)
}
