package payload

import (
	"cmp"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/strictjson"
	"approvalbot/internal/wire"
)

// AppKind is the kind of connection that carries one AppRequest.
const AppKind wire.Kind = "codex-app"

// The app-server's requests that need a person.
const (
	commandMethod     = "item/commandExecution/requestApproval"
	patchMethod       = "item/fileChange/requestApproval"
	permissionsMethod = "item/permissions/requestApproval"
	elicitationMethod = "mcpServer/elicitation/request"
	questionMethod    = "item/tool/requestUserInput"
)

// FailedMethod stands for a thread that has stopped on an error, of which no hook tells.
const FailedMethod = "thread/status/changed"

// ClosedMethod stands for a thread that the server has unloaded.
const ClosedMethod = "thread/closed"

// An AppRequest is a request of the app-server, with what its sender has to add
// from other messages.
type AppRequest struct {
	Name      string         `json:"name"` // the connection and the request's id
	Method    string         `json:"method"`
	Params    jsontext.Value `json:"params"`
	Directory string         `json:"cwd"`              // the thread's
	Changes   jsontext.Value `json:"changes,omitzero"` // of the item that a patch request names
}

// An AppReply is what to tell the app-server.
type AppReply struct {
	Steer  string         `json:"steer,omitzero"` // sent to the model first, since a refusal carries no message
	Result jsontext.Value `json:"result"`
}

// appRequest is a parsed AppRequest.
type appRequest struct {
	strictjson.Object
	method string
	params strictjson.Object
}

func parseApp(data []byte) (appRequest, error) {
	o, err := strictjson.ParseObject(data)
	if err != nil {
		return appRequest{}, err
	}
	params, err := o.Get("params").Object()
	return appRequest{Object: o, method: o.Get("method").Text(), params: params}, err
}

func (a appRequest) source() action.Source {
	return action.Source{Provider: Provider, Session: a.params.Get("threadId").Text()}
}

// directory returns the request's own, or else its thread's.
func (a appRequest) directory() string {
	return cmp.Or(a.params.Get("cwd").Text(), a.Get("cwd").Text())
}

// stableParams returns those that stay the same when a request is made again.
func (a appRequest) stableParams() strictjson.Object {
	return a.params.Without("threadId", "turnId", "itemId", "approvalId", "startedAtMs")
}

// repeatedParams returns those that an exact repeat must share. The reason for a shell call is only prose.
func (a appRequest) repeatedParams() strictjson.Object {
	if a.method == commandMethod && a.params.Get("networkApprovalContext").IsNull() {
		return a.stableParams().Without("reason")
	}
	return a.stableParams()
}

// Handles reports whether method is one that ReadApp may make a request of.
// Any reply settles a request on a shared server, so others must go unanswered.
func Handles(method string) bool {
	switch method {
	case commandMethod, patchMethod, permissionsMethod, elicitationMethod, questionMethod:
		return true
	}
	return false
}

// ReadApp reads an encoded AppRequest.
func ReadApp(data []byte) (action.Input, error) {
	a, err := parseApp(data)
	if err != nil {
		return action.Input{}, err
	}
	if a.method == FailedMethod {
		failed := &action.Event{Source: a.source(), Kind: action.TurnFailed, Directory: a.Get("cwd").Text()}
		return action.Input{Event: failed}, nil
	}
	if a.method == ClosedMethod {
		return action.Input{Event: &action.Event{Source: a.source(), Kind: action.SessionEnded}}, nil
	}
	if !Handles(a.method) {
		return action.Input{}, nil
	}
	b, terminalOnly, err := a.describe()
	if err != nil {
		return action.Input{}, err
	}
	repeat := fmt.Appendf(nil, "%q %q %s %s", a.directory(), a.method, a.repeatedParams().Canonical(), a.Get("changes").Canonical())
	b.Turn = a.params.Get("turnId").Text()
	b.Name = a.Get("name").Text()
	b.Canonical = a.Canonical()
	b.Repeat = action.Digest(repeat)
	b.Raced = true
	b.TerminalOnly = terminalOnly
	b.Bound(b.Name)
	return action.Input{Action: b}, nil
}
