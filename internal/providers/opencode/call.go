package opencode

import (
	"errors"
	"fmt"
	"slices"

	"approvalbot/internal/action"
	"approvalbot/internal/providers/patchtext"
)

// readingTools change no file. What a subagent or a script calls is judged call by call.
var readingTools = []string{
	"read", "glob", "grep", "lsp", "webfetch", "websearch", "skill", "question", "todowrite", "task", "subagent", "execute",
	"list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource",
}

// ReadCall reads a tool call that has not yet met OpenCode's rules. It returns an action or an error.
func ReadCall(data []byte) (action.Input, error) {
	p, err := parse(data)
	if err != nil {
		return action.Input{}, err
	}
	a := &ask{payload: p, toolName: p.body.Get("tool").Text(), hasCall: true}
	if a.toolName == "" {
		return action.Input{}, errors.New(`"tool" is missing or is not a string`)
	}
	a.input, err = p.body.Get("input").Object()
	if err != nil {
		return action.Input{}, fmt.Errorf("in the call's input: %w", err)
	}
	own, _ := builtinOf(a.toolName)
	a.permission = own.permission

	b := p.start(a.tool(), a.directory())
	b.Raced = false
	b.Attempt = a.attempt(p.body.Get("id").Text())
	b.ToolName = a.ruleName()
	b.OnlyReads = slices.Contains(readingTools, a.toolName)
	switch {
	case b.OnlyReads: // one that names no target will merely fail
		a.describeOther(b)
	case b.Tool == action.Patch:
		a.describePatchText(b)
	default:
		a.describe(b)
	}
	return action.Input{Action: b}, nil
}

func (a *ask) attempt(callID string) []byte {
	return action.Digest(fmt.Appendf(nil, "%q %q %q %s", a.base, callID, a.toolName, a.input.Canonical()))
}

// describePatchText reads a patch of which OpenCode has not yet made a diff.
func (a *ask) describePatchText(b *action.Action) {
	b.Arguments(a.input.Without("patchText"))
	patchtext.Describe(b, a.input.Get("patchText").Text(), patchtext.OfOpenCode(a.resolve))
}
