package agents

import (
	"fmt"
	"path/filepath"
)

// copilotChoice marks the first choice of an open dialog.
const copilotChoice = "❯ 1. "

// CopilotHome returns Copilot CLI's own folder.
func (m *Machine) CopilotHome() string { return filepath.Join(m.Home, ".copilot") }

func (m *Machine) setUpCopilot() {
	m.t.Helper()
	m.Setenv("COPILOT_OFFLINE", "true")
	m.Setenv("COPILOT_PROVIDER_BASE_URL", m.modelURL+"/v1")
	m.Setenv("COPILOT_MODEL", "gpt-4.1")
	m.Setenv("XDG_CACHE_HOME", m.sharedCache()) // Copilot unpacks itself there, which takes seconds
	m.writeFile(filepath.Join(m.CopilotHome(), "config.json"), fmt.Sprintf(`{"trustedFolders":[%s]}`, toJSON(m.Project)))
}

// CopilotTUI opens Copilot CLI in a terminal, with no prompt yet.
func (m *Machine) CopilotTUI() *TUI {
	m.t.Helper()
	m.setUpCopilot()
	return m.openTUI("copilot", nil, copilotChoice)
}

// CopilotTool calls any of Copilot's tools.
func CopilotTool(name, argumentsJSON string) Call {
	return Call{name: name, input: fixed(argumentsJSON)}
}

// CopilotBash runs a command. One that writes, such as touch, makes Copilot ask.
func CopilotBash(command string) Call {
	return CopilotTool("bash", fmt.Sprintf(`{"command":%s,"description":"Do the task"}`, toJSON(command)))
}
