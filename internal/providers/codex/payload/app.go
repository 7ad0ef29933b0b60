package payload

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"approvalbot/internal/approval"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/shell"
	"approvalbot/internal/inspect/strictjson"
	"approvalbot/internal/snapshot"
	"approvalbot/internal/wire"
)

// AppKind is the kind of connection that carries one AppRequest.
const AppKind wire.Kind = "codex-app"

// The app-server's requests that need a person.
const (
	commandMethod     = "item/commandExecution/requestApproval"
	patchMethod       = "item/fileChange/requestApproval"
	permissionsMethod = "item/permissions/requestApproval"
	elicitationMethod = "mcpServer/elicitation/request"
	questionMethod    = "item/tool/requestUserInput"
)

// FailedMethod stands for a thread that has stopped on an error, of which no hook tells.
const FailedMethod = "thread/status/changed"

// An AppRequest is a request of the app-server, with what its sender has to add
// from other messages.
type AppRequest struct {
	Name      string         `json:"name"` // the connection and the request's id
	Method    string         `json:"method"`
	Params    jsontext.Value `json:"params"`
	Directory string         `json:"cwd"`              // the thread's
	Changes   jsontext.Value `json:"changes,omitzero"` // of the item that a patch request names
}

// An AppReply is what to tell the app-server.
type AppReply struct {
	Steer  string         `json:"steer,omitzero"` // sent to the model first, since a refusal carries no message
	Result jsontext.Value `json:"result"`
}

// appRequest is a parsed AppRequest.
type appRequest struct {
	strictjson.Object
	method string
	params strictjson.Object
}

func parseApp(data []byte) (a appRequest, err error) {
	if a.Object, err = strictjson.ParseObject(data); err != nil {
		return a, err
	}
	a.method = a.Get("method").Text()
	a.params, err = a.Get("params").Object()
	return a, err
}

// Handles reports whether method is one that ReadApp may make a request of.
// Any reply settles a request on a shared server, so others must go unanswered.
func Handles(method string) bool {
	return method == commandMethod || method == patchMethod || method == permissionsMethod || method == elicitationMethod || method == questionMethod
}

// ReadApp reads an encoded AppRequest.
func ReadApp(data []byte) (approval.Input, error) {
	a, err := parseApp(data)
	if err == nil && a.method == FailedMethod {
		return approval.Input{Event: &approval.Event{Kind: approval.TurnFailed, Directory: a.Get("cwd").Text(),
			Source: approval.Source{Provider: Provider, Session: a.params.Get("threadId").Text()}}}, nil
	}
	if err != nil || !Handles(a.method) {
		return approval.Input{}, err
	}
	directory := a.params.Get("cwd").Text()
	if directory == "" {
		directory = a.Get("cwd").Text()
	}
	stable := a.params.Without("threadId", "turnId", "itemId", "approvalId", "startedAtMs")
	r := &approval.Request{
		Source: approval.Source{Provider: Provider, Session: a.params.Get("threadId").Text()},
		Turn:   a.params.Get("turnId").Text(), Name: a.Get("name").Text(), Canonical: a.Canonical(), Raced: true, Live: true,
		Repeat: approval.Digest(fmt.Appendf(nil, "%q %q %s %s", directory, a.method, stable.Canonical(), a.Get("changes").Canonical())),
	}
	// The model's reason and Codex's advice on answers are not part of the target.
	rest := withoutDefaults(stable.Without("cwd", "reason", "commandActions", "availableDecisions", "proposedExecpolicyAmendment", "proposedNetworkPolicyAmendments"))
	start := func(tool snapshot.Tool) *snapshot.Builder { return snapshot.New(Provider, tool, directory) }

	var b *snapshot.Builder
	switch a.method {
	case commandMethod:
		b, err = describeCommand(start, rest)
	case patchMethod:
		b = describeChanges(start(snapshot.Patch), rest, a.Get("changes"))
	case permissionsMethod:
		b = start(snapshot.Permissions)
		describePermissions(b, rest.Get("permissions"))
		b.Arguments(rest.Without("permissions"))
	case elicitationMethod:
		b, r.TerminalOnly, err = describeElicitation(start, rest)
	default:
		b = start(snapshot.Question)
		for _, q := range appQuestions(a.params) {
			if r.TerminalOnly = r.TerminalOnly || q.secret; !r.TerminalOnly {
				b.Ask(q.text, q.options, false)
			}
		}
	}
	if err != nil {
		return approval.Input{}, err
	}
	b.Bound(r.Session, r.Name)
	r.Snapshot, err = b.Build()
	return approval.Input{Request: r}, err
}

func describeCommand(start func(snapshot.Tool) *snapshot.Builder, params strictjson.Object) (*snapshot.Builder, error) {
	command, network := params.Get("command").Text(), params.Get("networkApprovalContext").Members()
	tool := snapshot.Bash
	switch kind := params.Get("kind").Text(); {
	case kind == "writeStdin":
		tool = snapshot.TerminalInput
	case kind != "command" && kind != "":
		return nil, errors.New("a kind of command approval that is not known; answer at the terminal")
	case command == "" && network.Get("host").IsString():
		tool = snapshot.Network
	}
	if command == "" && tool != snapshot.Network {
		return nil, errors.New(`"command" is missing or is not a string`)
	}
	b := start(tool)
	if host := network.Get("host"); host.IsString() {
		b.Address("Network access to", host.Text())
		b.Arguments(network.Without("host"))
		params = params.Without("networkApprovalContext")
	}
	describePermissions(b, params.Get("additionalPermissions"))
	b.Arguments(params.Without("kind", "command", "additionalPermissions"))
	if command == "" {
		return b, nil
	}
	b.Note(snapshot.MayLeaveSandbox)
	if args := shell.Split(command); tool == snapshot.TerminalInput && len(args) == 4 && args[0] == "write_stdin" && args[1] == "--session-id" {
		b.Line("session_id", args[2])
		b.Command("", args[3])
	} else {
		b.Command("", unwrap(command, args))
	}
	return b, nil
}

// unwrap returns the script inside /bin/bash -lc '…'. Any other command, a
// shell outside the system's directories included, is shown whole.
func unwrap(command string, args []string) string {
	if len(args) != 3 || args[1] != "-c" && args[1] != "-lc" {
		return command
	}
	slash := strings.LastIndexByte(args[0], '/') + 1
	switch args[0][:slash] {
	case "", "/bin/", "/usr/bin/", "/usr/local/bin/", "/opt/homebrew/bin/":
		if name := args[0][slash:]; name == "bash" || name == "sh" || name == "zsh" {
			return args[2]
		}
	}
	return command
}

func describeChanges(b *snapshot.Builder, params strictjson.Object, changes strictjson.Value) *snapshot.Builder {
	if root := params.Get("grantRoot"); root.IsString() {
		b.Hint(risk.SandboxEscape)
		b.Path("Write access, for the session, to all of", root.Text())
		params = params.Without("grantRoot")
	}
	b.Arguments(params)
	known := false
	for item := range changes.Items() {
		o := item.Members()
		kind, body := o.Get("kind").Members(), o.Get("diff").Text()
		c := snapshot.Change{Operation: snapshot.Update, Path: o.Get("path").Text(), MoveTo: kind.Get("move_path").Text(), Hunks: body}
		switch kind.Get("type").Text() {
		case "add":
			c.Operation, c.Hunks = snapshot.Add, snapshot.Hunks("", body)
		case "delete":
			c.Operation, c.Hunks = snapshot.Delete, snapshot.Hunks(body, "")
		case "update":
			c.Hunks = strings.TrimSuffix(body, "\n\nMoved to: "+c.MoveTo)
		default:
			b.Arguments(kind)
		}
		b.Change(c)
		b.Arguments(append(o.Without("path", "kind", "diff"), withoutDefaults(kind.Without("type", "move_path"))...))
		if known = true; c.Path == "" {
			b.Note(snapshot.NoPaths)
		}
	}
	if !known {
		b.Note(snapshot.NoPaths)
	}
	return b
}

// describeElicitation shows an MCP tool call. Anything else is a server's own form.
func describeElicitation(start func(snapshot.Tool) *snapshot.Builder, params strictjson.Object) (b *snapshot.Builder, form bool, err error) {
	b = start(snapshot.MCP)
	meta := params.Get("_meta").Members()
	if meta.Get("codex_approval_kind").Text() != "mcp_tool_call" || params.Get("mode").Text() != "form" ||
		len(params.Get("requestedSchema").Get("properties").Members()) > 0 || !meta.Get("tool_name").IsString() {
		return b, true, nil
	}
	b.Line("Tool", "mcp__"+params.Get("serverName").Text()+"__"+meta.Get("tool_name").Text())
	b.Arguments(params.Without("serverName", "mode", "_meta", "message", "requestedSchema"))
	b.Arguments(withoutDefaults(meta.Without("codex_approval_kind", "persist", "tool_name", "tool_title", "tool_description", "tool_params", "tool_params_display")))
	if arguments := meta.Get("tool_params"); !arguments.IsNull() {
		var members strictjson.Object
		members, err = arguments.Object()
		b.Arguments(members)
	}
	return b, false, err
}
