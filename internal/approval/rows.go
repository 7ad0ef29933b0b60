package approval

import (
	"strconv"

	"approvalbot/internal/ledger"
)

func (b *Broker) askedRow(a *ask) ledger.Row {
	r := a.request
	session := r.ref(b.StoredKey)
	row := ledger.Row{
		Event:              ledger.Asked,
		Provider:           r.Provider.Name,
		Tool:               string(r.Snapshot.Tool),
		Rule:               r.Snapshot.Hints.Gravest(),
		Segments:           r.Snapshot.Segments,
		Mode:               "auto",
		AskedAt:            ledger.Time(a.askedAt),
		ApprovalRef:        b.key.Sum("approval", a.id[:]).String(),
		SessionRef:         session.String(),
		TurnRef:            b.StoredKey.Sum("turn", session[:], []byte(r.Turn)).String(),
		RequestRef:         b.key.Sum("name", a.id[:], []byte(r.Name)).String(),
		RequestFingerprint: a.fingerprint.String(),
		DisplayFingerprint: a.display.String(),
		RedactionFlags:     a.rendered.Redactions(r.Snapshot),
	}
	row.Action, row.TargetShape = r.Snapshot.Tool.Action()
	if len(a.cards) > 0 {
		row.Mode = "interactive"
		row.DisplayedFields = []string{"provider", "action", "target_shape", "summary", "cwd_hint", "risk_hints"}
	}
	return row
}

func (b *Broker) answeredRow(a *ask, asked ledger.Row) ledger.Row {
	row := asked.Answer(a.verdict.Ending.labels(), a.settledAt, a.displayedAt)
	row.Scope = string(a.scope)
	if a.settledBy.ID != 0 {
		row.ActorRef = b.StoredKey.Ref("actor", strconv.FormatInt(a.settledBy.ID, 10)).String()
	}
	return row
}
