package opencode

import (
	"github.com/go-json-experiment/json"

	"approvalbot/internal/approval"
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
func (e event) report() *approval.Event {
	kind, ok := e.kind()
	if !ok || e.Body.Session == "" {
		return nil
	}
	return &approval.Event{Source: source(e.Run, e.Body.Session, e.Session.Parent), Kind: kind, Directory: e.Directory}
}

func (e event) kind() (kind approval.EventKind, ok bool) {
	switch e.Name {
	case "session.status":
		return approval.TurnStarted, e.Body.Status.Type == "busy"
	case "session.execution.started":
		return approval.TurnStarted, true
	case "session.idle", "session.execution.succeeded":
		return approval.TurnEnded, true
	case "session.error":
		if e.Body.Error.Name == "MessageAbortedError" {
			return approval.Interrupted, true
		}
		return approval.TurnFailed, true
	case "session.execution.failed":
		return approval.TurnFailed, true
	case "session.execution.interrupted":
		return approval.Interrupted, true
	case "session.deleted", "plugin.stopped":
		return approval.SessionEnded, e.Session.Parent == ""
	case "form.created": // a question of OpenCode 2, which no plugin can answer
		return approval.Waiting, true
	}
	return 0, false
}
