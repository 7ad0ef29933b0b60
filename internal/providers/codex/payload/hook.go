// Package payload turns Codex's hook payloads and app-server requests into
// requests and events, and verdicts into its replies. No reply saves a rule or
// reaches past the current turn.
package payload

import (
	"fmt"
	"strings"

	"approvalbot/internal/action"
	"approvalbot/internal/providers/hookjson"
	"approvalbot/internal/providers/patchtext"
	"approvalbot/internal/wire"
)

// Provider names Codex in the ledger and on cards.
var Provider = action.Provider{Name: "codex", Title: "Codex"}

// HookKind is the kind of connection that carries a hook's payload.
const HookKind wire.Kind = "codex"

// Events are the hook events that mean something here, beside the permission request.
var Events = []string{"UserPromptSubmit", "Stop", "Interrupt", "SessionEnd"}

// ReadHook reads any hook payload.
func ReadHook(data []byte) (action.Input, error) {
	if e, ok := hookjson.ReadEvent(data); ok {
		return action.Input{Event: hookEvent(e)}, nil
	}
	p, err := hookjson.Parse(Provider, data)
	if err != nil {
		return action.Input{}, err
	}
	return readHook(p)
}

// readHook makes the same action of a tool call and of the request that follows it.
func readHook(p *hookjson.Payload) (action.Input, error) {
	b, err := describeHook(p)
	if err != nil {
		return action.Input{}, fmt.Errorf(`in "tool_input": %w`, err)
	}
	var prose []string
	if _, isNetworkAsk := networkTarget(p); p.Tool == "Bash" && !isNetworkAsk {
		prose = []string{"description"}
	}
	p.Identify(b, p.Get("turn_id").Text(), prose...)
	return action.Input{Action: b}, nil
}

// networkTarget returns the address of a network ask, which Codex puts in the place of the model's description.
func networkTarget(p *hookjson.Payload) (address string, isNetworkAsk bool) {
	return strings.CutPrefix(p.Input.Get("description").Text(), "network-access ")
}

// hookEvent returns nil for one that means nothing here.
func hookEvent(e *hookjson.Event) *action.Event {
	switch e.Name {
	case "UserPromptSubmit":
		return e.Report(Provider, action.TurnStarted, e.TurnID)
	case hookjson.PreToolUse:
		return e.Report(Provider, action.CallsStarting, e.TurnID)
	case "Stop":
		return e.Report(Provider, action.TurnEnded, e.TurnID)
	case "Interrupt":
		return e.Report(Provider, action.Interrupted, e.TurnID)
	case "SessionEnd":
		return e.Report(Provider, action.SessionEnded, e.TurnID)
	}
	return nil
}

func describeHook(p *hookjson.Payload) (*action.Action, error) {
	switch p.Tool {
	case "Bash":
		return describeBash(p)
	case "apply_patch":
		return describeApplyPatch(p)
	case "write_stdin":
		return describeWriteStdin(p)
	}
	return p.Generic(), nil
}

func describeBash(p *hookjson.Payload) (*action.Action, error) {
	command, err := p.Input.Text("command")
	if err != nil {
		return nil, err
	}
	b := p.Action(action.Bash)
	// The model writes the description for other commands, so a network ask is no
	// proof that the command stays in the sandbox.
	b.Note(action.MayLeaveSandbox)
	if address, ok := networkTarget(p); ok {
		b.Address("Network access to", address)
	} else {
		b.Reason(p.Input.Get("description").Text())
	}
	b.Arguments(p.Input.Without("command", "description"))
	b.Command("", command)
	return b, nil
}

func describeApplyPatch(p *hookjson.Payload) (*action.Action, error) {
	patch, err := p.Input.Text("command")
	if err != nil {
		return nil, err
	}
	b := p.Action(action.Patch)
	b.Arguments(p.Input.Without("command", "description"))
	patchtext.Describe(b, patch, patchtext.OfApplyPatch(p.Directory))
	b.Reason(p.Input.Get("description").Text())
	return b, nil
}

func describeWriteStdin(p *hookjson.Payload) (*action.Action, error) {
	typed, err := p.Input.Text("chars")
	if err != nil {
		return nil, err
	}
	b := p.Action(action.TerminalInput)
	rest := withoutDefaults(p.Input.Without("chars", "parent_call_id", "approval_id", "tty", "additional_permissions"))
	if rest.Get("sandbox_permissions").Text() == "require_escalated" {
		b.Note(action.LeavesSandbox)
		rest = rest.Without("sandbox_permissions")
	}
	describePermissions(b, p.Input.Get("additional_permissions"))
	b.Arguments(rest)
	b.Command("", typed)
	return b, nil
}

// HookReply returns what the hook prints for a verdict. A timeout denies,
// because Codex's next stop may be a model that reviews in the person's place.
func HookReply(_ action.Prompt, v action.Verdict) []byte {
	switch {
	case v.Denies():
		return hookjson.Deny(v.Denial)
	case v.Ending == action.TimedOut:
		return hookjson.Deny("Nobody answered in Telegram before the deadline.")
	}
	return hookjson.Allow(v, nil)
}
