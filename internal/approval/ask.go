package approval

import (
	"context"
	"strconv"
	"time"

	"approvalbot/internal/fingerprint"
	"approvalbot/internal/ledger"
	"approvalbot/internal/render"
	"approvalbot/internal/snapshot"
)

// An ask is a request on its way to a verdict.
type ask struct {
	id          fingerprint.ID
	request     *Request
	fingerprint fingerprint.Keyed
	agent       fingerprint.Keyed
	call        fingerprint.Keyed
	repeat      fingerprint.Keyed
	card        render.Card
	display     fingerprint.Display
	asked       time.Time
	deadline    time.Time
	asker       context.Context
	waiting     context.Context // ends when the ask settles
	stop        context.CancelFunc

	session   *session
	copies    []*copyOf
	parked    []answer
	quiz      quiz
	displayed time.Time
	verdict   Verdict
	by        Actor
	settled   time.Time
}

func (b *Broker) newAsk(ctx context.Context, r *Request) *ask {
	a := &ask{id: fingerprint.NewID(), request: r, fingerprint: r.fingerprint(b.key), asked: time.Now(), asker: ctx}
	a.call, a.repeat = b.key.Sum("call", r.Call), b.key.Sum("repeat", r.Repeat)
	a.agent = b.key.Ref("agent", r.Agent)
	a.deadline = a.asked.Add(b.Timeout)
	a.card = render.NewCard(r.Snapshot, render.Heading{Host: r.Origin.Host, Session: r.Session, Until: a.deadline})
	a.display = fingerprint.OfText(a.card.Text.String())
	a.waiting, a.stop = context.WithCancel(context.Background())
	return a
}

func (a *ask) hasTerminal() bool { return a.request.Provider != snapshot.Exec }

// words says what happened. A deny can lose a race with the terminal, so then
// the card claims only that it was sent.
func (a *ask) words() string {
	switch e := a.verdict.Ending; {
	case e == Denied && a.request.Raced:
		return "Denied from here: deny sent"
	case e == Answered:
		return e.Error() + a.quiz.summary()
	default:
		return e.Error()
	}
}

func (b *Broker) askedRow(a *ask) ledger.Row {
	r, s := a.request, a.request.Snapshot
	session := r.ref(b.StoredKey)
	row := ledger.Row{
		Event: ledger.Asked, Provider: r.Provider.Name, Tool: string(s.Tool), Rule: s.Hints.Gravest(), Segments: s.Segments,
		Mode: "interactive", AskedAt: ledger.Time(a.asked),
		ApprovalRef:        b.key.Sum("approval", a.id[:]).String(),
		SessionRef:         session.String(),
		TurnRef:            b.StoredKey.Sum("turn", session[:], []byte(r.Turn)).String(),
		RequestRef:         b.key.Sum("name", a.id[:], []byte(r.Name)).String(),
		RequestFingerprint: a.fingerprint.String(),
		DisplayFingerprint: a.display.String(),
		RedactionFlags:     a.card.Redactions(s),
		DisplayedFields:    []string{"provider", "action", "target_shape", "summary", "cwd_hint", "risk_hints"},
	}
	row.Action, row.TargetShape = s.Tool.Action()
	if len(a.copies) == 0 {
		row.Mode, row.DisplayedFields = "auto", nil
	}
	return row
}

func (b *Broker) answeredRow(a *ask, asked ledger.Row) ledger.Row {
	row := asked.Answer(a.verdict.Ending.labels(), a.settled, a.displayed)
	if a.by.ID != 0 {
		row.ActorRef = b.StoredKey.Ref("actor", strconv.FormatInt(a.by.ID, 10)).String()
	}
	return row
}
