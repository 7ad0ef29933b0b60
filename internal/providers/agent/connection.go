package agent

import (
	"context"
	"sync"

	"github.com/rs/zerolog"

	"approvalbot/internal/action"
	"approvalbot/internal/config"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/wire"
)

// A Connection says how the daemon reads one kind of payload, and replies to it.
type Connection struct {
	Kind wire.Kind
	Read Reader

	// IsRequest reports whether a payload that Read refused, or that was cut off,
	// began as a request. If it is nil, every such payload counts as one.
	IsRequest func(payload []byte) bool
	// Reply returns the bytes for the agent. None means no decision.
	Reply func(action.Prompt, action.Verdict) []byte
	// EndsTurn reports whether the Reply to a verdict that stops ends the agent's turn. It is nil if that is never so.
	EndsTurn func(action.Prompt) bool
	// YieldsToAttachment drops a request whose session the agent's Attachment
	// serves, so that a prompt that arrives both ways gets one card.
	YieldsToAttachment bool
}

// OfMainAgent is the EndsTurn of an agent in which a subagent's stop ends only that subagent.
func OfMainAgent(p action.Prompt) bool { return p.Agent == "" }

// A Reader makes an action, an event or nothing of a payload. Its errors quote none of it.
type Reader func(payload []byte) (action.Input, error)

// A Slimmer reduces an event to the few members that Read needs, and reports false
// for any other payload. cutOff says that it is given only the payload's start.
type Slimmer func(payload []byte, cutOff bool) (slim []byte, isEvent bool)

// A Hook is what approvalbot hook needs to know on the agent's machine.
type Hook struct {
	// Kind is that of the Connection which takes the hook's payloads.
	Kind wire.Kind
	// Read is that Connection's.
	Read Reader

	// Slim is nil if every payload is a request.
	Slim Slimmer
	// Headless reports whether the agent behind a request is known to have no
	// terminal. It is nil if that is never known.
	Headless func(payload []byte) bool
	// InTerminal reports whether the agent that started this process runs in a
	// terminal. It is nil if the agent does not say.
	InTerminal func() bool
	// WatchTerminal follows the agent's own prompt for a payload. It is nil, or
	// returns nil, where that prompt cannot be answered while the hook waits.
	WatchTerminal func(payload []byte) Terminal

	// KeepGuard returns the reply to an event that would end the guard, and else nil. It is nil if there is no such event.
	KeepGuard func(ctx context.Context, payload []byte) []byte
	// Rewriter is nil if the agent cannot take a new command.
	Rewriter *Rewriter
	// Guard is nil if the agent's calls cannot be held.
	Guard *Guard
}

// A Rewriter puts an operator's command in the place of an agent's.
type Rewriter struct {
	// Rewrite returns a request or a held call with a new command.
	Rewrite func(payload []byte, command string) []byte
	// Ran returns the reply to the end of an edited request's call, which tells the model what ran.
	Ran func(event []byte) []byte
}

// A Guard is what approvalbot hook --guard needs to know to hold an agent's tool calls.
type Guard struct {
	// Kind is that of the Connection which takes a held call. Its Read makes an action of any tool call.
	Kind wire.Kind
	// Read is that Connection's. A payload of which it makes no action is handled as without the guard.
	Read Reader
	// Refuse returns the reply that keeps a call from running, with a reason for the model.
	Refuse func(reason string) []byte
	// Stop is Refuse that also ends the turn. It is nil where no reply can.
	Stop func(reason string) []byte
	// Prompt returns the reply that raises the agent's own prompt. It is nil, or returns nil, where there is none.
	// The action is nil if the call could not be read.
	Prompt func(a *action.Action, reason string) []byte
	// Appeals takes a call that the agent's auto mode has refused, and its retry. It is nil where the agent reports none.
	Appeals *Connection
}

// A Terminal is an agent's own prompt for one request. What it says can
// withdraw the request, and never decide it.
type Terminal interface {
	// Answered reports whether a person has answered there. It does not block.
	Answered() bool
	// Refused reports whether the answer that Answered has found is known to be a no.
	Refused() bool
	Close()
}

// An Attachment is a lasting connection to a server that the agent runs. serve
// keeps it up on the daemon's machine, and connect on any other.
type Attachment struct {
	// Kind is that of the connection on which it reports the sessions that it serves.
	Kind wire.Kind
	// Server is what status calls the agent's server.
	Server string
	// Run attaches whenever that server runs, until ctx ends.
	Run func(ctx context.Context, settings config.Settings, survey Surveyor, log zerolog.Logger)
}

// A Surveyor starts a watch for one request.
type Surveyor func() Watch

// A Watch follows one request on the agent's machine.
type Watch interface {
	// Look returns the request's context. It returns the same bytes for as long as a card that shows them holds.
	Look(project.Subject) project.Report
	// Denied says that the request will not run.
	Denied()
}

// Follow gives a call a watch of its own. The payload is read once, when it is first needed.
func (start Surveyor) Follow(call *wire.Call, read Reader) {
	payload := call.Payload
	subject := sync.OnceValue(func() project.Subject { return SubjectOf(read, payload) })
	watch := start()
	call.Survey = func() project.Report { return watch.Look(subject()) }
	call.OnDenied = watch.Denied
}

// SubjectOf returns what is to be surveyed for a payload, which is nothing if that cannot be read.
func SubjectOf(read Reader, payload []byte) project.Subject {
	in, err := read(payload)
	if err != nil || in.Action == nil {
		return project.Subject{}
	}
	return in.Action.Subject()
}
