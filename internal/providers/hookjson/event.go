package hookjson

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/bom"
	"approvalbot/internal/inspect/strictjson"
	"approvalbot/internal/wire"
)

// An Event is all that we read of a payload that is no permission request.
type Event struct {
	Name, Session, Agent, Directory string
	PromptID, TurnID                string
	Mode                            string
	Reason, NotificationType        string
	Said                            string // the agent's last message
	Busy                            bool   // background work or a scheduled wake-up is pending
	Calls                           []Call

	batch bool // the calls came as a list
}

// A Call is a tool call that an event names.
type Call struct {
	ID, Tool string

	input  []byte // as it was written, if it came
	digest string // what a slim event holds in its place
}

// ReadEvent reads an event, whole or slim, whatever its other members hold. It
// reports false for a request, and for what is no hook payload.
func ReadEvent(data []byte) (*Event, bool) { return readEvent(data, false) }

func readEvent(data []byte, cutOff bool) (*Event, bool) {
	e := &Event{}
	var single Call
	isRequest := false
	closed := scanObject(bom.Trim(data), func(name string, value []byte) {
		e.take(name, value)
		single.take(name, value)
		isRequest = isRequest || e.Name == PermissionRequest
	})
	if !e.batch && (single.ID != "" || single.Tool != "") {
		e.Calls = []Call{single}
	}
	return e, (closed || cutOff) && e.Name != "" && !isRequest
}

// A field is a string of an event that is sent as it is.
type field struct {
	name  string
	value *string
}

func (e *Event) fields() []field {
	return []field{
		{"hook_event_name", &e.Name},
		{"session_id", &e.Session},
		{"agent_id", &e.Agent},
		{"cwd", &e.Directory},
		{"prompt_id", &e.PromptID},
		{"turn_id", &e.TurnID},
		{"permission_mode", &e.Mode},
		{"reason", &e.Reason},
		{"notification_type", &e.NotificationType},
	}
}

func (e *Event) take(name string, value []byte) {
	for _, f := range e.fields() {
		if f.name == name {
			*f.value = text(value)
		}
	}
	switch name {
	case "last_assistant_message":
		e.Said = text(value)
	case "background_tasks", "session_crons":
		e.Busy = e.Busy || len(items(value)) > 0
	case "tool_calls":
		e.batch = true
		for _, item := range items(value) {
			var c Call
			scanObject(item, c.take)
			e.Calls = append(e.Calls, c)
		}
	}
}

func (c *Call) take(name string, value []byte) {
	switch name {
	case "tool_use_id":
		c.ID = text(value)
	case "tool_name":
		c.Tool = text(value)
	case "tool_input":
		c.input = value
	case "tool_input_sha256":
		c.digest = text(value)
	}
}

// InputDigest returns the DigestOf the call's input. It is empty for an input that no request could have had.
func (c Call) InputDigest() string {
	if c.input == nil || len(c.input) > wire.MaxPayload {
		return c.digest
	}
	input, err := strictjson.Parse(c.input)
	if err != nil {
		return ""
	}
	return DigestOf(input)
}

// DigestOf names a tool's input, however its JSON is spaced and ordered.
func DigestOf(input strictjson.Value) string {
	sum := sha256.Sum256(input.Canonical())
	return hex.EncodeToString(sum[:])
}

var editingTools = []string{"Write", "Edit", "MultiEdit", "NotebookEdit", "apply_patch"}

// Report returns the event for the broker. turn is empty if it is not known.
func (e *Event) Report(provider action.Provider, kind action.EventKind, turn string) *action.Event {
	return &action.Event{
		Source:    action.Source{Provider: provider, Session: e.Session, Agent: e.Agent},
		Kind:      kind,
		Turn:      turn,
		Directory: e.Directory,
		Said:      e.Said,
		Busy:      e.Busy,
		Mode:      e.Mode,
		Edits:     len(e.Calls) == 1 && slices.Contains(editingTools, e.Calls[0].Tool),
	}
}
