package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
)

const (
	claudeBypass = "--permission-mode=bypassPermissions"
	claudeAuto   = "--permission-mode=auto"
	codexBypass  = "--dangerously-bypass-approvals-and-sandbox"
)

var claudeTools = taskTools{
	shell: agents.ClaudeBash,
	create: func(path, content string) agents.Call {
		return agents.ClaudeTool("Write", `{"file_path":`+JSON(path)+`,"content":`+JSON(content)+`}`)
	},
}

var codexTools = taskTools{
	shell: func(command string) agents.Call { return agents.CodexTool("exec_command", `{"cmd":`+JSON(command)+`}`) },
	create: func(path, content string) agents.Call {
		return agents.CodexPatch("*** Begin Patch\n*** Add File: " + path + "\n+" + content + "*** End Patch\n")
	},
}

// withGuardedAgent returns a bot, and a machine on which install has turned the guard on for an agent.
func withGuardedAgent(t *testing.T, name string) (*Bot, *agents.Machine) {
	m := agents.New(t)
	b := Start(t, "CODEX_HOME="+m.CodexHome())
	onMachine(b, m)
	m.Setenv("IS_SANDBOX", "1") // root gets no bypass mode without it
	Write(filepath.Join(m.Home, ".claude", "settings.json"), `{"skipDangerousModePermissionPrompt":true}`)
	r := b.Run("install", name, "--guard", "--yes")
	Equal(t, r.Stdout+r.Stderr, r.Status, 0)
	return b, m
}

func inSubagent(m *agents.Machine, prompt string) string {
	return m.Script(agents.ClaudeTool("Agent", `{"description":"Work","subagent_type":"general-purpose","prompt":`+JSON(prompt)+`}`))
}

func TestGuardedAgentsRingFourTimes(t *testing.T) {
	for name, start := range map[string]func(m *agents.Machine, prompt string){
		"claude bypass terminal":          func(m *agents.Machine, prompt string) { m.ClaudeTUI(prompt, claudeBypass) },
		"claude bypass print":             func(m *agents.Machine, prompt string) { m.ClaudePrint(prompt, claudeBypass) },
		"claude auto terminal":            func(m *agents.Machine, prompt string) { m.ClaudeTUI(prompt, claudeAuto) },
		"claude auto print":               func(m *agents.Machine, prompt string) { m.ClaudePrint(prompt, claudeAuto) },
		"claude bypass subagent terminal": func(m *agents.Machine, prompt string) { m.ClaudeTUI(inSubagent(m, prompt), claudeBypass) },
		"claude bypass subagent print":    func(m *agents.Machine, prompt string) { m.ClaudePrint(inSubagent(m, prompt), claudeBypass) },
		"codex bypass terminal":           func(m *agents.Machine, prompt string) { m.CodexTUI(prompt, codexBypass) },
		"codex bypass exec":               func(m *agents.Machine, prompt string) { m.CodexExec(prompt, codexBypass) },
	} {
		t.Run(name, func(t *testing.T) {
			agent := strings.Fields(name)[0]
			tools := map[string]taskTools{"claude": claudeTools, "codex": codexTools}[agent]
			b, m := withGuardedAgent(t, agent)
			start(m, m.Script(guardTask(t, m, tools)...))
			answerGuardTask(t, b, m)
		})
	}
}

func TestCodexAsksOnceForAHeldCall(t *testing.T) {
	b, m := withGuardedAgent(t, "codex")
	Write(filepath.Join(b.Dir, "rules.toml"), "[[rule") // so that every call is held
	const patch = "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: patched.txt\n+hi\n*** End Patch\nEOF\n"
	run := m.CodexExec(m.Script(agents.CodexCommand("touch escalated.txt"), codexTools.shell(patch)))
	for _, file := range []string{"escalated.txt", "patched.txt"} {
		b.Tap(b.Card(file), "Allow once")
		appears(t, m, file)
	}
	run.Wait()
	Equal(t, "cards", strings.Count(b.Transcript(), "Held: "), 2)
}
