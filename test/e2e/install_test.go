package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
)

const theirHook = `{"hooks":[{"type":"command","command":"notify-send done"}]}`

func TestInstallTwiceThenUninstallChangesNothingElse(t *testing.T) {
	t.Parallel()
	for _, original := range []string{
		"{\n    \"zeta\": 12345678901234567890123,\n    \"alpha\": [1.0, \"\\u00e9<\"],\n    \"hooks\": {\n        \"Stop\": [" + theirHook + "]\n    }\n}\n",
		"\uFEFF{\r\n\t\"env\": {\"API_KEY\": \"Zq81mVx02LpWn4\"}\r\n}",
		`{"hooks":{"PermissionRequest":[` + theirHook + `]},"model":"opus"}`,
		`{ "hooks" : { "Stop" : [ ] } }`, "{}", "",
	} {
		b := New(t)
		b.Env = append(b.Env, "CLAUDE_CONFIG_DIR="+b.Home+"/elsewhere")
		target, link := Write(filepath.Join(b.Home, "dotfiles", "claude.json"), original), filepath.Join(b.Home, "elsewhere", "settings.json")
		Check(os.Chmod(target, 0o644))
		Check(os.Mkdir(filepath.Dir(link), 0o700))
		Check(os.Symlink("../dotfiles/claude.json", link))

		r := b.Run("install", "claude", "--yes")
		Contains(t, r.Stdout, "hook claude --data-dir "+b.Dir)
		Lacks(t, r.Stdout, "Zq81")
		installed := Read(target)
		Contains(t, installed, "86460")
		Lacks(t, installed, "Interrupt") // no Claude is there to say that it knows that event
		Equal(t, "line endings", strings.Contains(original, "\r\n") == (strings.Count(installed, "\r\n") == max(1, strings.Count(installed, "\n"))), true)
		Contains(t, b.Run("install", "claude").Stdout, "needs no change")
		Equal(t, "after a second install", Read(target), installed)
		Equal(t, "backup", Read(link+".before-approvalbot-install"), original)

		if strings.Contains(original, "notify-send") { // this must not lean on the backup
			Check(os.Remove(link + ".before-approvalbot-install"))
		}
		b.Spawn([]byte("Y\r\n"), "uninstall", "claude").Wait()
		Equal(t, "after uninstall", Read(target), original)
		Equal(t, "mode", Must(os.Stat(target)).Mode().Perm(), 0o644)
		Equal(t, "link", Must(os.Readlink(link)), "../dotfiles/claude.json")
	}
}

func TestInstallLeavesAFileAloneUnlessItMayChangeIt(t *testing.T) {
	t.Parallel()
	b := New(t)
	path := filepath.Join(b.Home, ".codex", "hooks.json")
	for _, c := range []struct{ text, stdin, want string }{
		{"{\n\"a\": 1,\n}", "y\n", path + " line "},
		{"{\n// note\n}", "y\n", path + " line 2"},
		{"{\"a\":1,\n\n\"a\":2}", "y\n", path + " line 3"},
		{"[]", "y\n", path + " line 1: expected an object"},
		{"{\n\"hooks\": []}", "y\n", path + " line 2"},
		{"{\"hooks\": {\n\"Stop\": null}}", "y\n", path + " line 2"},
		{"{}", "no\n", "nothing was changed"},
		{"{}", "", "--yes"},
	} {
		Write(path, c.text)
		r := b.Spawn([]byte(c.stdin), "install", "codex").Wait()
		Equal(t, "status", r.Status, 1)
		Contains(t, r.Stderr, c.want)
		Equal(t, "file", Read(path), c.text)
	}
}

// throughLink runs the program by a link in a directory of that name.
func throughLink(t *testing.T, b *Bot, directory string, args ...string) (link string, r Result) {
	link = filepath.Join(b.Home, directory, "approvalbot")
	Check(os.MkdirAll(filepath.Dir(link), 0o700))
	Check(os.Symlink(Binary(), link))
	cmd := b.Command(args...)
	cmd.Path, cmd.Args[0] = link, link
	return link, Spawn(t, cmd).Wait()
}

func TestEntryHoldsTheLinkAndSurvivesAnAwkwardPath(t *testing.T) {
	b, m := Start(t), agents.New(t)
	onMachine(b, m)
	throughLink(t, b, "old", "install", "claude", "--yes")
	throughLink(t, b, `it's "$(id)" 100%`, "install", "claude", "--yes")
	settings := Read(m.Home, ".claude", "settings.json")
	Contains(t, settings, "100%/approvalbot", "Interrupt")
	Lacks(t, settings, "/old/", Binary())
	m.ClaudePrint(m.Script(agents.ClaudeBash("touch a.txt")))
	b.Tap(b.Card("a.txt"), "Allow once")
	appears(t, m, "a.txt")
}

func TestCodexTrustGoesByPosition(t *testing.T) {
	b, m := New(t), agents.New(t)
	onMachine(b, m)
	path := filepath.Join(m.CodexHome(), "hooks.json")
	Write(path, `{"hooks":{"PermissionRequest":[{"hooks":[{"type":"command","command":"approvalbot hook codex"}]},`+theirHook+`]}}`)
	Contains(t, b.Run("doctor").Stdout, "does not trust our hooks")
	Lacks(t, b.Run("install", "codex", "--yes").Stdout, "needs review again")
	Contains(t, Read(path), `answer here"}]},`+theirHook+`]`)
	Contains(t, Read(m.CodexHome(), "config.toml"), "permission_request:0:0")
	Lacks(t, Read(m.CodexHome(), "config.toml"), "permission_request:1:0")
	Contains(t, b.Run("uninstall", "codex", "--yes").Stdout, "needs review again")
	Equal(t, "hooks", Read(path), `{"hooks":{"PermissionRequest":[`+theirHook+`]}}`)
}

func TestSystemdUnit(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("systemd is Linux's")
	}
	b := New(t)
	unit := filepath.Join(b.Home, ".config", "systemd", "user", "approvalbot.service")
	_, r := throughLink(t, b, "my 100% $dir", "install", "service", "--yes", "--data-dir", b.Home+`/a "b" %h`)
	Contains(t, r.Stdout, "does not see your environment", "The service is started")
	Contains(t, Read(unit), fmt.Sprintf(`ExecStart="%[1]s/my 100%%%% $dir/approvalbot" "--data-dir" "%[1]s/a \"b\" %%%%h" "serve"`, b.Home), "NoNewPrivileges=yes")
	Lacks(t, Read(unit), b.Telegram.Token())
	if analyze, err := exec.LookPath("systemd-analyze"); err == nil {
		cmd := exec.Command(analyze, "--user", "verify", unit)
		cmd.Env = []string{"HOME=" + b.Home, "XDG_RUNTIME_DIR=" + b.Home}
		r := Spawn(t, cmd).Wait()
		Lacks(t, r.Stdout+r.Stderr, "approvalbot")
	}

	b.Run("install", "service", "--yes", "--connect", "bot@hub", "--identity", "key")
	Contains(t, Read(unit), `"connect" "bot@hub" "--identity" "`+b.Home+`/key"`)
	Contains(t, b.Run("install", "service", "--yes", "--data-dir", "/a\nExecStartPre=/bin/id").Stderr, "control character")
	b.Run("uninstall", "service", "--yes")
	Equal(t, "unit", Exists(unit), false)
	const start, stop = "--user daemon-reload\n--user enable --now approvalbot.service\n", "--user disable --now approvalbot.service\n"
	Equal(t, "systemctl", Read(b.Home, "managed"), start+stop+start+stop)
}

func TestAnotherProgramsHookOfTheSameShapeIsNotOurs(t *testing.T) {
	t.Parallel()
	b := New(t)
	const original = `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"/opt/tracker hook claude --data-dir /var/tracker"}]}]}}`
	path := Write(filepath.Join(b.Home, ".claude", "settings.json"), original)
	renamed := b.Command("install", "claude", "--yes")
	renamed.Path = filepath.Join(b.Home, "go-builds", "ab")
	renamed.Args[0] = renamed.Path
	Check(os.Mkdir(filepath.Dir(renamed.Path), 0o700))
	Check(os.Symlink(Binary(), renamed.Path))
	Equal(t, "status", Spawn(t, renamed).Wait().Status, 0)
	Contains(t, Read(path), "/opt/tracker", "/ab hook claude")
	b.Run("uninstall", "claude", "--yes")
	Equal(t, "after uninstall", Read(path), original)
}

func TestUninstallKeepsTheFileBehindALink(t *testing.T) {
	t.Parallel()
	b := New(t)
	link, target := filepath.Join(b.Home, ".claude", "settings.json"), filepath.Join(b.Home, "dotfile")
	b.Run("install", "claude", "--yes")
	Check(os.Rename(link, target))
	Check(os.Symlink(target, link))
	b.Run("uninstall", "claude", "--yes")
	Equal(t, "the link's target exists", Exists(target), true)
}

func TestRelativeAndOddCodexHome(t *testing.T) {
	b, m := New(t), agents.New(t)
	onMachine(b, m)
	const name = `my.codex "x" \y`
	b.Env = append(b.Env, "CODEX_HOME="+name)
	Contains(t, b.Run("setup", "--yes", "--agents", "codex", "--no-service").Stdout, "Codex now trusts")
	Contains(t, b.Run("doctor").Stdout, "Codex trusts our hooks")
	Contains(t, Read(b.Dir, "config.env"), filepath.Join(b.Home, name))
	Contains(t, b.Run("install", "service", "--yes").Stdout, b.Home+"/my.codex")
}

func TestInstallSaysWhenCodexDoesNotLoadTheFile(t *testing.T) {
	b, m := New(t), agents.New(t)
	onMachine(b, m)
	Write(filepath.Join(m.CodexHome(), "hooks.json"), `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":7}]}]}}`)
	Contains(t, b.Run("install", "codex", "--yes").Stdout, "Codex has not loaded")
}

func TestEmptyHookListsAreRestored(t *testing.T) {
	t.Parallel()
	const original = "{\n  \"hooks\": {\n    \"PreToolUse\": [],\n    \"Interrupt\": [],\n    \"Stop\": [\n    ]\n  }\n}\n"
	b := New(t)
	for agent, file := range map[string]string{"claude": ".claude/settings.json", "codex": ".codex/hooks.json"} {
		path := Write(filepath.Join(b.Home, file), original)
		b.Run("install", agent, "--yes")
		Contains(t, Read(path), "hook "+agent)
		b.Run("uninstall", agent, "--yes")
		Equal(t, file, Read(path), original)
	}
}
