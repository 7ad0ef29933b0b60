package doctor

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/pelletier/go-toml/v2"

	"approvalbot/internal/admin/install"
	"approvalbot/internal/config"
	"approvalbot/internal/providers/codex/appserver"
	"approvalbot/internal/providers/hookjson"
)

// defaultHookTimeout is both agents', in seconds.
const defaultHookTimeout = 600

// A profile is what an agent's own settings mean for us.
type profile struct {
	hooksOff string // why no hook runs
	quiet    string // why it rarely asks
	plugin   bool
}

func (e *exam) agents(ctx context.Context) {
	agents, err := install.Agents(e.settings.CodexHome)
	if err != nil {
		e.add("hooks", Fail, err.Error())
	}
	// To use approvalbot with only one of two agents is a choice.
	unhooked := Fail
	if slices.ContainsFunc(agents, func(a install.Agent) bool { entries, _ := a.Entries(); return len(entries) > 0 || profileOf(a).plugin }) {
		unhooked = Warn
	}
	for _, a := range agents {
		if !a.Found() {
			e.add(a.Name+"_hooks", Skip, a.Title+" was not found")
			continue
		}
		own := profileOf(a)
		if e.hooks(ctx, a, own, unhooked); own.quiet != "" {
			e.add(a.Name+"_mode", Warn, own.quiet)
		} else {
			e.add(a.Name+"_mode", OK, "its settings let it ask")
		}
	}
}

func (e *exam) hooks(ctx context.Context, a install.Agent, own profile, unhooked Status) {
	name, reinstall := a.Name+"_hooks", "; run approvalbot install "+a.Name
	entries, err := a.Entries()
	asking, present := entries[hookjson.PermissionRequest]
	switch {
	case err != nil:
		e.add(name, Fail, err.Error())
		return
	case own.hooksOff != "":
		e.add(name, Fail, own.hooksOff)
		return
	case own.plugin && present:
		e.add(name, Fail, "both the plugin and "+a.File+" have our hooks, so each prompt makes two cards; run approvalbot uninstall claude")
		return
	case own.plugin && !install.SameFile(install.Locate("approvalbot"), e.program):
		e.add(name, Fail, "the plugin runs the approvalbot on PATH, which is missing or is not this program; put "+filepath.Dir(e.program)+" first on PATH")
		return
	case own.plugin:
		e.add(name, OK, "the plugin has them, and runs the approvalbot on PATH")
		return
	case len(entries) == 0:
		e.add(name, unhooked, "there is no hook of ours in "+a.File+reinstall)
		return
	case !present:
		e.add(name, Fail, "there is no PermissionRequest hook of ours in "+a.File+reinstall)
		return
	}

	missing := slices.DeleteFunc(a.Events(ctx, entries), func(event string) bool { _, there := entries[event]; return there })
	if astray := e.astray(entries); astray != "" {
		e.add(name, Fail, astray+reinstall)
	} else if len(missing) > 0 {
		e.add(name, Warn, "cards may close late, for want of hooks on "+strings.Join(missing, ", ")+reinstall)
	} else {
		e.add(name, OK, "present, and they run this program")
	}
	theirs, ours := cmp.Or(asking.Timeout, defaultHookTimeout), cmp.Or(e.daemon.TimeoutSecs, e.settings.Timeout.Seconds())
	if theirs <= ours {
		e.add(a.Name+"_timeout", Fail, fmt.Sprintf("the agent ends the hook after %gs, before our timeout of %gs%s", theirs, ours, reinstall))
	} else {
		e.add(a.Name+"_timeout", OK, fmt.Sprintf("%gs, above our %gs", theirs, ours))
	}
	if a.Name == install.Codex {
		e.trust(ctx, a)
	}
}

// astray says how an entry misses this program or its data directory.
func (e *exam) astray(entries map[string]install.Handler) string {
	for _, h := range entries {
		words := h.Words()
		if !install.SameFile(install.Locate(words[0]), e.program) {
			return fmt.Sprintf("a hook runs %q, which is not this program", words[0])
		}
		for i, word := range words[1:] {
			dir, named := strings.CutPrefix(word, "--data-dir=")
			if (named || words[i] == "--data-dir") && filepath.Clean(config.Configured(dir)) != e.settings.DataDir {
				return fmt.Sprintf("a hook uses another data directory, %q", dir)
			}
		}
	}
	return ""
}

func (e *exam) trust(ctx context.Context, a install.Agent) {
	switch hooks, err := install.CodexHooks(ctx, a); {
	case err != nil:
		e.add("codex_trust", Warn, err.Error()+", so trust is not known; start codex, and look under /hooks")
	case len(hooks) == 0:
		e.add("codex_trust", Fail, install.NotLoaded)
	case slices.ContainsFunc(hooks, func(h appserver.Hook) bool { return !h.Enabled }):
		e.add("codex_trust", Fail, "one of our hooks is switched off; start codex, and switch it on under /hooks")
	case slices.ContainsFunc(hooks, func(h appserver.Hook) bool { return !h.Trusted() }):
		e.add("codex_trust", Fail, "Codex does not trust our hooks as they stand, and skips them; run approvalbot install codex, or review them with /hooks")
	default:
		e.add("codex_trust", OK, "Codex trusts our hooks")
	}
}

// profileOf gives a file that cannot be read the agent's defaults; the check of its hooks reports it.
func profileOf(a install.Agent) profile {
	if a.Name == install.Codex {
		return codexProfile(a.File)
	}
	return claudeProfile(a.File)
}

func claudeProfile(file string) (p profile) {
	var s struct {
		HooksOff    bool            `json:"disableAllHooks"`
		Plugins     map[string]bool `json:"enabledPlugins"`
		Permissions struct {
			Mode string `json:"defaultMode"`
		} `json:"permissions"`
	}
	data, _ := os.ReadFile(file)
	_ = json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &s)
	if p.plugin = s.Plugins["approvalbot@approvalbot"]; s.HooksOff {
		p.hooksOff = "disableAllHooks is set; remove it from " + file
	}
	if mode := cmp.Or(s.Permissions.Mode, "auto"); mode == "auto" || mode == "dontAsk" || mode == "bypassPermissions" {
		p.quiet = "Claude Code starts in " + mode + ` mode, which rarely or never asks; run claude --permission-mode default, or set permissions.defaultMode to "default"`
	}
	return p
}

func codexProfile(hooksFile string) (p profile) {
	var c struct {
		Sandbox  string `toml:"sandbox_mode"`
		Reviewer string `toml:"approvals_reviewer"`
		Features struct {
			Hooks *bool `toml:"hooks"`
		} `toml:"features"`
	}
	var policy struct { // apart, since it may also be a table
		Name string `toml:"approval_policy"`
	}
	file := filepath.Join(filepath.Dir(hooksFile), "config.toml")
	data, _ := os.ReadFile(file)
	_, _ = toml.Unmarshal(data, &c), toml.Unmarshal(data, &policy)
	if c.Features.Hooks != nil && !*c.Features.Hooks {
		p.hooksOff = "features.hooks is false; remove it from " + file
	}
	switch {
	case policy.Name == "never":
		p.quiet = `Codex never asks; set approval_policy = "on-request" in ` + file
	case c.Sandbox == "danger-full-access":
		p.quiet = `with full access Codex rarely asks; set sandbox_mode = "workspace-write" in ` + file
	case c.Reviewer != "" && c.Reviewer != "user":
		p.quiet = `on Codex's shared daemon a model reviews in your place; set approvals_reviewer = "user" in ` + file
	}
	return p
}
