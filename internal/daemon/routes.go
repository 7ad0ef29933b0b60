package daemon

import (
	"fmt"

	"approvalbot/internal/approval"
	"approvalbot/internal/providers"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/argv"
	"approvalbot/internal/snapshot"
	"approvalbot/internal/wire"
)

// A route is one kind of connection that carries a payload, with its provider.
type route struct {
	agent.Connection
	provider snapshot.Provider
}

func routeOf(kind wire.Kind) (route, bool) {
	if kind == wire.Exec {
		return route{Connection: argv.Connection(), provider: snapshot.Exec}, true
	}
	for _, a := range providers.Agents() {
		for _, connection := range a.Connections {
			if connection.Kind == kind {
				return route{Connection: connection, provider: a.Provider()}, true
			}
		}
	}
	return route{}, false
}

// read makes an input of a payload. A request that cannot be shown becomes one
// that is refused, so that it is still accounted for.
func (r route) read(hello wire.Hello, payload []byte, scene snapshot.Scene) (approval.Input, error) {
	if hello.Oversized {
		return r.readStart(payload)
	}
	in, err := r.Read(payload, scene)
	if err != nil {
		return r.unreadable(payload, err)
	}
	if in.Request != nil {
		in.Request.Headless = hello.Headless
	}
	return in, nil
}

// readStart reads the start of a payload past the limit. That can be enough for an event.
func (r route) readStart(start []byte) (approval.Input, error) {
	if r.Slim != nil {
		if slim, isEvent := r.Slim(start, true); isEvent {
			return r.Read(slim, snapshot.Scene{})
		}
	}
	return r.unreadable(start, wire.ErrOversized)
}

func (r route) unreadable(payload []byte, why error) (approval.Input, error) {
	if r.IsRequest != nil && !r.IsRequest(payload) {
		return approval.Input{}, why
	}
	return approval.Input{Request: approval.Unreadable(r.provider, why)}, nil
}

// Read reads a payload as the daemon would.
func Read(kind wire.Kind, payload []byte, scene snapshot.Scene) (approval.Input, error) {
	r, ok := routeOf(kind)
	if !ok {
		return approval.Input{}, fmt.Errorf("no provider reads payloads of the kind %q", kind)
	}
	return r.Read(payload, scene)
}
