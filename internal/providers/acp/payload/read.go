package payload

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"approvalbot/internal/approval"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/strictjson"
	"approvalbot/internal/snapshot"
)

// The kinds of option that we may pick.
const (
	allowOnce  = "allow_once"
	rejectOnce = "reject_once"
)

var events = map[Event]approval.EventKind{
	TurnStarted:  approval.TurnStarted,
	TurnEnded:    approval.TurnEnded,
	TurnFailed:   approval.TurnFailed,
	Interrupted:  approval.Interrupted,
	SessionEnded: approval.SessionEnded,
}

// open reads an envelope strictly. Its errors quote none of it.
func open(data []byte) (e Envelope, err error) {
	whole, err := strictjson.Parse(data)
	if err != nil {
		return e, err
	}
	if json.Unmarshal(whole.Raw(), &e) != nil {
		return e, errors.New("this is not a JSON object with the params of session/request_permission")
	}
	return e, nil
}

func (e Envelope) params() (p Params, err error) {
	if json.Unmarshal(e.Params, &p) != nil || p.ToolCall.ID == "" {
		return p, errors.New(`"params" must be those of session/request_permission, with "sessionId", "options" and "toolCall"`)
	}
	return p, nil
}

// source puts the run first, since a card shows the end of a session's name.
func (e Envelope) source(sessionID string) approval.Source {
	source := approval.Source{Provider: dialectOf(e.Agent).provider()}
	if sessionID != "" {
		source.Session = e.Run + sessionID
	}
	return source
}

// Read reads an Envelope.
func Read(data []byte, scene snapshot.Scene) (approval.Input, error) {
	e, err := open(data)
	if err != nil {
		return approval.Input{}, err
	}
	if e.Event != "" {
		return approval.Input{Event: e.event()}, nil
	}
	p, err := e.params()
	if err != nil {
		return approval.Input{}, err
	}
	c, err := readCall(e, p.ToolCall)
	if err != nil {
		return approval.Input{}, err
	}
	source := e.source(p.SessionID)
	b := snapshot.New(source.Provider, c.tool, c.directory, scene)
	b.Bound(p.SessionID, c.name)
	c.describe(b)
	s, err := b.Build()
	if err != nil {
		return approval.Input{}, err
	}
	_, canAllow := p.option(allowOnce)
	_, canReject := p.option(rejectOnce)
	return approval.Input{Request: &approval.Request{
		Source:       source,
		Turn:         e.Turn,
		Canonical:    data,
		Snapshot:     s,
		Repeat:       c.repeat(),
		Raced:        true,
		Live:         true,
		TerminalOnly: c.editorOnly || !canAllow || !canReject,
	}}, nil
}

// event returns nil for one that a later release has added.
func (e Envelope) event() *approval.Event {
	kind, known := events[e.Event]
	if !known {
		return nil
	}
	return &approval.Event{Source: e.source(e.Session), Kind: kind, Turn: e.Turn, Directory: e.Directory}
}

// Subject says what a request is about.
func Subject(data []byte) project.Subject {
	e, err := open(data)
	if err != nil {
		return project.Subject{}
	}
	p, err := e.params()
	if err != nil {
		return project.Subject{}
	}
	c, err := readCall(e, p.ToolCall)
	if err != nil {
		return project.Subject{}
	}
	return c.subject()
}

// option returns the id of the one option of a kind. It fails if another option has that kind or that id.
func (p Params) option(kind string) (id string, ok bool) {
	i := slices.IndexFunc(p.Options, func(o Option) bool { return o.Kind == kind })
	if i < 0 {
		return "", false
	}
	id = p.Options[i].ID
	others := slices.Delete(slices.Clone(p.Options), i, i+1)
	hasRival := slices.ContainsFunc(others, func(o Option) bool { return o.Kind == kind || o.ID == id })
	return id, id != "" && !hasRival
}

// Reply returns the result for the agent. Nothing leaves the editor's prompt standing.
// The protocol has no place for a deny's reason.
func Reply(r *approval.Request, v approval.Verdict) []byte {
	switch {
	case v.Denies():
		return selected(r, rejectOnce)
	case v.Grant.Spend(r):
		return selected(r, allowOnce)
	}
	return nil
}

func selected(r *approval.Request, kind string) []byte {
	e, err := open(r.Canonical)
	if err != nil {
		return nil
	}
	p, _ := e.params() // if they cannot be read, they have no options
	id, ok := p.option(kind)
	if !ok {
		return nil
	}
	quoted, _ := jsontext.AppendQuote(nil, id) // it came from valid JSON
	return fmt.Appendf(nil, `{"outcome":{"outcome":"selected","optionId":%s}}`, quoted)
}
