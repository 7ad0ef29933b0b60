package copilot

import (
	"slices"

	"approvalbot/internal/action"
)

var (
	// Members that a card leaves out. They name the call, or hold what Copilot worked out from its target.
	commonMembers = []string{
		"kind", "toolCallId", "intention", "canOfferSessionApproval",
		"managedApprovalRequired", "requestSandboxBypass", "requestSandboxPermissive",
	}
	shellMembers = []string{
		"fullCommandText", "shellType", "commands", "commandSegments", "possiblePaths", "possibleUrls",
		"hasWriteFileRedirection", "resolvedPaths", "resolvedWorkingDirectory",
	}
)

// describe shows an action by its target. What the prompt adds, and any member that is not known, comes first.
func (a *ask) describe() (*action.Action, error) {
	b := action.New(a.source, a.tool(), a.directory)
	if a.leavesSandbox() {
		b.Note(action.LeavesSandbox)
	}
	a.describeAccess(b)
	switch a.kind {
	case "shell":
		return b, a.describeCommand(b)
	case "write":
		return b, a.describeWrite(b)
	case "read":
		return b, a.describeRead(b)
	case "url":
		return b, a.describeURL(b)
	case "mcp":
		return b, a.describeMCP(b)
	}
	b.Line("Permission", a.kind)
	return b, nil
}

func (a *ask) tool() action.Tool {
	switch a.kind {
	case "shell":
		return action.Bash
	case "write":
		return a.writeTool()
	case "read":
		return action.Read
	case "url":
		if a.comesFromCommand() {
			return action.Bash
		}
		return action.Fetch
	case "mcp":
		return action.MCP
	}
	return action.Other
}

func (a *ask) comesFromCommand() bool { return !a.action.Get("fullCommandText").IsNull() }

// describeAccess names the paths of a prompt about leaving Copilot's allowed folders.
// They tell its card from the next one, which asks about the same action.
func (a *ask) describeAccess(b *action.Action) {
	if a.prompt.Get("kind").Text() != "path" {
		return
	}
	b.AskAlways()
	for path := range a.prompt.Get("paths").Items() {
		isTheTarget := a.kind == "read" && path.Text() == a.action.Get("path").Text()
		if !isTheTarget {
			b.Path("Access to", path.Text())
		}
	}
}

// describeRest shows every member of the action but those that its caller handles.
func (a *ask) describeRest(b *action.Action, handled ...string) {
	b.Arguments(a.action.Without(slices.Concat(commonMembers, handled)...))
}

func (a *ask) describeCommand(b *action.Action, handled ...string) error {
	command, err := a.action.Text("fullCommandText")
	if err != nil {
		return err
	}
	a.describeRest(b, slices.Concat(shellMembers, handled)...)
	if shell := a.action.Get("shellType").Text(); shell != "" && shell != "bash" {
		b.AskAlways()
		b.Line("Shell", shell)
	}
	if start := a.otherDirectory(); start != "" {
		b.AskAlways()
		b.Misplaced = true
		b.Path("Starts in", start)
	}
	b.Command("", command)
	b.Reason(a.action.Get("intention").Text())
	return nil
}

// otherDirectory returns where Copilot expects the command's first part to run, if not in the session's folder.
func (a *ask) otherDirectory() string {
	segments := slices.Collect(a.action.Get("commandSegments").Items())
	if len(segments) == 0 {
		return ""
	}
	start := segments[0].Get("workingDirectory").Text()
	if start == a.directory {
		return ""
	}
	return start
}

func (a *ask) describeRead(b *action.Action) error {
	path, err := a.action.Text("path")
	if err != nil {
		return err
	}
	a.describeRest(b, "path", "resolvedPath")
	b.Path("Read", path)
	return nil
}

func (a *ask) describeURL(b *action.Action) error {
	url, err := a.action.Text("url")
	if err != nil {
		return err
	}
	if a.comesFromCommand() {
		b.AskAlways()
		b.Address("Network access to", url)
		return a.describeCommand(b, "url")
	}
	b.Address("URL", url)
	a.describeRest(b, "url")
	return nil
}

func (a *ask) describeMCP(b *action.Action) error {
	names, err := a.action.Strings("serverName", "toolName")
	if err != nil {
		return err
	}
	b.Line("Server", names[0])
	b.Line("Tool", names[1])
	handled := []string{"serverName", "toolName", "toolTitle", "readOnly", "permissionRecommendation"}
	args := a.action.Get("args")
	if !args.IsObject() {
		a.describeRest(b, handled...)
		return nil
	}
	members, err := args.Object()
	if err != nil {
		return err
	}
	a.describeRest(b, append(handled, "args")...)
	b.Arguments(members)
	return nil
}
