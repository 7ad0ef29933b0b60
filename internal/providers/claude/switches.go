package claude

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// checkSwitches names a setting that keeps Claude Code from running our hooks, and its file.
func (all layers) checkSwitches() error {
	// A project's shared file can switch hooks off, but not on again.
	off := all.deciding(func(l layer) bool { return isTrue(l.HooksOff) || l.HooksOff != nil && l.scope != projectScope })
	if isTrue(off.HooksOff) {
		return off.forbids("disableAllHooks")
	}
	policy := all.deciding(func(l layer) bool { return l.scope == managedScope && l.ManagedOnly != nil })
	if isTrue(policy.ManagedOnly) {
		return policy.forbids("allowManagedHooksOnly")
	}
	policy = all.deciding(func(l layer) bool { return l.scope == managedScope && l.PluginsOnly != nil })
	onlyPlugins := string(policy.PluginsOnly) == "true" || strings.Contains(string(policy.PluginsOnly), `"hooks"`)
	if onlyPlugins && !all.hasPlugin() {
		return policy.forbids("strictPluginOnlyCustomization")
	}
	return errors.Join(
		all.checkVariable("CLAUDE_CODE_SIMPLE", func(l layer) jsontext.Value { return l.Env.Bare }),
		all.checkVariable("CLAUDE_CODE_SAFE_MODE", func(l layer) jsontext.Value { return l.Env.SafeMode }))
}

// checkVariable looks for a variable that switches hooks off, in the settings and then in our environment.
func (all layers) checkVariable(name string, valueIn func(layer) jsontext.Value) error {
	l := all.deciding(func(l layer) bool { return valueIn(l) != nil })
	if isOn(string(valueIn(l))) {
		return l.forbids("env." + name)
	}
	if isOn(os.Getenv(name)) {
		return fmt.Errorf("%s is set, so Claude Code runs no hook; unset it", name)
	}
	return nil
}

func isOn(value string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.Trim(value, `" `)))
}

func (l layer) forbids(setting string) error {
	fix := "remove it from that file"
	if l.scope == managedScope {
		fix = "ask your administrator to remove it"
	}
	return fmt.Errorf("%s is set in %s, so Claude Code skips our hooks; %s", setting, l.path, fix)
}
