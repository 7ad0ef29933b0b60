package daemon

import (
	"cmp"
	"encoding/hex"

	"approvalbot/internal/action"
	"approvalbot/internal/approval"
	"approvalbot/internal/config"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/ruling"
	"approvalbot/internal/providers"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/argv"
	"approvalbot/internal/snapshot"
	"approvalbot/internal/wire"
)

// A route is one kind of connection that carries a payload, with its provider.
type route struct {
	agent.Connection
	provider action.Provider
	inHook   bool // it carries the calls that the guard stops in their hook
}

func routeOf(kind wire.Kind) (route, bool) {
	if kind == wire.Exec {
		return route{Connection: argv.Connection(), provider: action.Exec}, true
	}
	for _, a := range providers.Agents() {
		for _, connection := range a.Connections {
			if connection.Kind == kind {
				inHook := a.Hook != nil && a.Hook.Guard != nil && a.Hook.Guard.Kind == kind
				return route{Connection: connection, provider: a.Provider(), inHook: inHook}, true
			}
		}
	}
	return route{}, false
}

// An input is what a payload turned out to be. Both fields are nil for one that needs nothing.
type input struct {
	request *approval.Request
	event   *action.Event
}

// read makes an input of a payload, and adds what the guard says of it.
func (r route) read(hello wire.Hello, payload []byte, report project.Report, show snapshot.Show) (input, error) {
	in, err := r.readPlain(hello, payload, report, show)
	ruled := cmp.Or(hello.Ruling, &ruling.Ruling{})
	switch {
	case in.event != nil:
		in.event.Copied = ruled.Verdict == ruling.Copy
		in.event.Guarded = hello.Ruling != nil
	case in.request != nil && (r.inHook || ruled.Verdict == ruling.Ask || ruled.Verdict == ruling.Deny):
		in.request.Hold(*ruled, r.inHook || in.request.Snapshot.IsAppeal())
	}
	return in, err
}

// readPlain makes an input of a payload. A request that cannot be shown becomes one
// that is refused, so that it is still accounted for.
func (r route) readPlain(hello wire.Hello, payload []byte, report project.Report, show snapshot.Show) (input, error) {
	if hello.Oversized {
		return r.unreadable(payload, wire.ErrOversized)
	}
	in, err := r.Read(payload)
	if err != nil {
		return r.unreadable(payload, err)
	}
	if in.Action == nil {
		return input{event: in.Event}, nil
	}
	request, err := approval.NewRequest(in.Action, report, show)
	if err != nil {
		return r.unreadable(payload, err)
	}
	request.Live = request.Raced && hello.Attended
	if hello.IsEdit {
		call, _ := hex.DecodeString(hello.Replaces) // a wrong one names no call
		request.MarkEdit(call)
	}
	request.EndsTurn = r.EndsTurn != nil && r.EndsTurn(request.Prompt)
	request.Headless = hello.Headless
	return input{request: request}, nil
}

func (r route) unreadable(payload []byte, why error) (input, error) {
	if r.IsRequest != nil && !r.IsRequest(payload) {
		return input{}, why
	}
	return input{request: approval.Unreadable(r.provider, why)}, nil
}

// ShowOf returns what the settings let a card hold.
func ShowOf(s config.Settings) snapshot.Show {
	return snapshot.Show{DiffFirst: s.DiffOnCard, NoTasks: !s.ShowTasks, Reason: s.ShowReason}
}
