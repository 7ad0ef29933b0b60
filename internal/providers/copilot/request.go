package copilot

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/strictjson"
	"approvalbot/internal/providers/hookjson"
)

// An ask is a permission.requested event, to which the extension has added session_id and cwd.
// One call can make several asks in turn, with the same action and different prompts.
type ask struct {
	whole     strictjson.Object
	source    action.Source
	directory string

	kind   string
	action strictjson.Object // what would be done
	prompt strictjson.Object // what the terminal asks about it
}

func parse(payload []byte) (*ask, error) {
	whole, err := strictjson.ParseObject(payload)
	if err != nil {
		return nil, err
	}
	if whole.Get("type").Text() != "permission.requested" {
		return nil, errors.New(`"type" is not permission.requested; pass what the extension sends`)
	}
	wanted, err := whole.Get("data").Get("permissionRequest").Object()
	if err != nil {
		return nil, fmt.Errorf(`in "permissionRequest": %w`, err)
	}
	return &ask{
		whole:     whole,
		source:    action.Source{Provider: Provider, Session: whole.Get("session_id").Text(), Agent: whole.Get("agentId").Text()},
		directory: whole.Get("cwd").Text(),
		kind:      wanted.Get("kind").Text(),
		action:    wanted,
		prompt:    whole.Get("data").Get("promptRequest").Members(),
	}, nil
}

// Read reads any payload of the extension.
func Read(payload []byte) (action.Input, error) {
	if e, ok := hookjson.ReadEvent(payload); ok {
		return action.Input{Event: event(e)}, nil
	}
	a, err := parse(payload)
	if err != nil {
		return action.Input{}, err
	}
	if a.whole.Get("data").Get("resolvedByHook").IsTrue() {
		return action.Input{}, nil
	}
	b, err := a.describe()
	if err != nil {
		return action.Input{}, fmt.Errorf(`in "permissionRequest": %w`, err)
	}
	b.Canonical = a.whole.Canonical()
	b.Repeat = a.repeat()
	b.Raced = true
	b.TerminalOnly = a.terminalOnly()
	return action.Input{Action: b}, nil
}

// repeat digests all that a session grant must find unchanged.
func (a *ask) repeat() []byte {
	wanted := a.action.Without("toolCallId", "intention").Canonical()
	prompt := a.prompt.Without("toolCallId", "intention", "assistedApproval").Canonical()
	return action.Digest(fmt.Appendf(nil, "%q %s %s", a.directory, wanted, prompt))
}

// terminalOnly is true where a card could not say all that a yes would do, and
// where an organization's policy wants the answer from Copilot's own prompt.
func (a *ask) terminalOnly() bool {
	return !a.isKnown() || a.has("managedApprovalRequired") || a.leavesSandbox()
}

// isKnown reports whether the action is of a known kind, and the prompt asks about it or its paths.
func (a *ask) isKnown() bool {
	prompt := a.prompt.Get("kind").Text()
	switch a.kind {
	case "shell":
		return prompt == "commands" || prompt == "path"
	case "write", "read", "url", "mcp":
		return prompt == a.kind || prompt == "path"
	}
	return false
}

func (a *ask) leavesSandbox() bool {
	return a.has("requestSandboxBypass") || a.has("requestSandboxPermissive")
}

// has takes anything but false and null for true, which errs towards the terminal.
func (a *ask) has(flag string) bool {
	isSet := func(v strictjson.Value) bool { return !v.IsNull() && v.Raw().Kind() != 'f' }
	return isSet(a.action.Get(flag)) || isSet(a.prompt.Get(flag))
}

// A result is what the extension hands to Copilot.
type result struct {
	Kind     string `json:"kind"`
	Feedback string `json:"feedback,omitzero"`
}

// Reply returns what the hook prints for a verdict. Nothing leaves Copilot's own prompt standing.
// Copilot aborts the turn on a deny that has no feedback, so only a stop has none.
func Reply(r action.Prompt, v action.Verdict) []byte {
	switch {
	case v.Stops:
		return result{Kind: "reject"}.encode()
	case v.Denies():
		return result{Kind: "reject", Feedback: v.Denial}.encode()
	case v.Allows():
		return result{Kind: "approve-once"}.encode()
	}
	return nil
}

func (r result) encode() []byte {
	encoded, _ := json.Marshal(r, jsontext.AllowInvalidUTF8(true)) // plain data always encodes
	return append(encoded, '\n')
}
