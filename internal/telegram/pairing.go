package telegram

import (
	"crypto/rand"
	"time"

	"approvalbot/internal/approval"
	"approvalbot/internal/fingerprint"
	"approvalbot/internal/render"
)

// PairingLife is how long a pairing link works.
const PairingLife = 10 * time.Minute

// A Pairing is a link that makes its first user an operator.
type Pairing struct {
	code    string
	expires time.Time
	used    bool // only the one goroutine that handles updates reads or writes it
	admit   func(approval.Actor) error
}

// NewPairing returns a pairing that calls admit for the first person to open its link.
func NewPairing(admit func(approval.Actor) error) *Pairing {
	return &Pairing{code: rand.Text(), expires: time.Now().Add(PairingLife).Round(0), admit: admit}
}

// Link returns the link. It is a credential: show it on a terminal, never in a log.
func (p *Pairing) Link(botName string) string { return "https://t.me/" + botName + "?start=" + p.code }

// redeem reports whether code was this pairing's.
func (p *Pairing) redeem(code string, by approval.Actor, respond func(render.Text)) bool {
	if p == nil || p.used || !fingerprint.SameToken(code, p.code) {
		return false
	}
	switch p.used = true; {
	case time.Now().After(p.expires):
		respond(render.Say("This link has expired. Run approvalbot setup for a new one."))
	case p.admit(by) != nil:
		respond(render.Say("The pairing could not be stored. The terminal says why."))
	default:
		respond(render.Say("Paired. Requests will arrive here. /help says how to answer them."))
	}
	return true
}
