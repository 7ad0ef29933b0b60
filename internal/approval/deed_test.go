package approval_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"approvalbot/internal/approval"
	"approvalbot/internal/client/copies"
	"approvalbot/internal/client/guard"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/claude"
	codex "approvalbot/internal/providers/codex/payload"
	"approvalbot/internal/providers/opencode"
	"approvalbot/internal/snapshot"
	. "approvalbot/test/kit"
)

// A sent is a payload with its reader. ROOT in it stands for a project.
type sent struct {
	read    agent.Reader
	payload string
}

func hookSent(read agent.Reader, event string) func(tool, input string, members ...string) sent {
	return func(tool, input string, members ...string) sent {
		all := append([]string{fmt.Sprintf(`"cwd":"ROOT","turn_id":"t1","tool_name":%q,"tool_input":%s`, tool, input)}, members...)
		return sent{read, string(Event(event, strings.Join(all, ",")))}
	}
}

func appSent(thread, method, params, changes string) sent {
	const request = `{"name":"1","cwd":"ROOT","method":%q,"params":{"threadId":%q,"turnId":"t1",%s},"changes":[%s]}`
	return sent{codex.ReadApp, fmt.Sprintf(request, method, thread, params, changes)}
}

func openCodeCall(tool, input string) sent {
	const call = `{"type":"tool.execute.before","directory":"ROOT","properties":{"sessionID":"s1","tool":%q,"input":%s}}`
	return sent{opencode.ReadCall, fmt.Sprintf(call, tool, input)}
}

func openCodeAsk(tool, input, permission, metadata string) sent {
	const ask = `{"type":"permission.asked","directory":"ROOT","properties":{"sessionID":"s1","permission":%q,"metadata":{%s}},
		"calls":[{"tool":%q,"state":{"status":"running","input":%s}}]}`
	return sent{opencode.Read, fmt.Sprintf(ask, permission, metadata, tool, input)}
}

func TestEachAgentsPromptIsKnownForItsHeldCall(t *testing.T) {
	const (
		remove  = `{"command":"rm -r notes"}`
		command = "item/commandExecution/requestApproval"
		wrapped = `"kind":"command","environmentId":"local","cwd":"ROOT","reason":"Tidy","command":"/bin/bash -lc 'rm -r notes'"`
		patch   = `{"command":"*** Begin Patch\n*** Delete File: notes/plan.md\n*** Update File: a.py\n@@\n-  one\n+  two\n*** End Patch"}`
		changes = `{"path":"ROOT/a.py","kind":{"type":"update"},"diff":"@@ -1,2 +1,2 @@\n top\n-  one\n+  %s\n"},
			{"path":"ROOT/notes/plan.md","kind":{"type":"delete"},"diff":"plan\n"}`
		files = "item/fileChange/requestApproval"
		mcp   = `"serverName":"shop","mode":"form","_meta":{"codex_approval_kind":"mcp_tool_call","tool_name":"deploy","tool_params":{"env":%q}}`
		edit  = `{"filePath":"a.py","oldString":"one","newString":"two"}`
		diff  = `"filepath":"ROOT/a.py","diff":"@@ -1,2 +1,2 @@\n top\n-one\n+%s\n"`
	)
	claudeCall, claudePrompt := hookSent(claude.ReadCall, "PreToolUse"), hookSent(claude.Read, "PermissionRequest")
	codexCall, codexPrompt := hookSent(codex.ReadCall, "PreToolUse"), hookSent(codex.ReadHook, "PermissionRequest")
	write := `{"file_path":"ROOT/a.py","content":"  x"}`
	deploy := codexCall("mcp__shop__deploy", `{"env":"test"}`)
	for name, c := range map[string]struct {
		call, prompt sent
		written      string // a file that is written between them
		allowed      bool
	}{
		"Claude":                   {call: claudeCall("Bash", remove), prompt: claudePrompt("Bash", remove), allowed: true},
		"Claude, a greater loss":   {call: claudeCall("Bash", remove), prompt: claudePrompt("Bash", remove), written: "notes/new.md"},
		"Claude, a write":          {call: claudeCall("Write", write), prompt: claudePrompt("Write", write), allowed: true},
		"Claude, another write":    {call: claudeCall("Write", write), prompt: claudePrompt("Write", strings.Replace(write, "  x", "x", 1))},
		"Claude, a changed file":   {call: claudeCall("Write", write), prompt: claudePrompt("Write", write), written: "a.py"},
		"Codex":                    {call: codexCall("Bash", remove), prompt: codexPrompt("Bash", `{"command":"rm -r notes","description":"Tidy"}`), allowed: true},
		"Codex, the network":       {call: codexCall("Bash", remove), prompt: codexPrompt("Bash", `{"command":"rm -r notes","description":"network-access example.com"}`)},
		"Codex, a patch":           {call: codexCall("apply_patch", patch), prompt: codexPrompt("apply_patch", patch), allowed: true},
		"server":                   {call: codexCall("Bash", remove), prompt: appSent("s1", command, wrapped, ""), allowed: true},
		"server, a subagent":       {call: codexCall("Bash", remove, `"agent_id":"a1"`), prompt: appSent("a1", command, wrapped, ""), allowed: true},
		"server, the network":      {call: codexCall("Bash", remove), prompt: appSent("s1", command, wrapped+`,"networkApprovalContext":{"host":"example.com"}`, "")},
		"server, more permissions": {call: codexCall("Bash", remove), prompt: appSent("s1", command, wrapped+`,"additionalPermissions":{"fileSystem":{"write":["/srv"]}}`, "")},
		"server, a patch":          {call: codexCall("apply_patch", patch), prompt: appSent("s1", files, `"grantRoot":null`, fmt.Sprintf(changes, "two")), allowed: true},
		"server, another patch":    {call: codexCall("apply_patch", patch), prompt: appSent("s1", files, `"grantRoot":null`, fmt.Sprintf(changes, "six"))},
		"server, a whole folder":   {call: codexCall("apply_patch", patch), prompt: appSent("s1", files, `"grantRoot":"/srv"`, fmt.Sprintf(changes, "two"))},
		"server, MCP":              {call: deploy, prompt: appSent("s1", "mcpServer/elicitation/request", fmt.Sprintf(mcp, "test"), ""), allowed: true},
		"server, other arguments":  {call: deploy, prompt: appSent("s1", "mcpServer/elicitation/request", fmt.Sprintf(mcp, "live"), "")},
		"OpenCode":                 {call: openCodeCall("bash", remove), prompt: openCodeAsk("bash", remove, "bash", ""), allowed: true},
		"OpenCode, a folder":       {call: openCodeCall("bash", remove), prompt: openCodeAsk("bash", remove, "external_directory", ""), allowed: true},
		"OpenCode, an edit":        {call: openCodeCall("edit", edit), prompt: openCodeAsk("edit", edit, "edit", fmt.Sprintf(diff, "two")), allowed: true},
		"OpenCode, another diff":   {call: openCodeCall("edit", edit), prompt: openCodeAsk("edit", edit, "edit", fmt.Sprintf(diff, "six"))},
		"OpenCode, MCP":            {call: openCodeCall("shop_deploy", `{"a":1}`), prompt: openCodeAsk("shop_deploy", `{"a":1}`, "shop_deploy", ""), allowed: true},
	} {
		root := TempDir(t)
		Write(filepath.Join(root, "a.py"), "top\n  one\n")
		Write(filepath.Join(root, "notes", "plan.md"), "plan\n")
		survey := guard.Surveyor(copies.Keeper{DataDir: TempDir(t)})
		read := func(s sent) *approval.Request {
			a := Must(s.read([]byte(strings.ReplaceAll(s.payload, "ROOT", root)))).Action
			r := Must(approval.NewRequest(a, survey().Look(a.Subject()), snapshot.Show{}))
			r.Confirm = func(context.Context) bool { return true }
			return r
		}
		held := read(c.call)
		held.Hold(publishes, true)
		if c.written != "" {
			Write(filepath.Join(root, c.written), "news\n")
		}
		prompt := read(c.prompt)
		run(t, nil, func(t *testing.T, r *rig) {
			r.ask(held)
			r.tap(r.card("Held:"), "Allow once")
			Equal(t, name, r.ask(prompt).spend(), c.allowed)
		})
	}
}
