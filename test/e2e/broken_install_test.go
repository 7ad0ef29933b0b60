package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
)

// A desk is a running bot and one real agent, for which it is installed.
type desk struct {
	*Bot
	t       *testing.T
	machine *agents.Machine
	agent   string
	hooks   string // the file that has our entries
}

func newDesk(t *testing.T, agent string) desk {
	d := desk{Bot: New(t), t: t, machine: agents.New(t), agent: agent}
	d.hooks = filepath.Join(d.machine.Home, ".claude", "settings.json")
	if agent == "codex" {
		d.hooks = filepath.Join(d.machine.CodexHome(), "hooks.json")
	}
	onMachine(d.Bot, d.machine)
	d.Serve()
	d.install()
	return d
}

func (d desk) install() { Equal(d.t, "install's status", d.Run("install", d.agent, "--yes").Status, 0) }

// doctor runs in the project, as the agent does.
func (d desk) doctor() Result {
	cmd := d.Command("doctor")
	cmd.Dir = d.machine.Project
	return Spawn(d.t, cmd).Wait()
}

func (d desk) ask(command string) *agents.Run {
	if d.agent == "codex" {
		return d.machine.CodexExec(d.machine.Script(agents.CodexCommand(command)))
	}
	return d.machine.ClaudePrint(d.machine.Script(agents.ClaudeBash(command)))
}

// A breakage is one file's text. In it, HOOK stands for our command, BIN for the program and FOLDER for the data directory.
type breakage struct {
	name, agent string
	project     string // the file, if it is the project's and not the one with our entries
	text        string
	says        string
	byHand      bool // the fault is not in our entry, so install does not repair it
}

func TestDoctorAgreesWithTheRealAgents(t *testing.T) {
	t.Parallel()
	const ours = `"PermissionRequest":[{"hooks":[{"type":"command","command":"HOOK","timeout":86460}]}]`
	const narrowed = `{"hooks":{"PermissionRequest":[{"matcher":"WebFetch","hooks":[{"type":"command","command":"HOOK","timeout":86460}]}]}}`
	spelled := func(command string) string { return `{"hooks":{` + strings.Replace(ours, "HOOK", command, 1) + `}}` }
	for _, c := range []breakage{
		{name: "matcher", agent: "claude", text: narrowed, says: `matcher "WebFetch"`},
		{name: "if", agent: "claude", text: spelled(`HOOK","if":"Bash(git *)`), says: `narrowed by "if"`},
		{name: "flag first", agent: "claude", text: spelled("BIN --data-dir FOLDER-old hook claude"), says: "another data directory"},
		{name: "flat entry", agent: "claude", text: `{"hooks":{` + ours + `,"PreToolUse":[{"matcher":"Bash","command":"true"}]}}`, says: "line 1: a malformed entry under hooks.PreToolUse", byHand: true},
		{name: "invalid setting", agent: "claude", text: `{"hooks":{` + ours + `},"cleanupPeriodDays":0}`, says: "cleanupPeriodDays", byHand: true},
		{name: "project", agent: "claude", project: ".claude/settings.json", text: `{"disableAllHooks":true}`, says: "shop/.claude/settings.json", byHand: true},
		{name: "matcher", agent: "codex", text: narrowed, says: `matcher "WebFetch"`},
		{name: "variable", agent: "codex", text: spelled("BOT_DATA_DIR=FOLDER-old BIN hook codex"), says: "another data directory"},
		{name: "bad entry", agent: "codex", text: `{"hooks":{` + ours + `,"Stop":[{"hooks":[{"type":"command","command":7}]}]}}`, says: "hooks.json: invalid type", byHand: true},
		{name: "project", agent: "codex", project: ".codex/config.toml", text: "[features]\nhooks = false", says: "shop/.codex/config.toml", byHand: true},
	} {
		t.Run(c.agent+" "+c.name, func(t *testing.T) {
			t.Parallel()
			breakAndRepair(newDesk(t, c.agent), c)
		})
	}
}

func breakAndRepair(d desk, c breakage) {
	path := d.hooks
	if c.project != "" {
		path = filepath.Join(d.machine.Project, c.project)
	}
	sound := Read(d.hooks)
	Write(path, strings.NewReplacer("HOOK", Binary()+" hook "+d.agent+" --data-dir "+d.Dir, "BIN", Binary(), "FOLDER", d.Dir).Replace(c.text))
	broken := d.doctor()
	Equal(d.t, "doctor's status while broken", broken.Status, 1)
	Contains(d.t, broken.Stdout, c.says)
	Contains(d.t, d.ask("touch broken.txt").Wait(), "All done.")
	Lacks(d.t, d.Transcript(), "broken.txt")

	if c.byHand {
		Check(os.Remove(path))
		Write(d.hooks, sound)
	} else {
		d.install()
		Equal(d.t, "entries", strings.Count(Read(d.hooks), Binary()), strings.Count(sound, Binary()))
	}
	repaired := d.doctor()
	Equal(d.t, repaired.Stdout, repaired.Status, 0)
	d.ask("touch repaired.txt")
	d.Tap(d.Card("repaired.txt"), "Allow once")
	appears(d.t, d.machine, "repaired.txt")
}

func TestAnotherSpellingAndAHarmlessFaultPassDoctor(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "claude")
	Write(d.hooks, `{"hooks":{"Stop":[{"command":"true"}],"PermissionRequest":[{"matcher":"*","hooks":[{"type":"command","timeout":86460,`+
		`"command":"`+Binary()+` --data-dir `+d.Dir+` hook claude"}]}]}}`)
	r := d.doctor()
	Equal(t, r.Stdout, r.Status, 0)
	d.ask("touch a.txt")
	d.Tap(d.Card("a.txt"), "Allow once")
	appears(t, d.machine, "a.txt")
}

func TestUninstallCodexEndsItsCardsInARunningDaemon(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "codex")
	attached := func() bool { return strings.Contains(d.Run("status").Stdout, "attached to its") }
	d.machine.CodexTUI(d.machine.Script()).Await("All done.")
	Eventually(t, "the attachment", attached)

	Equal(t, "status", d.Run("uninstall", "codex", "--yes").Status, 0)
	Eventually(t, "the attachment's end", func() bool { return !attached() })
	d.machine.CodexTUI(d.machine.Script(agents.CodexCommand("touch a.txt"))).AwaitPrompt()
	Lacks(t, d.Transcript(), "a.txt")

	d.install()
	d.Tap(d.Card("a.txt"), "Allow once")
	appears(t, d.machine, "a.txt")
}
