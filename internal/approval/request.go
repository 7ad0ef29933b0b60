package approval

import (
	"context"
	"crypto/sha256"
	"time"

	"approvalbot/internal/approval/routing"
	"approvalbot/internal/fingerprint"
	"approvalbot/internal/snapshot"
)

// An Origin is the machine that asks. The daemon sets it; no client can.
type Origin struct {
	Host   string
	Remote bool
}

// A Source names the agent behind a request or an event.
type Source struct {
	Origin   Origin
	Provider snapshot.Provider
	Session  string
	Agent    string // a subagent, whose turns are its own
}

// A Request is one ask.
type Request struct {
	Source
	Turn      string
	Name      string // the asker's own id for the request, if it has one
	Canonical []byte // all of the request
	Snapshot  snapshot.Snapshot
	SSH       string // the host that it would run on, if that is not the asker

	Call   []byte // a Digest of the tool and its input, as later events will name them
	Repeat []byte // a Digest of what must be equal for a session grant to cover it; nil if none may

	Code    string        // on its card; if empty, a new one
	Timeout time.Duration // if zero, the broker's
	// Confirm, if set, reports whether the client still finds the context that it sent.
	// A client that does not withdraws the request as Changed.
	Confirm     func(context.Context) bool
	pins        []byte
	contextSize int

	Parks   bool     // the asker stays for as long as the agent's own prompt is up
	Resumes *Parking // the parked request that this one asks anew, if any

	Raced        bool   // the terminal may answer without our knowing at once
	Live         bool   // a person can answer at the terminal while we wait
	Headless     bool   // the agent is known to have no terminal, and takes no decision for a refusal
	TerminalOnly bool   // it cannot be answered from a phone
	Refusal      string // why it is refused unseen, if it is
}

// Unreadable stands in for a request that could not be read. It is refused, and so accounted for.
func Unreadable(provider snapshot.Provider, why error) *Request {
	return &Request{Source: Source{Provider: provider}, Snapshot: snapshot.Snapshot{Provider: provider, Tool: snapshot.Other}, Refusal: why.Error()}
}

// Pin binds r, and any grant for its repeats, to the encoded context that it was read with.
func (r *Request) Pin(context []byte) {
	r.pins = Digest(context)
	r.contextSize = len(context)
}

// size is about what an open request holds. Many short values weigh more than their text.
func (r *Request) size() int {
	const entry = 128
	return len(r.Canonical) + r.contextSize + entry*max(0, len(r.Snapshot.Target)-1)
}

// Digest shortens a value that is only ever compared.
func Digest(value []byte) []byte {
	sum := sha256.Sum256(value)
	return sum[:]
}

// An Input is what a payload turned out to be. Both fields are nil for a payload
// that needs nothing.
type Input struct {
	Request *Request
	Event   *Event
}

func (r *Request) fingerprint(key fingerprint.Key) fingerprint.Keyed {
	session := r.ref(key)
	return key.Sum("request", session[:], r.Canonical, r.pins)
}

// ref names the session under key. Sessions of different hosts never share one.
func (s Source) ref(key fingerprint.Key) fingerprint.Keyed {
	where := "local"
	if s.Origin.Remote {
		where = "remote"
	}
	return key.Ref("session", where, s.Origin.Host, s.Provider.Name, s.Session)
}

func (s Source) subject(directory string) routing.Subject {
	return routing.Subject{Host: s.Origin.Host, Provider: s.Provider.Name, Directory: directory}
}

// Subject returns what the request's route may depend on.
func (r *Request) Subject() routing.Subject {
	subject := r.subject(r.Snapshot.Directory.Raw)
	subject.SSH = r.SSH
	subject.Hints = r.Snapshot.Hints
	return subject
}
