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

// A settingsFile is an opencode.json or opencode.jsonc.
type settingsFile struct {
	path string
	data []byte
	root strictjson.Object
}

// readSettings returns the settings files that the folders hold.
func readSettings(folders ...string) (files []settingsFile, err error) {
	for _, folder := range folders {
		for _, name := range []string{"opencode.json", "opencode.jsonc"} {
			f := settingsFile{path: filepath.Join(folder, name)}
			if err := f.read(); err != nil {
				return nil, err
			}
			if f.data != nil {
				files = append(files, f)
			}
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

// asks reports whether any rule has OpenCode ask before some command.
func (f settingsFile) asks() bool {
	coversCommands := func(name string) bool { return name == "bash" || name == "shell" || name == "*" }
	for rule := range f.root.Get("permissions").Items() {
		if coversCommands(rule.Get("action").Text()) && rule.Get("effect").Text() == "ask" {
			return true
		}
	}
	permission := f.root.Get("permission")
	asks := permission.Text() == "ask"
	for _, rule := range permission.Members() {
		if coversCommands(rule.Name) { // a later rule wins, but one with patterns covers only those
			coversAll := rule.Value.IsString() || rule.Value.Get("*").IsString()
			asks = saysAsk(rule.Value) || asks && !coversAll
		}
	}
	return asks
}

// saysAsk takes an effect, or an object of patterns with their effects.
func saysAsk(rule strictjson.Value) bool {
	return rule.Text() == "ask" || slices.ContainsFunc(rule.Members(), func(m strictjson.Member) bool { return m.Value.Text() == "ask" })
}

func (f settingsFile) hasRules() bool {
	return !f.root.Get("permission").IsNull() || !f.root.Get("permissions").IsNull()
}

// usersFile returns the file in which to set a permission.
func usersFile(home string, files []settingsFile) settingsFile {
	if i := slices.IndexFunc(files, settingsFile.hasRules); i >= 0 {
		return files[i]
	}
	if len(files) > 0 {
		return files[0]
	}
	return settingsFile{path: filepath.Join(home, "opencode.json")}
}

// checkMode reads the user's settings, and those of the project that doctor runs in.
func checkMode(home string) agent.Finding {
	folders := []string{home}
	for _, dir := range userfile.ProjectDirs() {
		folders = append(folders, dir, filepath.Join(dir, ".opencode"))
	}
	files, err := readSettings(folders...)
	switch {
	case err != nil:
		return agent.Mode.Finds(agent.Warn, err.Error())
	case slices.ContainsFunc(files, settingsFile.asks):
		return agent.Mode.Finds(agent.OK, "its settings have it ask before commands")
	}
	return agent.Mode.Finds(agent.Warn, neverAsks+`; set permission.bash and permission.edit to "ask" in `+usersFile(home, files).path)
}

// ModeFixes changes only settings that have no rules yet, since a new rule could override a deny.
func (in installation) ModeFixes(settings config.Settings) []agent.ModeFix {
	home := in.Home(settings)
	files, err := readSettings(home)
	if err != nil || slices.ContainsFunc(files, settingsFile.asks) {
		return nil
	}
	file := usersFile(home, files)
	fix := agent.ModeFix{Problem: neverAsks, Remedy: `Set permission.bash and permission.edit to "ask" in ` + file.path}
	if !file.hasRules() {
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
