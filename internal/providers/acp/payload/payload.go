// Package payload is what the relay sends to the daemon, and how the daemon reads it.
// A reply picks the agent's option for this once, never one that saves a rule.
package payload

import (
	"bytes"
	"cmp"

	"github.com/go-json-experiment/json/jsontext"

	"approvalbot/internal/action"
	"approvalbot/internal/wire"
)

// Kind is the kind of connection that carries an Envelope.
const Kind wire.Kind = "acp"

// Provider names every ACP agent in the ledger, and on cards one that is not known by name.
var Provider = action.Provider{Name: "acp", Title: "ACP agent"}

// An Envelope holds a request's Params or an Event, with what the relay has learnt from earlier messages.
type Envelope struct {
	Run       string `json:"run,omitzero"`   // differs for each start of the agent
	Agent     string `json:"agent,omitzero"` // the name that it gave in initialize
	Directory string `json:"cwd,omitzero"`   // the session's
	Turn      string `json:"turn,omitzero"`
	Parent    string `json:"parent,omitzero"` // the editor's own session, if this one is a subagent's

	Params jsontext.Value `json:"params,omitzero"`

	Event   Event  `json:"event,omitzero"`
	Session string `json:"session,omitzero"` // of the Event
}

// An Event is a step in a session's life.
type Event string

// The events.
const (
	TurnStarted  Event = "turn_started"
	TurnEnded    Event = "turn_ended"
	TurnFailed   Event = "turn_failed"
	Interrupted  Event = "interrupted"
	SessionEnded Event = "session_ended"
)

// Params are those of session/request_permission.
type Params struct {
	SessionID string   `json:"sessionId"`
	Options   []Option `json:"options"`
	ToolCall  ToolCall `json:"toolCall"`
}

// An Option is one answer that the agent offers.
type Option struct {
	ID   string `json:"optionId"`
	Kind string `json:"kind"`
}

// A ToolCall is what an agent says of a call. It may say each part in a message of its own.
type ToolCall struct {
	ID        string         `json:"toolCallId"`
	Name      string         `json:"name,omitzero"` // the tool's
	Kind      string         `json:"kind,omitzero"`
	Title     string         `json:"title,omitzero"`
	Content   jsontext.Value `json:"content,omitzero"`
	Locations jsontext.Value `json:"locations,omitzero"`
	RawInput  jsontext.Value `json:"rawInput,omitzero"`
	Meta      jsontext.Value `json:"_meta,omitzero"`
}

// With returns c with each part that a later message gives. An empty input is a placeholder, and replaces none.
func (c ToolCall) With(later ToolCall) ToolCall {
	if len(c.RawInput) > 0 && isEmptyObject(later.RawInput) {
		later.RawInput = nil
	}
	return ToolCall{
		ID:        later.ID,
		Name:      cmp.Or(later.Name, c.Name),
		Kind:      cmp.Or(later.Kind, c.Kind),
		Title:     cmp.Or(later.Title, c.Title),
		Content:   newest(c.Content, later.Content),
		Locations: newest(c.Locations, later.Locations),
		RawInput:  newest(c.RawInput, later.RawInput),
		Meta:      newest(c.Meta, later.Meta),
	}
}

func isEmptyObject(v jsontext.Value) bool {
	return v.Kind() == '{' && len(bytes.Trim(v, "{} \t\r\n")) == 0
}

func newest(earlier, later jsontext.Value) jsontext.Value {
	if len(later) == 0 || later.Kind() == 'n' {
		return earlier
	}
	return later
}

// DoesTheSameAs reports whether two accounts of a call agree on what would run.
// Where the input is given, the other parts only describe it.
func (c ToolCall) DoesTheSameAs(other ToolCall) bool {
	if c.Name != other.Name || c.Kind != other.Kind || !bytes.Equal(c.RawInput, other.RawInput) {
		return false
	}
	hasInput := len(c.RawInput) > 0 && !isEmptyObject(c.RawInput)
	if hasInput && c.Kind != "edit" {
		return true
	}
	sameTitle := hasInput || c.Title == other.Title
	return sameTitle && bytes.Equal(c.Content, other.Content) && bytes.Equal(c.Locations, other.Locations)
}

// Size returns how many bytes c holds.
func (c ToolCall) Size() int {
	return len(c.ID) + len(c.Name) + len(c.Kind) + len(c.Title) + len(c.Content) + len(c.Locations) + len(c.RawInput) + len(c.Meta)
}
