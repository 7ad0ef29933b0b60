package history

import (
	"cmp"
	"time"

	"approvalbot/internal/ledger"
	"approvalbot/internal/ledger/report"
)

// A record is what one row says of its ask.
type record struct {
	Entry
	approval uint64
	answered bool
	selected bool
	trusted  bool
}

func newRecord(row *report.Row, known *Names, selection Selection, trust Trust) *record {
	r := &record{
		approval: report.Hash(row.Approval),
		answered: row.Event == ledger.Answered,
		trusted:  trust == TrustAll || ledger.Authentic(*known.key, row.Line),
	}
	if row.Approval == nil {
		r.approval = report.Hash(row.Line)
	}
	if len(row.Actors) == 0 && len(row.Actor) > 0 {
		row.Actors = append(row.Actors, row.Actor)
	}
	if !r.answered {
		row.Decision = Open
	}
	if !r.trusted && trust == OnlySigned {
		row.Decision = Unverified
		row.Outcome, row.Reason, row.Scope = "", "", ""
		row.Actors, row.ShortYeses, row.Yes = nil, nil, nil
		row.Needed = 0
	}
	r.selected = selection.admits(row)
	r.Entry = Entry{
		AskedAt:    moment(row.AskedAt),
		AnsweredAt: moment(row.AnsweredAt),
		Host:       known.host(row.Host),
		SSH:        known.host(row.SSH),
		Provider:   row.Provider,
		Tool:       cmp.Or(row.Tool, row.Action), // older rows have no tool
		Risk:       row.Rule,
		Decision:   row.Decision,
		Outcome:    row.Outcome,
		Reason:     row.Reason,
		Scope:      row.Scope,
		Actors:     known.all(row.Actors),

		Origin:          row.Origin,
		ApprovalsNeeded: row.Needed,
		ShortYeses:      known.all(row.ShortYeses),
		YesRef:          endOf(row.Yes),
	}
	if len(row.Actors) > 0 && row.Decision == "allow" && (row.Scope != "" || row.Origin != "") {
		r.Ref = endOf(row.Approval)
	}
	return r
}

func moment(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return ledger.Time(t)
}
