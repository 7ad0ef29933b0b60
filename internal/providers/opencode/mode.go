package opencode

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tailscale/hujson"

	"approvalbot/internal/config"
	"approvalbot/internal/inspect/strictjson"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/hookfile"
	"approvalbot/internal/providers/userfile"
)

const neverAsks = "OpenCode runs commands without asking"

// A settingsFile is one of the files that OpenCode merges.
type settingsFile struct {
	path string
	data []byte
	root strictjson.Object
}

// oldSettings is a name that OpenCode 1 still reads, and only in the user's own folder.
const oldSettings = "config.json"

// readSettings returns the settings files of the user and of the projects' folders. A later one wins.
func readSettings(home string, projects ...string) (files []settingsFile, err error) {
	paths := []string{filepath.Join(home, oldSettings)}
	for _, folder := range slices.Concat([]string{home}, projects) {
		paths = append(paths, filepath.Join(folder, "opencode.json"), filepath.Join(folder, "opencode.jsonc"))
	}
	for _, path := range paths {
		f := settingsFile{path: path}
		if err := f.read(); err != nil {
			return nil, err
		}
		if f.data != nil {
			files = append(files, f)
		}
	}
	return files, nil
}

func (f *settingsFile) read() (err error) {
	f.data, err = userfile.Read(f.path)
	text := bytes.TrimPrefix(f.data, []byte("\uFEFF"))
	if err != nil || len(bytes.TrimSpace(text)) == 0 {
		return err
	}
	standard, err := hujson.Standardize(slices.Concat(text, []byte("\n"))) // it needs a last comment's line to end
	if err == nil {
		f.root, err = strictjson.ParseObject(standard)
	}
	if err != nil {
		return fmt.Errorf("%s is not a JSON object, so it is not known whether OpenCode asks; repair the file", f.path)
	}
	return nil
}

// A rule says what happens to the calls of a tool that match a pattern.
type rule struct{ tool, pattern, effect string }

// rules returns the file's rules in their order, in whichever form they are written.
func (f settingsFile) rules() (rules []rule) {
	for _, tool := range f.root.Get("tools").Members() {
		effect := "deny"
		if tool.Value.IsTrue() {
			effect = "allow"
		}
		rules = append(rules, rule{tool.Name, "*", effect})
	}
	permission := f.root.Get("permission")
	if permission.IsString() {
		rules = append(rules, rule{"*", "*", permission.Text()})
	}
	for _, tool := range permission.Members() {
		if tool.Value.IsString() {
			rules = append(rules, rule{tool.Name, "*", tool.Value.Text()})
		}
		for _, pattern := range tool.Value.Members() {
			rules = append(rules, rule{tool.Name, pattern.Name, pattern.Value.Text()})
		}
	}
	for item := range f.root.Get("permissions").Items() {
		rules = append(rules, rule{item.Get("action").Text(), item.Get("resource").Text(), item.Get("effect").Text()})
	}
	return rules
}

// asks reports whether the files have OpenCode ask before some command. A later rule wins.
func asks(files []settingsFile) (asking bool) {
	for _, f := range files {
		for _, r := range f.rules() {
			isForCommands := slices.Contains([]string{"bash", "shell", "*"}, r.tool)
			if isForCommands && (r.effect == "ask" || r.pattern == "*") {
				asking = r.effect == "ask"
			}
		}
	}
	return asking
}

// fileToChange returns the file in which to set a permission: the last with rules, since it wins.
func fileToChange(home string, files []settingsFile) settingsFile {
	for _, f := range slices.Backward(files) {
		if len(f.rules()) > 0 {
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

// checkMode reads the user's settings, and those of the project that doctor runs in.
func checkMode(home string) agent.Finding {
	var folders []string
	for _, dir := range userfile.ProjectDirs() {
		folders = append(folders, dir, filepath.Join(dir, ".opencode"))
	}
	files, err := readSettings(home, folders...)
	switch {
	case err != nil:
		return agent.Mode.Finds(agent.Warn, err.Error())
	case asks(files):
		return agent.Mode.Finds(agent.OK, "its settings have it ask before commands")
	}
	return agent.Mode.Finds(agent.Warn, neverAsks+`; set permission.bash and permission.edit to "ask" in `+fileToChange(home, files).path)
}

// ModeFixes changes only settings that have no rules yet, since a new rule could override a deny.
func (in installation) ModeFixes(settings config.Settings) []agent.ModeFix {
	home := in.Home(settings)
	files, err := readSettings(home)
	if err != nil || asks(files) {
		return nil
	}
	file := fileToChange(home, files)
	fix := agent.ModeFix{Problem: neverAsks, Remedy: `Set permission.bash and permission.edit to "ask" in ` + file.path}
	if len(file.rules()) == 0 {
		fix.Change = file.asking()
	}
	return []agent.ModeFix{fix}
}

// asking returns nil for a file that cannot be edited, such as one with comments.
func (f settingsFile) asking() *agent.Change {
	after, err := hookfile.WithSetting(f.path, f.data, []string{"permission", "bash"}, hujson.String("ask"))
	if err == nil {
		after, err = hookfile.WithSetting(f.path, after, []string{"permission", "edit"}, hujson.String("ask"))
	}
	if err != nil {
		return nil
	}
	return &agent.Change{Path: f.path, Before: f.data, After: after, Backup: userfile.BackupOf(f.path, "mode")}
}
