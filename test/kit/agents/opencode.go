package agents

import (
	"fmt"
	"path/filepath"
)

// openCodeProvider is the name that OpenCode shows beside the scripted model.
const openCodeProvider = "Loopback"

// An OpenCode is one of OpenCode's two lines, which name their tools differently.
type OpenCode struct {
	Program string

	shell, path, patch, subagent, subagentKind string
	flags                                      []string
}

// OpenCodeLines returns OpenCode 1 and OpenCode 2.
func OpenCodeLines() (one, two OpenCode) {
	one = OpenCode{Program: "opencode", shell: "bash", path: "filePath", patch: "apply_patch", subagent: "task", subagentKind: "subagent_type"}
	two = OpenCode{Program: "opencode2", shell: "shell", path: "path", patch: "patch", subagent: "subagent", subagentKind: "agent"}
	two.flags = []string{"--standalone"} // or its service would outlive the test
	return one, two
}

// Command runs a command in a folder, which may be relative to the project.
func (o OpenCode) Command(command, folder string) Call {
	return OpenCodeTool(o.shell, fmt.Sprintf(`{"command":%s,"workdir":%s}`, toJSON(command), toJSON(folder)))
}

// Write writes a file. A session under a model named gpt-5 has only Patch.
func (o OpenCode) Write(path, content string) Call {
	return OpenCodeTool("write", fmt.Sprintf(`{%q:%s,"content":%s}`, o.path, toJSON(path), toJSON(content)))
}

// Edit replaces text in a file.
func (o OpenCode) Edit(path, before, after string) Call {
	return OpenCodeTool("edit", fmt.Sprintf(`{%q:%s,"oldString":%s,"newString":%s}`, o.path, toJSON(path), toJSON(before), toJSON(after)))
}

// Patch applies a patch, from "*** Begin Patch" to "*** End Patch". It needs a model named gpt-5.
func (o OpenCode) Patch(patch string) Call {
	return OpenCodeTool(o.patch, fmt.Sprintf(`{"patchText":%s}`, toJSON(patch)))
}

// Subagent hands a prompt to the subagent "general".
func (o OpenCode) Subagent(prompt string) Call {
	return OpenCodeTool(o.subagent, fmt.Sprintf(`{"description":"Help","prompt":%s,%q:"general"}`, toJSON(prompt), o.subagentKind))
}

// Deploy calls the tool "deploy" of the MCP server "shop", which returns "Deployed."
func (o OpenCode) Deploy(argumentsJSON string) Call {
	if o.shell == "bash" {
		return OpenCodeTool("shop_deploy", argumentsJSON)
	}
	return OpenCodeTool("execute", fmt.Sprintf(`{"code":%s}`, toJSON("return await tools.shop.deploy("+argumentsJSON+")")))
}

// OpenCodeTool calls any of OpenCode's tools.
func OpenCodeTool(name, inputJSON string) Call {
	return Call{name: name, input: fixed(inputJSON)}
}

// OpenCodeTUI opens OpenCode in a terminal, under a model of the given name. It asks
// before commands and edits. Enter allows its prompt once, and Escape rejects it.
func (m *Machine) OpenCodeTUI(o OpenCode, model, prompt string) *TUI {
	m.t.Helper()
	m.SetUpOpenCode(model, `{"bash":"ask","edit":"ask"}`)
	return m.OpenCodeTUIAsSet(o, prompt)
}

// OpenCodeTUIAsSet opens OpenCode in a terminal, after SetUpOpenCode.
func (m *Machine) OpenCodeTUIAsSet(o OpenCode, prompt string) *TUI {
	m.t.Helper()
	u := m.openTUI(o.Program, o.flags, "Permission required")
	// With --prompt, OpenCode 2 may send the prompt to its default model before it has read its settings.
	u.Await(openCodeProvider)
	u.Submit(prompt)
	return u
}

// OpenCodeRun starts OpenCode with no terminal, after SetUpOpenCode.
func (m *Machine) OpenCodeRun(o OpenCode, prompt string) *Run {
	m.t.Helper()
	return m.start(o.Program, append([]string{"run", prompt}, o.flags...))
}

// SetUpOpenCode gives OpenCode a model of the given name, its permission rules, and the MCP server "shop".
func (m *Machine) SetUpOpenCode(model, permissionJSON string) {
	m.t.Helper()
	m.Setenv("OPENCODE_DISABLE_MODELS_FETCH", "1")
	m.Setenv("OPENCODE_DISABLE_AUTOUPDATE", "1")
	home := filepath.Join(m.Home, ".config", "opencode")
	m.writeFile(filepath.Join(home, "opencode.json"), fmt.Sprintf(`{"model":"scripted/%[1]s","permission":%[3]s,
		"mcp":{"shop":{"type":"local","command":["sh","-c",%[4]s]}},
		"provider":{"scripted":{"name":%[5]q,"npm":"@ai-sdk/openai-compatible","options":{"baseURL":"%[2]s/v1","apiKey":"x"},"models":{%[1]q:{}}}}}`,
		model, m.modelURL, permissionJSON, toJSON(shopServer), openCodeProvider))
	// Without these two, OpenCode 1 tries to install a package before it loads any plugin.
	m.writeFile(filepath.Join(home, "node_modules", ".keep"), "")
	m.writeFile(filepath.Join(home, "package-lock.json"), `{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}`)
}
