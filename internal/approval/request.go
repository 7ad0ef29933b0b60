package approval

import (
	"context"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/approval/ask"
	"approvalbot/internal/approval/routing"
	"approvalbot/internal/fingerprint"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/reach"
	"approvalbot/internal/inspect/ruling"
	"approvalbot/internal/inspect/sshname"
	"approvalbot/internal/snapshot"
)

// A Request is one ask.
type Request struct {
	action.Prompt
	Snapshot snapshot.Snapshot
	SSH      string // the host that it would run on, if that is not the asker

	Code    string        // on its card; if empty, a new one
	Timeout time.Duration // if zero, the broker's
	// Admitted, if set, is called once the broker holds the request, or has settled it.
	Admitted func()
	// Confirm reports whether the client still finds the context that it sent.
	// A client that does not withdraws the request as Changed.
	Confirm     func(context.Context) bool
	pins        []byte
	deed        []byte
	contextSize int

	Editing ask.Editing

	Parks   bool     // the asker stays for as long as the agent's own prompt is up
	Resumes *Parking // the parked request that this one asks anew, if any

	Live     bool   // a person can answer at the terminal while we wait
	Headless bool   // the agent is known to have no terminal, and takes no decision for a refusal
	EndsTurn bool   // a stop would end the agent's turn
	Refusal  string // why it is refused unseen, if it is

	ruledOut bool // a rule denies it
}

// NewRequest returns the ask for an action. It, and any grant for its repeats, is bound to the report.
func NewRequest(a *action.Action, report project.Report, show snapshot.Show) (*Request, error) {
	found := report.Context()
	s, err := snapshot.Of(a, found, show)
	r := &Request{Prompt: a.Prompt, Snapshot: s, SSH: sshname.Host(a.SSH), pins: action.Digest(report), contextSize: len(report)}
	r.deed = s.Deed(a, found)
	if a.Appeal != action.NoAppeal {
		r.Snapshot = s.Appealed(a, show)
		r.Call = nil // it has not started
	}
	if known, _ := found.Get(); known.Loss != nil { // a loss and its copy do not tell one request from another
		known.Loss = nil
		r.pins = action.Digest(project.NewReport(project.Known(known)))
	}
	return r, err
}

// Unreadable stands in for a request that could not be read. It is refused, and so accounted for.
func Unreadable(provider action.Provider, why error) *Request {
	r := &Request{Snapshot: snapshot.Snapshot{Provider: provider, Tool: action.Other}, Refusal: why.Error()}
	r.Provider = provider
	return r
}

// Hold marks r as a call that the guard has stopped. One that waits in its hook has no prompt that
// could be answered meanwhile, and has not started, so the end of a like call says nothing of it.
func (r *Request) Hold(why ruling.Ruling, inHook bool) {
	r.Snapshot = r.Snapshot.Held(why, inHook)
	r.ruledOut = why.Verdict == ruling.Deny
	if inHook {
		r.Live = false
		r.Call = nil
	}
}

// MarkEdit marks r as an operator's command in the place of a call. It offers no grant, and ends when that call does.
func (r *Request) MarkEdit(call []byte) {
	r.Edited = true
	r.Call = call
	r.Snapshot.Notes |= action.IsEdit
	r.Snapshot.Repeatable = false
	r.Snapshot.Reach = reach.Reach{}
}

// hasTerminal reports whether r can be handed back. A held call can be only to a prompt, and no prompt shows an edit.
func (r *Request) hasTerminal() bool {
	lacksPrompt := r.Snapshot.Hold.InHook || r.Snapshot.IsHeld() && r.Headless
	return r.Provider != action.Exec && !lacksPrompt && !r.Edited
}

// size is about what an open request holds. Many short values weigh more than their text.
func (r *Request) size() int {
	const entry = 128
	return len(r.Canonical) + r.contextSize + entry*max(0, len(r.Snapshot.Target)-1)
}

func (r *Request) fingerprint(key fingerprint.Key) fingerprint.Keyed {
	session := sessionRef(r.Source, key)
	return key.Sum("request", session[:], r.Canonical, r.pins)
}

// sessionRef names the session under key. Sessions of different hosts never share one.
func sessionRef(s action.Source, key fingerprint.Key) fingerprint.Keyed {
	where := "local"
	if s.Origin.Remote {
		where = "remote"
	}
	return key.Ref("session", where, s.Origin.Host, s.Provider.Name, s.Session)
}

func doerRef(s action.Source, key fingerprint.Key) fingerprint.Keyed {
	session := sessionRef(s, key)
	return key.Sum("doer", session[:], []byte(s.Agent))
}

func subjectOf(from action.Source, directory string) routing.Subject {
	return routing.Subject{Host: from.Origin.Host, Provider: from.Provider.Name, Folders: []string{directory}}
}

// Subject returns what the request's route may depend on.
func (r *Request) Subject() routing.Subject {
	s := r.Snapshot
	subject := subjectOf(r.Source, s.Directory.Raw)
	if len(s.Folders) > 0 {
		subject.Folders = s.Folders
	}
	subject.Targets = s.Targets
	subject.Hints = s.Hints
	subject.Unread = s.IsUnread()
	return subject
}
