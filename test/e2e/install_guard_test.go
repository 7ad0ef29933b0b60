package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
)

func TestInstallTurnsTheGuardOnAndOff(t *testing.T) {
	t.Parallel()
	for name, file := range map[string]string{"claude": ".claude/settings.json", "codex": ".codex/hooks.json"} {
		b := New(t)
		install := func(flags ...string) string {
			r := b.Run(append([]string{"install", name, "--yes"}, flags...)...)
			Equal(t, r.Stderr, r.Status, 0)
			return Read(b.Home, file)
		}
		plain, guarded := install(), install("--guard")
		Lacks(t, plain, "--guard", "onFailure", "ConfigChange", "PermissionDenied")
		Equal(t, "appeals", strings.Contains(guarded, "PermissionDenied"), name == "claude")
		Contains(t, guarded, "hook "+name+" --guard", `"onFailure": "block"`)
		Equal(t, "entries on PreToolUse", strings.Count(guarded, "PreToolUse"), 1)
		Equal(t, "with neither flag", install(), guarded)
		Equal(t, "turned off", install("--no-guard"), plain)
		install("--guard")
		b.Run("uninstall", name, "--yes")
		Equal(t, "something is left", Exists(b.Home, file) || Exists(b.Home, file+".approvalbot-guard"), false)

		Contains(t, b.Run("install", name, "--guard", "--no-guard").Stderr, "not both")
		b.Program(name, "echo 0.1.0")
		Contains(t, b.Run("install", name, "--yes", "--guard").Stderr, "or later; upgrade it")
		Contains(t, b.Run("setup", "--yes", "--no-service", "--agents", name).Stdout, "or later; upgrade it")
		Lacks(t, Read(b.Home, file), "--guard")
	}
	for _, target := range []string{"copilot", "service"} {
		Contains(t, New(t).Run("install", target, "--guard").Stderr, target+" cannot be guarded")
	}
}

func TestDoctorFailsOnAGuardThatWouldNotFire(t *testing.T) {
	t.Parallel()
	b := Start(t)
	b.Run("install", "claude", "--yes", "--guard")
	path := filepath.Join(b.Home, ".claude", "settings.json")
	sound := Read(path)
	Equal(t, "findings in auto mode", findings(t, b), "")
	for _, c := range []struct{ old, with string }{
		{`"onFailure": "block"`, `"once": false`},
		{`"onFailure": "block"`, `"onFailure": "block", "async": true`},
		{Binary() + " hook claude --guard", "/bin/approvalbot-gone hook claude --guard"},
		{"{", `{"disableAllHooks":true,`},
		{"{", `{"enabledPlugins":{"approvalbot-guard@approvalbot":true},`},
	} {
		Write(path, strings.Replace(sound, c.old, c.with, 1))
		Contains(t, c.with+"\n"+findings(t, b), "claude_guard fail")
	}
	Write(path, sound)
	b.Program("claude", "echo 2.0.1")
	Contains(t, findings(t, b), "claude_guard fail: the guard needs Claude Code 2.1.358")
}

func TestCodexTrustsTheGuardAsItStands(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "codex")
	d.Run("install", "codex", "--yes", "--guard")
	Contains(t, d.doctor().Stdout, "guarded in every")
	sound := Read(d.hooks)
	Write(d.hooks, strings.Replace(sound, "is checking", "checks", 1))
	Contains(t, d.doctor().Stdout, "may not fire", "repair codex_trust")
	Write(d.hooks, sound)
	Contains(t, Read(d.machine.CodexHome(), "config.toml"), "pre_tool_use")
	d.Run("install", "codex", "--yes", "--no-guard")
	Lacks(t, Read(d.machine.CodexHome(), "config.toml"), "pre_tool_use")
}

// A settingsChange is made to the settings of a running session. Then the session tries a call that a rule denies.
type settingsChange struct {
	name             string
	do               func()
	refused, guarded bool
}

// changeSettings takes one session of Claude Code through changes, and learns from its log when it has dealt with each.
func changeSettings(t *testing.T, b *Bot, m *agents.Machine, changes ...settingsChange) {
	Write(filepath.Join(b.Dir, "rules.toml"), "[[rule]]\ncommand = 'mkdir'\nthen = 'deny'\n")
	var calls []agents.Call
	pause := func(i int) agents.Call {
		return agents.ClaudeBash(fmt.Sprintf("touch at%d; until [ -e go%[1]d ]; do sleep 0.1; done", i))
	}
	for i := range changes {
		calls = append(calls, pause(i), agents.ClaudeBash(fmt.Sprint("mkdir ran", i)))
	}
	log := filepath.Join(m.Home, "debug.log")
	m.Setenv("IS_SANDBOX", "1")
	m.ClaudePrint(m.Script(append(calls, pause(len(changes)))...), "--permission-mode", "bypassPermissions", "--debug-file", log)
	appears(t, m, "at0")
	for i, c := range changes {
		sign := "Settings changed from"
		if c.refused {
			sign = "ConfigChange hook blocked"
		}
		seen := len(Read(log))
		c.do()
		Eventually(t, c.name+": "+sign, func() bool { return strings.Contains(Read(log)[seen:], sign) })
		Write(filepath.Join(m.Project, fmt.Sprint("go", i)), "")
		appears(t, m, fmt.Sprint("at", i+1))
		Equal(t, "guarded after "+c.name, !Exists(m.Project, fmt.Sprint("ran", i)), c.guarded)
	}
}

func TestARunningClaudeKeepsItsGuardUntilWeRemoveIt(t *testing.T) {
	t.Parallel()
	for name, leave := range map[string][]string{"uninstall": {"uninstall"}, "no guard": {"install", "--no-guard"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t, "claude")
			d.Run("install", "claude", "--yes", "--guard")
			local := Write(filepath.Join(d.machine.Project, ".claude", "settings.local.json"), "{}")
			changes := []settingsChange{
				{name: "another setting", do: func() { Write(local, `{"env":{"A":"1"}}`) }, guarded: true},
				{name: "an invalid setting", do: func() { Write(d.hooks, `{"cleanupPeriodDays":0,`+Read(d.hooks)[1:]) }, refused: true, guarded: true},
				{name: "emptying", do: func() { Write(d.hooks, "{}") }, refused: true, guarded: true},
			}
			if name == "no guard" {
				changes = []settingsChange{
					{name: "disableAllHooks", do: func() { Write(local, `{"disableAllHooks":true}`) }, refused: true, guarded: true},
					{name: "its repair", do: func() { Write(local, "{}") }, guarded: true},
				}
			}
			letGo := settingsChange{name: name, do: func() { d.Run(append(leave, "claude", "--yes")...) }}
			changeSettings(t, d.Bot, d.machine, append(changes, letGo)...)
		})
	}
}

func TestGuardPlugin(t *testing.T) {
	t.Parallel()
	b, m := New(t), agents.New(t)
	m.Setenv("BOT_DATA_DIR", b.Dir)
	for _, entry := range m.Env() {
		if path, ok := strings.CutPrefix(entry, "PATH="); ok {
			m.Setenv("PATH", filepath.Dir(Binary())+":"+path)
		}
	}
	onMachine(b, m)
	b.Serve()
	const plugin = "approvalbot-guard@approvalbot"
	Contains(t, m.Claude("plugin", "validate", "--strict", filepath.Join(Root(), "plugin-guard")).Wait(), "Validation passed")
	market := filepath.Join(m.Home, "market")
	for _, folder := range []string{".claude-plugin", "plugin", "plugin-guard"} {
		Check(os.CopyFS(filepath.Join(market, folder), os.DirFS(filepath.Join(Root(), folder))))
	}
	m.Claude("plugin", "marketplace", "add", market).Wait()
	m.Claude("plugin", "install", plugin).Wait()
	Contains(t, b.Run("install", "claude", "--yes", "--guard").Stdout, "nothing to add")
	Contains(t, b.Run("install", "claude", "--yes", "--no-guard").Stderr, "claude plugin uninstall "+plugin)
	Contains(t, b.Run("doctor").Stdout, "guarded in every")

	local := Write(filepath.Join(m.Project, ".claude", "settings.local.json"), "{}")
	changeSettings(t, b, m,
		settingsChange{name: "disableAllHooks", do: func() { Write(local, `{"disableAllHooks":true}`) }, refused: true, guarded: true},
		settingsChange{name: "its repair", do: func() { Write(local, "{}") }, guarded: true},
		// The change loads, but Claude Code keeps a plugin's hooks until it is restarted.
		settingsChange{name: "uninstall", do: func() { m.Claude("plugin", "uninstall", plugin).Wait() }, guarded: true})
}
