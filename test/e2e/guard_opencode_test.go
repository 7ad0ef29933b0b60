package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
)

const allowAll = `"allow"`

func openCodePlugin(m *agents.Machine) string {
	return filepath.Join(m.Home, ".config", "opencode", "plugins", "approvalbot.js")
}

func withGuardedOpenCode(t *testing.T) (*Bot, *agents.Machine) {
	b, m := withOpenCode(t)
	installed := b.Run("install", "opencode", "--guard", "--yes")
	Equal(t, "install: "+installed.Stderr, installed.Status, 0)
	return b, m
}

// awaitOpenCode waits for the first request to the model, since the start alone can take a minute on a busy machine.
func awaitOpenCode(m *agents.Machine) { m.AwaitModelRead("RUN:") }

func inEachOpenCode(t *testing.T, test func(*testing.T, agents.OpenCode, *Bot, *agents.Machine)) {
	one, two := agents.OpenCodeLines()
	for _, line := range []agents.OpenCode{one, two} {
		t.Run(line.Program, func(t *testing.T) {
			b, m := withGuardedOpenCode(t)
			test(t, line, b, m)
		})
	}
}

func TestOpenCodeUnderTheGuardAsksFourTimes(t *testing.T) {
	inEachOpenCode(t, func(t *testing.T, line agents.OpenCode, b *Bot, m *agents.Machine) {
		shell := func(command string) agents.Call { return line.Command(command, ".") }
		m.SetUpOpenCode("scripted", allowAll)
		m.OpenCodeRun(line, m.Script(guardTask(t, m, taskTools{shell: shell, create: line.Write})...))
		awaitOpenCode(m)
		appears(t, m, "src/lib/old.js") // halfway to the first card
		answerGuardTask(t, b, m)
	})
}

func TestOpenCodeHoldEndsWithItsTurn(t *testing.T) {
	inEachOpenCode(t, func(t *testing.T, line agents.OpenCode, b *Bot, m *agents.Machine) {
		m.SetUpOpenCode("scripted", allowAll)
		tui := m.OpenCodeTUIAsSet(line, m.Script(line.Subagent(m.Script(line.Write(".approvalbot.toml", "# none\n")))))
		awaitOpenCode(m)
		card := b.Card(".approvalbot.toml")
		Contains(t, card.Text, "Held:", "subagent general")
		tui.Escape()
		tui.Await("again to interrupt")
		tui.Escape()
		Contains(t, b.Closed(card).Text, "turn is over")

		// The subagent's turn ends first, and a prompt sent before the parent's has would end with it.
		busy := regexp.MustCompile(`esc (again to )?interrupt`)
		Eventually(t, "the turn's end", func() bool { return !busy.MatchString(tui.Screen()) })
		tui.Submit(m.Script(line.Command("touch later.txt", ".")))
		appears(t, m, "later.txt")
		Equal(t, "the held write ran", Exists(m.Project, ".approvalbot.toml"), false)
	})
}

func TestOpenCodeGuardNeedsNoDaemonToRefuse(t *testing.T) {
	inEachOpenCode(t, func(t *testing.T, line agents.OpenCode, b *Bot, m *agents.Machine) {
		b.Stop(syscall.SIGTERM)
		Write(filepath.Join(m.Project, "web", "notes", "plan.md"), "work\n")
		m.SetUpOpenCode("gpt-5", allowAll)
		m.OpenCodeRun(line, m.Script(
			line.Command("rm -rf notes", "web"),
			line.Patch("*** Begin Patch\n*** Add File:  opencode.json\n+{}\n*** End Patch"),
			line.Patch("*** Begin Patch\n*** Add File: passed.txt\n+hi\n*** End Patch"),
		)).Wait()
		m.AwaitModelRead("approvalbot held this call")
		Equal(t, "the patch that passes", Read(m.Project, "passed.txt"), "hi\n")
		Equal(t, "the notes", Read(m.Project, "web", "notes", "plan.md"), "work\n")
		Equal(t, "the held patch ran", Exists(m.Project, "opencode.json"), false)
	})
}

func TestOpenCodeAsksOnceForAHeldCall(t *testing.T) {
	inEachOpenCode(t, func(t *testing.T, line agents.OpenCode, b *Bot, m *agents.Machine) {
		Write(filepath.Join(m.Project, "notes", "plan.md"), "work\n")
		outside := filepath.Dir(Write(filepath.Join(m.Home, "letters", "a.txt"), "work\n"))
		m.SetUpOpenCode("scripted", `{"bash":"ask","edit":"ask","shop_*":"ask","external_directory":"ask"}`)
		m.OpenCodeTUIAsSet(line, m.Script(
			line.Command("rm -rf notes", "."),
			line.Write(".approvalbot.toml", "# one\n"),
			line.Edit(".approvalbot.toml", "one", "two"),
			line.Deploy(`{"target":"live"}`),
			line.Command("rm -rf "+outside, "."),
			line.Command("touch asked.txt", "."),
		))
		awaitOpenCode(m)
		for _, held := range []string{"rm -rf notes", "Create: ", "Update: ", "target: live", outside} {
			card := b.Card(held)
			Contains(t, card.Text, "Held:")
			b.Tap(card, "Allow once")
		}
		card := b.Card("touch asked.txt")
		Lacks(t, card.Text, "Held:")
		Equal(t, "the edit", Read(m.Project, ".approvalbot.toml"), "# two\n")
		Equal(t, "a removed folder is there", Exists(m.Project, "notes") || Exists(outside), false)
		m.AwaitModelRead("Deployed.")
	})
}

func TestOnlyAFlagTurnsOpenCodesGuard(t *testing.T) {
	t.Parallel()
	b, m := withGuardedOpenCode(t)
	guardCheck := func() string {
		for line := range strings.Lines(b.Run("doctor").Stdout) {
			if strings.Contains(line, "opencode_guard") {
				return strings.ToLower(line)
			}
		}
		return ""
	}
	guarded := Read(openCodePlugin(m))
	Write(openCodePlugin(m), guarded+"}")
	Contains(t, guardCheck(), "fail", "may not fire")

	b.Run("install", "opencode", "--yes")
	Equal(t, "the plugin after a plain install", Read(openCodePlugin(m)), guarded)
	Contains(t, guardCheck(), "ok ")

	b.Run("install", "opencode", "--no-guard", "--yes")
	b.Run("install", "opencode", "--yes")
	Contains(t, Read(openCodePlugin(m)), "const guarded = false;")
}

// guardStandIn has the plugin judge one call as OpenCode 1 would, and prints what came of it.
const guardStandIn = `
const plugin = (await import(process.argv[1])).default;
const hooks = await plugin.server({ directory: process.cwd(), client: { session: { get: async () => ({}) } } });
await hooks["tool.execute.before"]({ tool: "bash", sessionID: "s1", callID: "c1" }, { args: { command: "ls" } })
	.then(() => console.log("ran"), (error) => console.log(error.message));
`

func TestOpenCodePluginFailsClosed(t *testing.T) {
	t.Parallel()
	_, m := withGuardedOpenCode(t)
	program := filepath.Join(m.Home, "hook")
	before, rest, _ := strings.Cut(Read(openCodePlugin(m)), "const hookCommand = ")
	_, after, _ := strings.Cut(rest, "\n")
	plugin := Write(filepath.Join(m.Home, "plugin.mjs"), fmt.Sprintf("%sconst hookCommand = [%s];\n%s", before, JSON(program), after))
	outcome := func() string {
		node := exec.Command("node", "--input-type=module", "--eval", guardStandIn, plugin)
		node.Env = m.Env()
		return Spawn(t, node).Wait().Stdout
	}

	const failed = "approvalbot could not check this call"
	Contains(t, outcome(), failed, program)
	for script, want := range map[string]string{
		"exit 0":                  "ran",
		`echo '{"reply":"once"}'`: "ran",
		`echo '{"reply":"reject","message":"not today"}'`: "not today",
		"exit 2":                          failed,
		"kill -9 $$":                      failed,
		"echo":                            failed,
		"echo null":                       failed,
		"echo {}":                         failed,
		`echo '{"reply":"once'`:           failed,
		`echo '{"reply":"once"}'; exit 1`: failed,
		`echo a warning; echo '{"reply":"once"}'`: failed,
	} {
		Check(os.WriteFile(program, []byte("#!/bin/sh\n"+script+"\n"), 0o700))
		Contains(t, script+": "+outcome(), script+": "+want)
	}
}
