package payload

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/strictjson"
)

// The kinds of option that we may pick.
const (
	allowOnce  = "allow_once"
	rejectOnce = "reject_once"
)

var events = map[Event]action.EventKind{
	TurnStarted:  action.TurnStarted,
	TurnEnded:    action.TurnEnded,
	TurnFailed:   action.TurnFailed,
	Interrupted:  action.Interrupted,
	SessionEnded: action.SessionEnded,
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

// source puts the run first, since a card shows the end of a session's name. A subagent counts to its parent's session.
func (e Envelope) source(sessionID string) action.Source {
	source := action.Source{Provider: dialectOf(e.Agent).provider()}
	if sessionID != "" {
		source.Session = e.Run + sessionID
	}
	if e.Parent != "" {
		source.Session, source.Agent = e.Run+e.Parent, sessionID
	}
	return source
}

// Read reads an Envelope.
func Read(data []byte) (action.Input, error) {
	e, err := open(data)
	if err != nil {
		return action.Input{}, err
	}
	if e.Event != "" {
		return action.Input{Event: e.event()}, nil
	}
	p, err := e.params()
	if err != nil {
		return action.Input{}, err
	}
	c, err := readCall(e, p.ToolCall)
	if err != nil {
		return action.Input{}, err
	}
	a := action.New(e.source(p.SessionID), c.tool, c.directory)
	a.Bound(c.name, c.sentName)
	c.describe(a)
	_, canAllow := p.option(allowOnce)
	_, canReject := p.option(rejectOnce)
	a.Turn = e.Turn
	a.Canonical = data
	a.Repeat = c.repeat()
	a.Raced = true
	a.TerminalOnly = c.editorOnly || !canAllow || !canReject
	return action.Input{Action: a}, nil
}

// event returns nil for one that a later release has added.
func (e Envelope) event() *action.Event {
	kind, known := events[e.Event]
	if !known {
		return nil
	}
	return &action.Event{Source: e.source(e.Session), Kind: kind, Turn: e.Turn, Directory: e.Directory}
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
func Reply(r action.Prompt, v action.Verdict) []byte {
	switch {
	case v.Denies():
		return selected(r, rejectOnce)
	case v.Allows():
		return selected(r, allowOnce)
	}
	return nil
}

func selected(r action.Prompt, kind string) []byte {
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
