package approval

import (
	"approvalbot/internal/action"
	"approvalbot/internal/approval/ask"
	"approvalbot/internal/fingerprint"
	"approvalbot/internal/ledger"
	"approvalbot/internal/ledger/names"
)

// maxPeople is how many people an answered row has room for, which is more than the highest quorum.
const maxPeople = 22

// RecordChange records a change that an operator has made in the chat.
func (b *Broker) RecordChange(by ask.Actor, c ledger.Change) {
	b.Journal.Name(names.Actor(b.StoredKey, by.ID, by.Name))
	c.By = by.ID
	b.Journal.Change(b.StoredKey, c)
}

func (b *Broker) approvalRef(id fingerprint.ID) string { return b.key.Sum("approval", id[:]).String() }

func (b *Broker) askedRow(e *entry, a ask.Ask) ledger.Row {
	r := e.request
	session := sessionRef(r.Source, b.StoredKey)
	row := ledger.Row{
		Event:              ledger.Asked,
		Provider:           r.Provider.Name,
		Tool:               string(r.Snapshot.Tool),
		Rule:               r.Snapshot.Hints.Gravest(),
		Segments:           r.Snapshot.Segments,
		Mode:               "auto",
		AskedAt:            ledger.Time(e.askedAt),
		ApprovalRef:        b.approvalRef(a.Signer.ID),
		HostRef:            names.HostRef(b.StoredKey, r.Origin.Host),
		SessionRef:         session.String(),
		TurnRef:            b.StoredKey.Sum("turn", session[:], []byte(r.Turn)).String(),
		RequestRef:         b.key.Sum("name", a.Signer.ID[:], []byte(r.Name)).String(),
		RequestFingerprint: a.Signer.Request.String(),
		DisplayFingerprint: a.Signer.Display.String(),
		RedactionFlags:     e.face.Card.Redactions(r.Snapshot),
	}
	row.Action, row.TargetShape = r.Snapshot.Tool.Labels()
	if r.Snapshot.IsHeld() {
		row.Origin = ledger.GuardOrigin
	}
	if r.Snapshot.IsAppeal() {
		row.Origin = ledger.AppealOrigin
	}
	if r.Snapshot.Ruled {
		row.Rule = ledger.UserRule
	}
	if e.face.Card.Code != "" {
		row.CodeRef = names.CodeRef(b.StoredKey, e.face.Card.Code)
	}
	if target := r.SSH; target != "" {
		row.SSHRef = names.HostRef(b.StoredKey, target)
	}
	if len(a.Cards) > 0 {
		row.Mode = "interactive"
		row.DisplayedFields = []string{"provider", "action", "target_shape", "summary", "cwd_hint", "risk_hints"}
	}
	return row
}

// recordAsked keeps the asked row, and the name behind its reference.
func (b *Broker) recordAsked(e *entry, asked ledger.Row) {
	b.Journal.Name(names.Host(b.StoredKey, e.request.Origin.Host))
	b.Journal.Record(e.id().String(), asked)
}

// recordAnswered keeps the answered row, and the names behind its references.
func (b *Broker) recordAnswered(e *entry, a ask.Ask, asked ledger.Row) {
	o := a.Outcome
	row := asked.Answer(ledger.EndingOf(o.Ending), o.At, a.DisplayedAt)
	row.Scope = string(o.Scope)
	if o.Ending == action.AlreadyAllowed {
		row.YesRef = b.approvalRef(o.Yes)
	}
	if o.Ending == action.Repeated {
		row.YesRef = e.grantRef
	}
	if len(a.Cards) > 0 {
		row.ClosingHash = ledger.ClosingHash(b.StoredKey, e.face.Card.Text.String(), e.face.ClosingLine(a))
	}
	for _, actor := range a.Deciders() {
		row.ActorRef = names.ActorRef(b.StoredKey, actor.ID) // the last is the one who settled it
		row.ActorRefs = append(row.ActorRefs, row.ActorRef)
		b.Journal.Name(names.Actor(b.StoredKey, actor.ID, actor.Name))
	}
	row.ApprovalsNeeded = max(1, a.Route.Quorum)
	short := a.ShortYeses()
	for _, actor := range short[:min(len(short), maxPeople-len(row.ActorRefs))] {
		row.ShortYesRefs = append(row.ShortYesRefs, names.ActorRef(b.StoredKey, actor.ID))
		b.Journal.Name(names.Actor(b.StoredKey, actor.ID, actor.Name))
	}
	// An asker chooses its target, so only an operator's answer may add one to the names.
	if e.request.SSH != "" && o.By.ID != 0 {
		b.Journal.Name(names.Host(b.StoredKey, e.request.SSH))
	}
	b.Journal.Record(e.id().String(), row)

	if o.Ending == action.Refused {
		b.Log.Warn().Str("why", o.Reason).Msg("request refused")
	}
	b.Log.Info().
		Str("provider", row.Provider).
		Str("tool", row.Tool).
		Str("outcome", row.Outcome).
		Str("reason", row.Reason).
		Int64("latency_ms", *row.LatencyMS).
		Msg("request settled")
}
