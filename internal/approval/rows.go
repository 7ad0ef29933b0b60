package approval

import (
	"approvalbot/internal/ledger"
	"approvalbot/internal/ledger/names"
)

func (b *Broker) askedRow(a *ask) ledger.Row {
	r := a.request
	session := sessionRef(r.Source, b.StoredKey)
	row := ledger.Row{
		Event:              ledger.Asked,
		Provider:           r.Provider.Name,
		Tool:               string(r.Snapshot.Tool),
		Rule:               r.Snapshot.Hints.Gravest(),
		Segments:           r.Snapshot.Segments,
		Mode:               "auto",
		AskedAt:            ledger.Time(a.askedAt),
		ApprovalRef:        b.key.Sum("approval", a.id[:]).String(),
		HostRef:            names.HostRef(b.StoredKey, r.Origin.Host),
		SessionRef:         session.String(),
		TurnRef:            b.StoredKey.Sum("turn", session[:], []byte(r.Turn)).String(),
		RequestRef:         b.key.Sum("name", a.id[:], []byte(r.Name)).String(),
		RequestFingerprint: a.fingerprint.String(),
		DisplayFingerprint: a.display.String(),
		RedactionFlags:     a.rendered.Redactions(r.Snapshot),
	}
	row.Action, row.TargetShape = r.Snapshot.Tool.Labels()
	if a.rendered.Code != "" {
		row.CodeRef = names.CodeRef(b.StoredKey, a.rendered.Code)
	}
	if target := r.SSH; target != "" {
		row.SSHRef = names.HostRef(b.StoredKey, target)
	}
	if len(a.cards) > 0 {
		row.Mode = "interactive"
		row.DisplayedFields = []string{"provider", "action", "target_shape", "summary", "cwd_hint", "risk_hints"}
	}
	return row
}

func (b *Broker) answeredRow(a *ask, asked ledger.Row) ledger.Row {
	row := asked.Answer(a.verdict.Ending.labels(), a.settledAt, a.displayedAt)
	row.Scope = string(a.scope)
	row.ClosingHash = b.closingHash(a)
	if a.settledBy.ID != 0 {
		row.ActorRef = names.ActorRef(b.StoredKey, a.settledBy.ID)
	}
	for _, actor := range a.deciders() {
		row.ActorRefs = append(row.ActorRefs, names.ActorRef(b.StoredKey, actor.ID))
	}
	return row
}

// keepHostName stores the name behind the reference of an asked row.
func (b *Broker) keepHostName(a *ask) {
	b.Journal.Name(names.Host(b.StoredKey, a.request.Origin.Host))
}

// keepAnswerNames stores the names behind the other references, once a is settled.
func (b *Broker) keepAnswerNames(a *ask) {
	deciders := a.deciders()
	for _, actor := range deciders {
		b.Journal.Name(names.Actor(b.StoredKey, actor.ID, actor.Name))
	}
	// An asker chooses its target, so only an operator's answer may add one to the names.
	if target := a.request.SSH; target != "" && len(deciders) > 0 {
		b.Journal.Name(names.Host(b.StoredKey, target))
	}
}
