package agents

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// codexConfig names a current model: Codex offers an unknown one no patch
// tool, and opens an upgrade dialog for an old one.
const codexConfig = `model = "gpt-6-sol"
model_provider = "scripted"
approval_policy = "on-request"
approvals_reviewer = "user"
sandbox_mode = "read-only"
check_for_update_on_startup = false

[model_providers.scripted]
name = "scripted"
base_url = %q
wire_api = "responses"
env_key = "SCRIPTED_MODEL_KEY"

[features]
plugins = false
request_permissions_tool = true
default_mode_request_user_input = true

[mcp_servers.shop]
command = "/bin/sh"
args = [%q]
required = true

[projects.%q]
trust_level = "trusted"
`

//go:embed shop.sh
var shopServer string

// codexChoice marks the first choice of an open dialog.
const codexChoice = "› 1. "

// CodexHome returns the value of CODEX_HOME.
func (m *Machine) CodexHome() string { return filepath.Join(m.Home, ".codex") }

func (m *Machine) setUpCodex(modelURL string) {
	m.t.Helper()
	m.Setenv("CODEX_HOME", m.CodexHome())
	m.Setenv("SCRIPTED_MODEL_KEY", "unused")
	shop := filepath.Join(m.root, "shop.sh")
	m.writeFile(shop, shopServer)
	m.writeFile(filepath.Join(m.CodexHome(), "config.toml"), fmt.Sprintf(codexConfig, modelURL+"/v1", shop, m.Project))
}

// CodexExec starts "codex exec". What would prompt goes to the
// PermissionRequest hook, and is refused unless that allows it.
func (m *Machine) CodexExec(prompt string, extra ...string) *Run {
	m.t.Helper()
	return m.start("codex", append([]string{"exec", prompt}, extra...))
}

// CodexTUI opens Codex in a terminal. It runs on the shared daemon, starting
// it if need be, unless extra holds --no-daemon or -c.
func (m *Machine) CodexTUI(prompt string, extra ...string) *TUI {
	m.t.Helper()
	return m.openTUI("codex", append([]string{prompt}, extra...), codexChoice)
}

// endCodexDaemon goes by the pid files, because "daemon stop" stalls while a
// prompt is open and leaves the updater running.
func (m *Machine) endCodexDaemon() {
	for _, name := range []string{"daemon-updater.pid", "daemon.pid"} {
		data, err := os.ReadFile(filepath.Join(m.CodexHome(), "app-server-daemon", name))
		if err != nil {
			continue
		}
		var record struct {
			PID int `json:"pid"`
		}
		if json.Unmarshal(data, &record) == nil {
			m.endTree(record.PID)
		}
	}
	// The sockets themselves are outside CODEX_HOME, which only links to them.
	links, _ := filepath.Glob(filepath.Join(m.CodexHome(), "app-server-*", "*.sock"))
	for _, link := range links {
		if socket, err := os.Readlink(link); err == nil && strings.HasPrefix(filepath.Base(filepath.Dir(socket)), "codex-daemon-") {
			_ = os.Remove(socket)
			_ = os.Remove(socket + ".lock")
		}
	}
}
