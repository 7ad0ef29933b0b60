package opencode

import (
	"github.com/go-json-experiment/json"

	"approvalbot/internal/action"
)

// An event is all that we read of a payload that takes no answer. Its JSON is such a payload again.
type event struct {
	Name      string `json:"type"`
	Directory string `json:"directory"`
	Run       string `json:"run,omitzero"`
	Session   struct {
		Parent string `json:"parentID"`
	} `json:"session"`
	Body struct {
		Session string `json:"sessionID"`
		Tool    string `json:"tool,omitzero"`
		Status  struct {
			Type string `json:"type"`
		} `json:"status"`
		Error struct {
			Name string `json:"name"`
		} `json:"error"`
	} `json:"data"`
}

func (p *payload) event() event {
	e := event{Name: p.name, Directory: p.base, Run: p.Get("run").Text()}
	e.Session.Parent = p.parent()
	e.Body.Session = p.session()
	e.Body.Tool = p.body.Get("tool").Text()
	e.Body.Status.Type = p.body.Get("status").Get("type").Text()
	e.Body.Error.Name = p.body.Get("error").Get("name").Text()
	return e
}

// slim keeps an event's text, such as an error's message, on the agent's machine.
func slim(data []byte, _ bool) (slim []byte, isEvent bool) {
	if isRequest(data) {
		return nil, false
	}
	p, err := parse(data)
	if err != nil {
		return nil, false
	}
	slim, err = json.Marshal(p.event())
	return slim, err == nil
}

// report returns nil for an event that means nothing here.
func (e event) report() *action.Event {
	kind, ok := e.kind()
	if !ok || e.Body.Session == "" {
		return nil
	}
	own, _ := builtinOf(e.Body.Tool)
	return &action.Event{Source: source(e.Run, e.Body.Session, e.Session.Parent), Kind: kind, Directory: e.Directory, Edits: own.permission == "edit"}
}

func (e event) kind() (kind action.EventKind, ok bool) {
	switch e.Name {
	case "session.status":
		return action.TurnStarted, e.Body.Status.Type == "busy"
	case "session.execution.started":
		return action.TurnStarted, true
	case "tool.execute.before":
		return action.CallsStarting, true
	case "session.idle", "session.execution.succeeded":
		return action.TurnEnded, true
	case "session.error":
		if e.Body.Error.Name == "MessageAbortedError" {
			return action.Interrupted, true
		}
		return action.TurnFailed, true
	case "session.execution.failed":
		return action.TurnFailed, true
	case "session.execution.interrupted":
		return action.Interrupted, true
	case "session.deleted", "plugin.stopped":
		return action.SessionEnded, e.Session.Parent == ""
	case "form.created": // a question of OpenCode 2, which no plugin can answer
		return action.Waiting, true
	}
	return 0, false
}
