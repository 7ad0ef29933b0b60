package claude

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/hookfile"
	"approvalbot/internal/providers/hookjson"
	"approvalbot/internal/providers/userfile"
)

// userSettings is the part of settings.json that bears on us.
type userSettings struct {
	HooksOff    bool            `json:"disableAllHooks"`
	Plugins     map[string]bool `json:"enabledPlugins"`
	Permissions struct {
		Mode string `json:"defaultMode"`
	} `json:"permissions"`
}

// readUserSettings gives the defaults for a file that cannot be read; the check of its hooks reports it.
func readUserSettings(path string) (s userSettings) {
	data, _ := os.ReadFile(path)
	_ = json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &s)
	return s
}

func (s userSettings) hasPlugin() bool { return s.Plugins["approvalbot@approvalbot"] }

func (in installation) Examine(ctx context.Context, exam agent.Exam) []agent.Finding {
	file := in.file(exam.Settings)
	user := readUserSettings(file.Path)
	return append(checkHooks(ctx, exam, file, user), checkMode(user))
}

func checkHooks(ctx context.Context, exam agent.Exam, file hookfile.File, user userSettings) []agent.Finding {
	entries, err := file.Entries()
	switch {
	case err != nil:
		return []agent.Finding{agent.Hooks.Finds(agent.Fail, err.Error())}
	case user.HooksOff:
		return []agent.Finding{agent.Hooks.Finds(agent.Fail, "disableAllHooks is set; remove it from "+file.Path)}
	case user.hasPlugin():
		return []agent.Finding{checkPlugin(exam.Program, file, entries)}
	}
	return file.Examine(ctx, exam, entries)
}

func checkPlugin(program string, file hookfile.File, entries hookfile.Entries) agent.Finding {
	if entries.Has(hookjson.PermissionRequest) {
		return agent.Hooks.Finds(agent.Fail, "both the plugin and "+file.Path+" have our hooks, so each prompt makes two cards; run approvalbot uninstall claude")
	}
	if !userfile.Runs("approvalbot", program) {
		return agent.Hooks.Finds(agent.Fail, "the plugin runs the approvalbot on PATH, which is missing or is not this program; put "+filepath.Dir(program)+" first on PATH")
	}
	return agent.Hooks.Finds(agent.OK, "the plugin has them, and runs the approvalbot on PATH")
}

func checkMode(user userSettings) agent.Finding {
	mode := cmp.Or(user.Permissions.Mode, "auto")
	switch mode {
	case "auto", "dontAsk", "bypassPermissions":
		return agent.Mode.Finds(agent.Warn, "Claude Code starts in "+mode+` mode, which rarely or never asks; run claude --permission-mode default, or set permissions.defaultMode to "default"`)
	}
	return agent.Mode.Finds(agent.OK, "its settings let it ask")
}
