package payload

import (
	"errors"
	"path"
	"slices"
	"strings"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/shell"
	"approvalbot/internal/inspect/strictjson"
)

// describe shows a request, and reports whether only the terminal can answer it.
func (a appRequest) describe() (b *action.Action, terminalOnly bool, err error) {
	// The model's reason and Codex's advice on answers are not part of the target.
	target := withoutDefaults(a.stableParams().Without(
		"cwd", "reason", "commandActions", "availableDecisions", "proposedExecpolicyAmendment", "proposedNetworkPolicyAmendments"))
	switch a.method {
	case commandMethod:
		b, err = a.describeCommand(target)
	case patchMethod:
		b = action.New(a.source(), action.Patch, a.directory())
		describeChanges(b, target, a.Get("changes"))
	case permissionsMethod:
		b = action.New(a.source(), action.Permissions, a.directory())
		describePermissions(b, target.Get("permissions"))
		b.Arguments(target.Without("permissions"))
	case elicitationMethod:
		b = action.New(a.source(), action.MCP, a.directory())
		if !isToolCall(target) {
			return b, true, nil
		}
		err = describeToolCall(b, target)
	default:
		b = action.New(a.source(), action.Question, a.directory())
		for _, q := range appQuestions(a.params) {
			if q.secret {
				return b, true, nil
			}
			b.Ask(q.text, q.options, false)
		}
	}
	if err != nil {
		return nil, false, err
	}
	b.Reason(a.params.Get("reason").Text())
	return b, false, nil
}

func (a appRequest) describeCommand(params strictjson.Object) (*action.Action, error) {
	tool, err := commandTool(params)
	if err != nil {
		return nil, err
	}
	b := action.New(a.source(), tool, a.directory())
	network := params.Get("networkApprovalContext").Members()
	if host := network.Get("host"); host.IsString() {
		b.Address("Network access to", host.Text())
		b.Arguments(network.Without("host"))
		params = params.Without("networkApprovalContext")
	}
	describePermissions(b, params.Get("additionalPermissions"))
	b.Arguments(params.Without("kind", "command", "additionalPermissions"))
	if tool == action.Network {
		return b, nil
	}
	b.Note(action.MayLeaveSandbox)
	command := params.Get("command").Text()
	args := shell.Split(command)
	writesStdin := len(args) == 4 && args[0] == "write_stdin" && args[1] == "--session-id"
	if tool == action.TerminalInput && writesStdin {
		b.Line("session_id", args[2])
		b.Command("", args[3])
	} else {
		b.Command("", unwrap(command, args))
	}
	return b, nil
}

// commandTool says what a command approval asks for. Only network access comes without a command.
func commandTool(params strictjson.Object) (action.Tool, error) {
	kind := params.Get("kind").Text()
	hasCommand := params.Get("command").Text() != ""
	hasHost := params.Get("networkApprovalContext").Get("host").IsString()
	isInput := kind == "writeStdin"
	switch {
	case !slices.Contains([]string{"", "command", "writeStdin"}, kind):
		return "", errors.New("a kind of command approval that is not known; answer at the terminal")
	case hasCommand && isInput:
		return action.TerminalInput, nil
	case hasCommand:
		return action.Bash, nil
	case hasHost && !isInput:
		return action.Network, nil
	}
	return "", errors.New(`"command" is missing or is not a string`)
}

var (
	shells            = []string{"bash", "sh", "zsh"}
	systemDirectories = []string{"", "/bin/", "/usr/bin/", "/usr/local/bin/", "/opt/homebrew/bin/"}
)

// unwrap returns the script inside /bin/bash -lc '…'. Any other command, a
// shell outside the system's directories included, is shown whole.
func unwrap(command string, args []string) string {
	if len(args) != 3 {
		return command
	}
	directory, name := path.Split(args[0])
	isSystemShell := slices.Contains(systemDirectories, directory) && slices.Contains(shells, name)
	takesScript := args[1] == "-c" || args[1] == "-lc"
	if isSystemShell && takesScript {
		return args[2]
	}
	return command
}

func describeChanges(b *action.Action, params strictjson.Object, changes strictjson.Value) {
	if root := params.Get("grantRoot"); root.IsString() {
		b.Hint(risk.SandboxEscape)
		b.Path("Write access, for the session, to all of", root.Text())
		params = params.Without("grantRoot")
	}
	b.Arguments(params)
	files := 0
	for item := range changes.Items() {
		describeChange(b, item.Members())
		files++
	}
	if files == 0 {
		b.Note(action.NoPaths)
	}
}

func describeChange(b *action.Action, file strictjson.Object) {
	kind := file.Get("kind").Members()
	body := file.Get("diff").Text()
	c := action.Change{
		Operation: action.Update,
		Path:      file.Get("path").Text(),
		MoveTo:    kind.Get("move_path").Text(),
		Hunks:     body,
	}
	switch kind.Get("type").Text() {
	case "add":
		c.Operation = action.Add
		c.Hunks = action.Hunks("", body)
	case "delete":
		c.Operation = action.Delete
		c.Hunks = action.Hunks(body, "")
	case "update":
		c.Hunks = strings.TrimSuffix(body, "\n\nMoved to: "+c.MoveTo)
	default:
		b.AskAlways()
		b.Arguments(kind)
	}
	b.Add(c)
	b.Arguments(append(file.Without("path", "kind", "diff"), withoutDefaults(kind.Without("type", "move_path"))...))
	if c.Path == "" {
		b.Note(action.NoPaths)
	}
}

// isToolCall reports whether an elicitation asks about an MCP tool call. Any other is a server's own form.
func isToolCall(params strictjson.Object) bool {
	meta := params.Get("_meta").Members()
	namesTool := meta.Get("codex_approval_kind").Text() == "mcp_tool_call" && meta.Get("tool_name").IsString()
	fields := params.Get("requestedSchema").Get("properties").Members()
	isEmptyForm := params.Get("mode").Text() == "form" && len(fields) == 0
	return namesTool && isEmptyForm
}

func describeToolCall(b *action.Action, params strictjson.Object) error {
	meta := params.Get("_meta").Members()
	b.Line("Tool", "mcp__"+params.Get("serverName").Text()+"__"+meta.Get("tool_name").Text())
	b.Arguments(params.Without("serverName", "mode", "_meta", "message", "requestedSchema"))
	b.Arguments(withoutDefaults(meta.Without(
		"codex_approval_kind", "persist", "tool_name", "tool_title", "tool_description", "tool_params", "tool_params_display")))
	if meta.Get("tool_params").IsNull() {
		return nil
	}
	arguments, err := meta.Get("tool_params").Object()
	if err != nil {
		return err
	}
	b.Arguments(arguments)
	return nil
}
