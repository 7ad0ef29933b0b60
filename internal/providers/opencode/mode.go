package opencode

import (
	"context"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/tailscale/hujson"

	"approvalbot/internal/config"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/hookfile"
	"approvalbot/internal/providers/userfile"
)

const (
	neverAsks = "OpenCode runs commands without asking"
	remedy    = `permission.bash and permission.edit to "ask", and permission.edit of the agents plan and explore to "deny", in `
)

// askingSettings have OpenCode ask. A rule for all agents overrides what its
// read-only agents refuse, so their refusals are given again.
var askingSettings = []struct {
	keys   []string
	effect string
}{
	{[]string{"permission", "bash"}, "ask"},
	{[]string{"permission", "edit"}, "ask"},
	{[]string{"agent", "plan", "permission", "edit", "*"}, "deny"},
	{[]string{"agent", "plan", "permission", "edit", "*opencode/plan*/*.md"}, "ask"}, // where it keeps its plans
	{[]string{"agent", "explore", "permission", "edit"}, "deny"},
}

// asks reports whether the files have OpenCode ask before some command.
func asks(files []settingsFile) bool {
	inLine1, inLine2 := askBeforeCommands(mergedRules(files)), askBeforeCommands(joinedRules(files...))
	if inLine1 != inLine2 && line2IsInstalled() {
		return inLine2
	}
	return inLine1
}

func line2IsInstalled() bool {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	version, _ := exec.CommandContext(ctx, "opencode", "--version").Output()
	return regexp.MustCompile(`^\D*2\.`).Match(version)
}

// hasRules reports whether askingSettings could override one of the file's rules.
func (f settingsFile) hasRules() bool {
	for _, agents := range []string{"agent", "agents", "mode"} {
		for _, name := range []string{"plan", "explore"} {
			own := f.root.get(agents).get(name)
			if own.index("permission") >= 0 || own.index("permissions") >= 0 || own.index("tools") >= 0 {
				return true
			}
		}
	}
	return len(joinedRules(f)) > 0
}

// fileToChange returns the file in which to set a permission: the last with rules, since it wins.
func fileToChange(home string, files []settingsFile) settingsFile {
	for _, f := range slices.Backward(files) {
		if f.hasRules() {
			return f
		}
	}
	for _, f := range files {
		if filepath.Base(f.path) != oldSettings {
			return f
		}
	}
	return settingsFile{path: filepath.Join(home, "opencode.json")}
}

// projectFolders returns, in OpenCode's order, the folders from the project's root
// down to the working directory, and then their .opencode folders upwards.
func projectFolders() (folders []string) {
	ends := userfile.ProjectDirs()
	if len(ends) == 0 {
		return nil
	}
	for dir := ends[len(ends)-1]; ; dir = filepath.Dir(dir) {
		folders = slices.Concat([]string{dir}, folders, []string{filepath.Join(dir, ".opencode")})
		if dir == ends[0] {
			return folders
		}
	}
}

// checkMode reads the user's settings, and those of the project that doctor runs in.
func checkMode(home string) agent.Finding {
	files, err := readSettings(home, projectFolders()...)
	switch {
	case err != nil:
		return agent.Mode.Finds(agent.Warn, err.Error())
	case asks(files):
		return agent.Mode.Finds(agent.OK, "its settings have it ask before commands")
	}
	return agent.Mode.Finds(agent.Warn, neverAsks+"; set "+remedy+fileToChange(home, files).path+`; the last match wins, so a rule for "*" must come first`)
}

// ModeFixes changes only settings that have no rules yet, since a new rule could override a deny.
func (in installation) ModeFixes(settings config.Settings) []agent.ModeFix {
	home := in.Home(settings)
	files, err := readSettings(home)
	if err != nil || in.Guarded(settings) || asks(files) {
		return nil
	}
	file := fileToChange(home, files)
	fix := agent.ModeFix{Problem: neverAsks, Remedy: "Set " + remedy + file.path}
	if !file.hasRules() {
		fix.Change = file.asking()
	}
	return []agent.ModeFix{fix}
}

// asking returns nil for a file that cannot be edited, such as one with comments.
func (f settingsFile) asking() *agent.Change {
	after := f.data
	for _, s := range askingSettings {
		var err error
		after, err = hookfile.WithSetting(f.path, after, s.keys, hujson.String(s.effect))
		if err != nil {
			return nil
		}
	}
	return &agent.Change{Path: f.path, Before: f.data, After: after, Backup: userfile.BackupOf(f.path, "mode")}
}
