package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
)

func readmeBlocks(language string) []string { return blocksOf("README.md", language) }

func blocksOf(page, language string) (blocks []string) {
	for _, m := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(Read(Root(), page), -1) {
		blocks = append(blocks, m[1])
	}
	return blocks
}

// readmeCard has the guard hold the README's command in a project like the one that it shows.
func readmeCard(t *testing.T) string {
	b := Start(t, "TZ=UTC", "CLAUDE_CODE_SESSION_ATTENDED=1")
	root := filepath.Join(b.Home, "shop")
	Write(filepath.Join(root, "src", "cart.ts"), "committed\n")
	commitEverything(root)
	Check(gitCommand(root, "switch", "-qc", "fix/login").Run())
	for _, name := range []string{"notes/plan.md", "src/cart.ts", "src/login.ts"} {
		Write(filepath.Join(root, name), strings.Repeat("x", 13_700)+name)
	}
	b.Spawn(callIn(root, discardAll), "hook", "claude", "--guard").Wait()
	b.Hook("claude", Bash(discardAll, `"cwd":`+JSON(root)))
	return b.Card(discardAll).Text + "\n"
}

// The last of the README's commands is the one that runs this test.
func TestReadmeCommandsAndCard(t *testing.T) {
	t.Parallel()
	b := newcomer(t)
	installAndSetUp := readmeBlocks("sh")[0]
	commands := strings.Split(readmeBlocks("sh")[2], "\n")
	toolchain := strings.Fields(string(Must(exec.Command("go", "env", "GOROOT", "GOCACHE", "GOMODCACHE").Output())))
	run := func(line string) *exec.Cmd {
		cmd := exec.Command("sh", "-c", line)
		cmd.Dir, cmd.Env = Root(), append(b.Env, "PATH="+b.Home+"/bin:"+toolchain[0]+"/bin:/usr/bin:/bin", "GOBIN="+b.Home+"/bin", "CGO_ENABLED=0",
			"GOCACHE="+toolchain[1], "GOMODCACHE="+toolchain[2], "GOPROXY=off", "GOFLAGS=-buildvcs=false", "TZ=UTC")
		return cmd
	}
	Binary() // fills the build cache
	Contains(t, Spawn(t, run(commands[0])).Wait().Stdout, "4 asked, 4 answered")

	varying := regexp.MustCompile(` · \S+ · shop|\d\d:\d\d|request \w{13}|restore \w{4}|session \w+`)
	Equal(t, "card", varying.ReplaceAllString(readmeCard(t), "…"), varying.ReplaceAllString(readmeBlocks("text")[0], "…"))

	p := SpawnOnTerminal(t, run(installAndSetUp))
	p.Answer("Paste the token", b.Telegram.Token())
	openLink(b, p, Operator)
	p.Answer("May diffs", "\n\nn\ny")
	b.Tap(b.Card("test card"), "Allow once")
	Equal(t, "status", p.Wait().Status, 0)
	Contains(t, Read(Root(), ".ci", "run"), "\n"+strings.Fields(commands[1])[0]+"\n")
}

// The scripted model stands in for one that does as the README's prompt says.
func TestTheReadmeLeadsToAHeldCallAndARestoredFile(t *testing.T) {
	b, m := withGuardedAgent(t, "claude")
	steps := strings.Split(strings.ReplaceAll(readmeBlocks("sh")[1], "~/try", m.Project), "\n")
	run := func(line string) *exec.Cmd {
		cmd := exec.Command("sh", "-ec", strings.Replace(line, "approvalbot", Binary(), 1))
		cmd.Dir, cmd.Env = m.Project, append(b.Env, "PATH=/usr/bin:/bin")
		return cmd
	}
	Equal(t, steps[0], Spawn(t, run(steps[0])).Wait().Status, 0)
	Contains(t, Spawn(t, run(steps[1])).Wait().Stdout, "Guard: ask")
	command, output, _ := strings.Cut(blocksOf("docs/card-contents.md", "console")[0], "\n")
	Equal(t, command, Spawn(t, run(strings.TrimPrefix(command, "$ "))).Wait().Stdout, output)

	Contains(t, steps[2], "-p --permission-mode bypassPermissions", "rm -rf notes")
	agent := m.ClaudePrint(m.Script(agents.ClaudeBash("rm -rf notes")), "--permission-mode", "bypassPermissions")
	b.Tap(b.Card("Held:"), "Allow once")
	agent.Wait()
	Equal(t, "the notes are left", Exists(m.Project, "notes"), false)
	restore := SpawnOnTerminal(t, run(steps[3]))
	restore.Answer("Restore this?", "y")
	restore.Wait()
	Equal(t, "the plan", Read(m.Project, "notes", "plan.md"), "A day of work\n")
}

func TestTheManualsHookEntries(t *testing.T) {
	b, m := Start(t), agents.New(t)
	Write(filepath.Join(m.Home, ".claude", "settings.json"), blocksOf("docs/agents.md", "json")[0])
	Write(filepath.Join(m.CodexHome(), "hooks.json"), blocksOf("docs/agents.md", "json")[1])
	Check(os.Symlink(Binary(), filepath.Join(b.Home, "bin", "approvalbot")))
	m.Setenv("PATH", b.Home+"/bin:/usr/bin:/bin")
	m.Setenv("BOT_DATA_DIR", b.Dir)
	m.ClaudePrint(m.Script(agents.ClaudeBash("touch claude.txt")))
	b.Tap(b.Card("claude.txt"), "Allow once")
	appears(t, m, "claude.txt")
	m.CodexExec(m.Script(agents.CodexCommand("touch codex.txt")), "--dangerously-bypass-hook-trust")
	b.Tap(b.Card("codex.txt"), "Allow once")
	appears(t, m, "codex.txt")
}

func TestEveryHelpHasAnExample(t *testing.T) {
	t.Parallel()
	b, seen := New(t), 0
	for pending := []string{""}; len(pending) > 0; pending, seen = pending[1:], seen+1 {
		help := b.Run(strings.Fields(pending[0] + " --help")...).Stdout
		Contains(t, help, "Examples:\n")
		_, list, _ := strings.Cut(help, "Available Commands:\n")
		list, _, _ = strings.Cut(list, "\n\n")
		for line := range strings.Lines(list) {
			pending = append(pending, pending[0]+" "+strings.Fields(line)[0])
		}
	}
	Equal(t, "commands", seen, 30)
}

func TestManualNamesOnlyWhatExists(t *testing.T) {
	t.Parallel()
	var source strings.Builder
	for _, file := range Sources() {
		source.WriteString(Read(file))
	}
	for _, page := range append(Must(filepath.Glob(filepath.Join(Root(), "docs", "*.md"))), filepath.Join(Root(), "README.md"), filepath.Join(Root(), "SECURITY.md"), filepath.Join(Root(), "CHANGELOG.md"), filepath.Join(Root(), "test", "guard", "doc.go")) {
		for _, name := range regexp.MustCompile(`\b(Test|Benchmark|Fuzz)[A-Z]\w+`).FindAllString(Read(page), -1) {
			Equal(t, page+" names "+name, strings.Contains(source.String(), "func "+name+"("), true)
		}
		for _, link := range regexp.MustCompile(`\]\(([^:)#]+)(?:#([^)]+))?\)`).FindAllStringSubmatch(Read(page), -1) {
			target := strings.ReplaceAll(strings.ToLower(Read(filepath.Dir(page), link[1])), " ", "-")
			target = strings.ReplaceAll(target, ",", "")
			Equal(t, page+" links to "+link[0], link[2] == "" || strings.Contains(target, "#-"+link[2]+"\n"), true)
		}
	}
}
