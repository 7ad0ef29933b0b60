// Package hookjson holds what the hook protocols of Claude Code and Codex have
// in common: the envelope of a payload, and the shape of a decision.
package hookjson

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/strictjson"
)

// The events that take a decision.
const (
	PermissionRequest = "PermissionRequest"
	PreToolUse        = "PreToolUse"       // only from the guard
	PermissionDenied  = "PermissionDenied" // likewise
)

// A Payload is a hook's input for a permission request or a tool call.
type Payload struct {
	strictjson.Object
	Directory string
	Source    action.Source

	Tool  string
	Input strictjson.Object
}

// Parse reads a permission request, strictly. Its errors quote none of it.
func Parse(provider action.Provider, data []byte) (*Payload, error) {
	return parse(provider, PermissionRequest, data)
}

func parse(provider action.Provider, wanted string, data []byte) (*Payload, error) {
	o, err := strictjson.ParseObject(data)
	if err != nil {
		return nil, err
	}
	p := &Payload{
		Object:    o,
		Directory: o.Get("cwd").Text(),
		Source:    action.Source{Provider: provider, Session: o.Get("session_id").Text(), Agent: o.Get("agent_id").Text()},
	}
	event := o.Get("hook_event_name").Text()
	if event == "" {
		return nil, errors.New(`"hook_event_name" is missing; pass the agent's hook input unchanged`)
	}
	if event != wanted {
		return nil, fmt.Errorf("this is no %s", wanted)
	}
	p.Tool = o.Get("tool_name").Text()
	if p.Tool == "" {
		return nil, errors.New(`"tool_name" is missing or is not a string`)
	}
	p.Input, err = o.Get("tool_input").Object()
	if err != nil {
		return nil, fmt.Errorf(`in "tool_input": %w`, err)
	}
	return p, nil
}

// IsRequest reports whether data, which may be broken or cut off, began as a permission request.
func IsRequest(data []byte) bool {
	return strictjson.Peek(data, "hook_event_name") == PermissionRequest
}

// Action starts the action of a permission request.
func (p *Payload) Action(tool action.Tool) *action.Action {
	a := action.New(p.Source, tool, p.Directory)
	a.ToolName = p.Tool
	a.Bound(p.Tool)
	if p.Source.Agent != "" {
		a.SubagentType = p.Get("agent_type").Text()
	}
	return a
}

// Generic shows an MCP tool, or one that is not known, with all of its arguments.
func (p *Payload) Generic() *action.Action {
	tool := action.Other
	if strings.HasPrefix(p.Tool, "mcp__") {
		tool = action.MCP
	}
	b := p.Action(tool)
	b.Line("Tool", p.Tool)
	b.Arguments(p.Input)
	return b
}

// Identify completes the prompt of a permission request. A session grant covers repeats
// of the directory, the tool and the input, apart from the members in ignored.
func (p *Payload) Identify(a *action.Action, turn string, ignored ...string) {
	repeat := fmt.Appendf(nil, "%q %q %s %s", p.Directory, p.Tool, p.Get("mcp_server").Canonical(), p.Input.Without(ignored...).Canonical())
	a.Turn = turn
	a.Canonical = p.Canonical()
	a.Repeat = action.Digest(repeat)
}

// OpenTranscript opens an agent's transcript. It returns nil unless that is a regular file.
func OpenTranscript(path string) *os.File {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		_ = file.Close()
		return nil
	}
	return file
}

// Allow returns the reply that lets a request run, or nothing unless the verdict allows it.
func Allow(v action.Verdict, updatedInput jsontext.Value) []byte {
	if !v.Allows() {
		return nil
	}
	return reply(decision{Behavior: "allow", UpdatedInput: updatedInput})
}

// Deny returns the reply that refuses, with a message for the model.
func Deny(message string) []byte { return reply(decision{Behavior: "deny", Message: message}) }

// Interrupt is Deny that also ends Claude Code's turn. Codex would discard the whole reply.
func Interrupt(message string) []byte {
	return reply(decision{Behavior: "deny", Message: message, Interrupt: true})
}

type decision struct {
	Behavior     string         `json:"behavior"`
	Message      string         `json:"message,omitzero"`
	Interrupt    bool           `json:"interrupt,omitzero"`
	UpdatedInput jsontext.Value `json:"updatedInput,omitzero"`
}

func reply(d decision) []byte {
	encoded, err := json.Marshal(d, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil
	}
	return fmt.Appendf(nil, `{"hookSpecificOutput":{"hookEventName":%q,"decision":%s}}`+"\n", PermissionRequest, encoded)
}
