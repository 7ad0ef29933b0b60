package agents

import (
	"fmt"
	"path/filepath"
)

// ACPCommand runs a command in Gemini CLI or Qwen Code. One that writes, such as touch, makes them ask.
func ACPCommand(command string) Call {
	return Call{name: "run_shell_command", input: fixed(fmt.Sprintf(`{"command":%s,"description":"Do the task"}`, toJSON(command)))}
}

// ACPCommandIn is ACPCommand in a folder. The agents have different names for that argument.
func ACPCommandIn(argument, folder, command string) Call {
	return Call{name: "run_shell_command", input: fixed(fmt.Sprintf(`{"command":%s,%q:%s}`, toJSON(command), argument, toJSON(folder)))}
}

// ACPWrite writes a file in Gemini CLI or Qwen Code.
func ACPWrite(path, content string) Call {
	return Call{name: "write_file", input: fixed(fmt.Sprintf(`{"file_path":%s,"content":%s}`, toJSON(path), toJSON(content)))}
}

// GeminiACP sets up Gemini CLI, and returns the command that makes it speak ACP.
func (m *Machine) GeminiACP() []string {
	m.t.Helper()
	m.Setenv("GEMINI_API_KEY", "x")
	m.Setenv("GOOGLE_GEMINI_BASE_URL", m.modelURL)
	m.writeFile(filepath.Join(m.Home, ".gemini", "settings.json"),
		`{"privacy":{"usageStatisticsEnabled":false},"security":{"folderTrust":{"enabled":false}}}`)
	return []string{m.agent("gemini"), "--acp", "-m", "gemini-2.5-flash"}
}

// QwenACP sets up Qwen Code, and returns the command that makes it speak ACP.
func (m *Machine) QwenACP() []string {
	m.t.Helper()
	m.Setenv("OPENAI_API_KEY", "x")
	m.Setenv("OPENAI_MODEL", "scripted")
	m.Setenv("OPENAI_BASE_URL", m.modelURL+"/v1")
	// Suggestions and memory would make requests of their own to the model.
	m.writeFile(filepath.Join(m.Home, ".qwen", "settings.json"),
		`{"privacy":{"usageStatisticsEnabled":false},"ui":{"enableFollowupSuggestions":false},"memory":{"enableManagedAutoMemory":false}}`)
	return []string{m.agent("qwen"), "--acp", "--auth-type", "openai", "--approval-mode", "default"}
}

// CopilotACP sets up Copilot CLI, and returns the command that makes it speak ACP.
func (m *Machine) CopilotACP() []string {
	m.t.Helper()
	m.setUpCopilot()
	return []string{m.agent("copilot"), "--acp"}
}
