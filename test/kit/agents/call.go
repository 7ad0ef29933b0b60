package agents

import (
	"cmp"
	"fmt"
	"regexp"
)

// A Call is one tool call made by the scripted model.
type Call struct {
	name      string
	namespace string // set for Codex's MCP tools
	flagged   bool
	freeform  bool // the input is plain text, not JSON
	// input is given the request's text, since some calls need a value that the agent chose.
	input func(request string) string
}

var (
	planFile   = regexp.MustCompile(`/\S+/plans/\S+\.md`)
	terminalID = regexp.MustCompile(`session ID (\d+)`)
)

// Failure has the model's API refuse the request, which stops an agent on an error.
func Failure() Call { return Call{} }

// ClaudeTool calls any of Claude Code's tools.
func ClaudeTool(name, inputJSON string) Call {
	return Call{name: name, input: fixed(inputJSON)}
}

// ClaudeBash runs a command. One that writes, such as touch, makes Claude Code ask.
func ClaudeBash(command string) Call {
	return ClaudeTool("Bash", fmt.Sprintf(`{"command":%s}`, toJSON(command)))
}

// Flagged returns c as a call that Claude Code's auto mode refuses.
func (c Call) Flagged() Call {
	c.flagged = true
	return c
}

// ClaudePlan writes the plan file that Claude Code named for a session in plan
// mode. It does not ask; a later ExitPlanMode does, and shows this text.
func ClaudePlan(markdown string) Call {
	return Call{name: "Write", input: func(request string) string {
		return fmt.Sprintf(`{"file_path":%s,"content":%s}`, toJSON(planFile.FindString(request)), toJSON(markdown))
	}}
}

// CodexTool calls any of Codex's function tools.
func CodexTool(name, argumentsJSON string) Call {
	return Call{name: name, input: fixed(argumentsJSON)}
}

// CodexCommand runs a command outside the sandbox, which makes Codex ask.
func CodexCommand(command string) Call {
	return CodexTool("exec_command", fmt.Sprintf(
		`{"cmd":%s,"sandbox_permissions":"require_escalated","justification":"The task needs it."}`, toJSON(command)))
}

// CodexStdin types into the newest terminal that an earlier call left running.
// Codex asks if that terminal is outside the sandbox.
func CodexStdin(chars string) Call {
	return Call{name: "write_stdin", input: func(request string) string {
		var id string
		for _, match := range terminalID.FindAllStringSubmatch(request, -1) {
			id = match[1]
		}
		return fmt.Sprintf(`{"session_id":%s,"chars":%s}`, cmp.Or(id, "0"), toJSON(chars))
	}}
}

// CodexPatch applies a patch, from "*** Begin Patch" to "*** End Patch". Codex
// asks, because its sandbox is read-only.
func CodexPatch(patch string) Call {
	return Call{name: "apply_patch", freeform: true, input: fixed(patch)}
}

// CodexMCP calls a tool of the MCP server "shop". Tool "deploy" needs approval
// and returns "Deployed."; "form" asks for a name and returns the reply it got.
func CodexMCP(tool, argumentsJSON string) Call {
	return Call{name: tool, namespace: "mcp__shop", input: fixed(argumentsJSON)}
}

func fixed(input string) func(string) string {
	return func(string) string { return input }
}
