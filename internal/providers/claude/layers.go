package claude

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"approvalbot/internal/inspect/bom"
	"approvalbot/internal/providers/userfile"
)

// A scope says whose a settings file is. A later one overrides an earlier one.
type scope int

const (
	userScope scope = iota
	projectScope
	localScope
	managedScope
)

// A layer is the part of one settings file that bears on us.
type layer struct {
	path  string
	scope scope

	HooksOff    *bool           `json:"disableAllHooks"`
	ManagedOnly *bool           `json:"allowManagedHooksOnly"`
	PluginsOnly jsontext.Value  `json:"strictPluginOnlyCustomization"` // true, or a list of features
	Plugins     pluginSwitches  `json:"enabledPlugins"`
	Env         hookEnvironment `json:"env"`
	Permissions struct {
		Mode string `json:"defaultMode"`
	} `json:"permissions"`
}

type pluginSwitches struct {
	Plain *bool `json:"approvalbot@approvalbot"`
	Guard *bool `json:"approvalbot-guard@approvalbot"`
}

// Our plugins. The second has the hooks of the first, and the guard.
const (
	plainPlugin = "approvalbot@approvalbot"
	guardPlugin = "approvalbot-guard@approvalbot"
)

// hookEnvironment holds the variables that bear on hooks. A switch may be text, a number or true.
type hookEnvironment struct {
	DataDir  string         `json:"BOT_DATA_DIR"`
	Bare     jsontext.Value `json:"CLAUDE_CODE_SIMPLE"`
	SafeMode jsontext.Value `json:"CLAUDE_CODE_SAFE_MODE"`
}

// readLayer gives an empty layer for a file that cannot be read, which Claude Code ignores too.
func readLayer(path string, of scope) layer {
	l := layer{path: path, scope: of}
	data, _ := userfile.Read(path)
	err := json.Unmarshal(bom.Trim(data), &l, jsontext.AllowDuplicateNames(true))
	if err != nil {
		return layer{path: path, scope: of}
	}
	return l
}

// managedDir is where an administrator keeps Claude Code's policy.
func managedDir() string {
	if runtime.GOOS == "darwin" {
		return "/Library/Application Support/ClaudeCode"
	}
	return "/etc/claude-code"
}

// layers are the settings files of a session, weakest first.
type layers []layer

// readLayers reads the settings that sessions in the working directory and at the top of its repository get.
func readLayers(home, managed string) layers {
	return readLayersOf(home, managed, userfile.ProjectDirs())
}

func readLayersOf(home, managed string, projectDirs []string) layers {
	all := layers{readLayer(filepath.Join(home, "settings.json"), userScope)}
	for _, dir := range projectDirs {
		all = append(all,
			readLayer(filepath.Join(dir, ".claude", "settings.json"), projectScope),
			readLayer(filepath.Join(dir, ".claude", "settings.local.json"), localScope))
	}
	all = append(all, readLayer(filepath.Join(managed, "managed-settings.json"), managedScope))
	dropIns := filepath.Join(managed, "managed-settings.d")
	files, _ := os.ReadDir(dropIns) // most machines have none
	for _, file := range files {
		if filepath.Ext(file.Name()) == ".json" && file.Name()[0] != '.' {
			all = append(all, readLayer(filepath.Join(dropIns, file.Name()), managedScope))
		}
	}
	return append(all, readLayer(filepath.Join(home, "remote-settings.json"), managedScope))
}

// deciding returns the strongest layer that sets something, or an empty one.
func (all layers) deciding(sets func(layer) bool) layer {
	for _, l := range slices.Backward(all) {
		if sets(l) {
			return l
		}
	}
	return layer{}
}

// plugins returns those of ours that are enabled.
func (all layers) plugins() (names []string) {
	if isTrue(all.deciding(func(l layer) bool { return l.Plugins.Guard != nil }).Plugins.Guard) {
		names = append(names, guardPlugin)
	}
	if isTrue(all.deciding(func(l layer) bool { return l.Plugins.Plain != nil }).Plugins.Plain) {
		names = append(names, plainPlugin)
	}
	return names
}

func (all layers) hasPlugin() bool { return len(all.plugins()) > 0 }

func (all layers) hasGuardPlugin() bool { return slices.Contains(all.plugins(), guardPlugin) }

// dataDir returns the BOT_DATA_DIR that the settings give to hooks, if any.
func (all layers) dataDir() string {
	return all.deciding(func(l layer) bool { return l.Env.DataDir != "" }).Env.DataDir
}

func isTrue(setting *bool) bool { return setting != nil && *setting }
