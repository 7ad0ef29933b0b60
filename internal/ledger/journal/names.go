package journal

import "approvalbot/internal/ledger/names"

// Name keeps the name behind a reference. If that fails, the party's next ask tries again.
func (j *Journal) Name(party names.Party) {
	if err := names.Remember(j.dataDir, party); err != nil {
		j.log.Warn().Err(err).Msg("a name for audit log was not kept")
	}
}
