package e2e

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"approvalbot/internal/providers/claude"
	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
	"approvalbot/test/kit/fakeapi"
)

// newcomer returns a bot that has been told nothing but where the stand-in is.
func newcomer(t *testing.T) *Bot {
	return New(t, "TELEGRAM_BOT_TOKEN=", "ALLOWED_USER_IDS=")
}

// onMachine has the bot's commands run in the home, and with the agents, of m.
func onMachine(b *Bot, m *agents.Machine) {
	for _, entry := range m.Env() {
		if path, ok := strings.CutPrefix(entry, "PATH="); ok {
			entry = "PATH=" + b.Home + "/bin:" + path
		}
		b.Env = append(b.Env, entry)
	}
}

func openLink(b *Bot, p *Process, who fakeapi.User) {
	p.Await("?start=")
	p.Await("▀")
	b.Telegram.Say(fakeapi.Typed{From: who, Text: "/start " + regexp.MustCompile(`\?start=(\w+)`).FindStringSubmatch(p.Stdout.String())[1]})
}

func TestSetupLeadsBothAgentsToAnApproval(t *testing.T) {
	b, m := newcomer(t), agents.New(t)
	onMachine(b, m)
	config := Read(m.CodexHome(), "config.toml")

	p := SpawnOnTerminal(t, b.Command("setup", "--agents", "claude,codex"))
	p.Answer("Paste the token", "123:wrong")
	p.Answer("restart\r\nPaste the token", b.Telegram.Token())
	openLink(b, p, Operator)
	p.Answer("May diffs", "y")
	p.Answer("How long", "soon")
	p.Answer("give a duration", "2")
	p.Answer("guard on for Claude Code", "")
	p.Answer("hooks for Claude Code", "d")
	p.Answer("hook claude", "")
	p.Answer("guard on for Codex", "")
	p.Answer("hooks for Codex", "y")
	p.Answer("as trusted", "yes")
	p.Answer("A service keeps", "n")
	p.Answer("Send a test card", "")
	b.Tap(b.Card("This is a test card"), "Allow once")
	r := p.Wait()
	Equal(t, "status", r.Status, 0)
	Contains(t, r.Stdout, "Your answer arrived")
	Lacks(t, r.Stdout, "hook codex", b.Telegram.Token()[12:], "123:wrong")
	Contains(t, Read(b.Dir, "config.env"), "APPROVAL_SHOW_DIFFS=true", "APPROVAL_DELAY=2s")
	Contains(t, Read(m.CodexHome(), "hooks.json"), "Use terminal")

	b.Env = append(b.Env, "TELEGRAM_API_URL=") // from here on, as stored
	Contains(t, Read(b.Dir, "config.env"), "TELEGRAM_API_URL="+b.Telegram.URL())
	b.Serve()
	r = b.Run("doctor")
	Equal(t, r.Stdout, r.Status, 0)
	Contains(t, r.Stdout, "Codex trusts our hooks")
	Equal(t, "guarded agents", strings.Count(r.Stdout, "guarded in every"), 2)

	// A terminal would stop at an error or a warning if an entry were wrong.
	m.ClaudeTUI(m.Script(agents.ClaudeBash("touch claude.txt")))
	b.Tap(b.Card("claude.txt"), "Allow once")
	appears(t, m, "claude.txt")
	m.CodexTUI(m.Script(agents.CodexCommand("touch codex.txt")), "--no-daemon")
	b.Tap(b.Card("codex.txt"), "Allow once")
	appears(t, m, "codex.txt")

	used := Read(m.CodexHome(), "config.toml")
	Equal(t, "status", b.Run("uninstall", "all", "--yes").Status, 0)
	Equal(t, "a file that we made is left", Exists(m.CodexHome(), "hooks.json"), false)
	Equal(t, "settings that we made are left", Exists(m.Home, ".claude", "settings.json"), false)
	Contains(t, used, "trusted_hash")
	Lacks(t, Read(m.CodexHome(), "config.toml"), "hooks")
	Contains(t, Read(m.CodexHome(), "config.toml"), config)
}

func TestSetupUnattendedAndAgain(t *testing.T) {
	t.Parallel()
	b := newcomer(t)
	Contains(t, b.Run("setup", "--yes").Stderr, "no bot token was given")
	r := b.Spawn([]byte(b.Telegram.Token()+"\r\n"), "setup", "--yes").Wait()
	Contains(t, r.Stderr, "only on a terminal", "--operator")
	Lacks(t, r.Stdout, "start=")

	r = b.Run("setup", "--yes", "--operator", fmt.Sprint(Operator.ID), "--agents", "claude", "--no-service", "--approval-delay", "5")
	Equal(t, r.Stderr, r.Status, 0)
	Equal(t, "mode", Must(os.Stat(filepath.Join(b.Dir, "config.env"))).Mode().Perm(), 0o600)
	Equal(t, "hooks", Exists(b.Home, ".claude", "settings.json") && !Exists(b.Home, ".codex"), true)
	stored := Read(b.Dir, "config.env")

	// With a daemon running, pairing goes through it, and nothing else polls.
	b.Serve()
	p := SpawnOnTerminal(t, b.Command("setup"))
	p.Answer("Type add", "add")
	openLink(b, p, Second)
	p.Answer("1001, 1002", "remove 1001")
	p.Answer("Operators: 1002", "\n\n")
	p.Answer("Send a test card", "n")
	Equal(t, "status", p.Wait().Status, 0)
	Equal(t, "settings", Read(b.Dir, "config.env"), stored)
	statusSays(t, b, `"healthy":true`)

	b.Hook("claude", Bash("make"))
	card := b.Card("make")
	Equal(t, "chat", card.Chat, Second.ID)
	Contains(t, b.Tap(card, "Allow once"), "not an operator")
	Contains(t, b.Run("setup", "--yes", "--remove-operator", "7").Stderr, "7 is not an operator")
	Equal(t, "a username", b.Run("setup", "--operator", "@someone").Status, 2)
}

func TestExpiredPairingLink(t *testing.T) {
	t.Parallel()
	b := New(t, "ALLOWED_USER_IDS=")
	p := SpawnOnTerminal(t, b.Command("serve"))
	p.Await("ready")
	path := filepath.Join(b.Dir, "invitation")
	Write(path, strings.Fields(Read(path))[0]+" 1\n")
	Contains(t, b.Say("/start "+regexp.MustCompile(`\?start=(\w+)`).FindStringSubmatch(p.Stdout.String())[1]).Text, "expired")
	Equal(t, "paired", Exists(b.Dir, "operators"), false)
}

func TestPlugin(t *testing.T) {
	b, m := Start(t), agents.New(t)
	plugin := filepath.Join(Root(), "plugin")
	for _, dir := range []string{plugin, Root()} {
		Contains(t, m.Claude("plugin", "validate", "--strict", dir).Wait(), "Validation passed")
	}
	hooks := Read(plugin, "hooks", "hooks.json")
	Equal(t, "an event is missing", slices.ContainsFunc(claude.Events, func(event string) bool { return !strings.Contains(hooks, JSON(event)) }), false)

	m.Setenv("PATH", filepath.Dir(Binary())+":/usr/bin:/bin")
	m.Setenv("BOT_DATA_DIR", b.Dir)
	m.ClaudePrint(m.Script(agents.ClaudeBash("touch plugin.txt")), "--plugin-dir", plugin)
	b.Tap(b.Card("plugin.txt"), "Allow once")
	appears(t, m, "plugin.txt")
}

// endless is the output of yes(1).
type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, "y\n"), nil }

func TestSetupDoesNotAskAPipeAgain(t *testing.T) {
	t.Parallel()
	for env, want := range map[string]string{"TELEGRAM_BOT_TOKEN=": "malformed", "ALLOWED_USER_IDS=": "add, remove or keep", "APPROVAL_DELAY=": "duration"} {
		b := New(t, env)
		Write(filepath.Join(b.Dir, "operators"), "1001\n")
		cmd := b.Command("setup")
		cmd.Stdin, cmd.Stdout = endless{}, io.Discard
		Contains(t, Spawn(t, cmd).Wait().Stderr, want)
	}
}

func TestSetupAddsATypedID(t *testing.T) {
	t.Parallel()
	b := New(t, "ALLOWED_USER_IDS=")
	Write(filepath.Join(b.Dir, "operators"), "1001\n")
	r := b.Spawn([]byte("add 1002\n\n\n\nn\n"), "setup", "--no-service").Wait()
	Equal(t, r.Stderr, Read(b.Dir, "operators"), "1001\n1002\n")
}

func TestSetupTakesATokenFromAScript(t *testing.T) {
	t.Parallel()
	b := New(t, "TELEGRAM_BOT_TOKEN=")
	token := b.Telegram.Token()
	Lacks(t, b.Run("setup", token).Stderr, token)
	Contains(t, b.Spawn([]byte(token), "setup", "--yes", "--telegram-bot-token-file", "/dev/stdin").Wait().Stderr, "pipe the token")

	Write(filepath.Join(b.Dir, "config.env"), "TELEGRAM_BOT_TOKEN=123:revoked\n")
	r := b.Spawn([]byte(token), "setup", "--yes", "--no-service").Wait()
	Equal(t, r.Stderr, r.Status, 0)
	Contains(t, Read(b.Dir, "config.env"), token)
}

func TestInterruptedSetupChangesNoMore(t *testing.T) {
	t.Parallel()
	b := New(t)
	b.Program("claude", `: >"$HOME/asked"; exec sleep 20`)
	setup := b.Spawn(nil, "setup", "--yes")
	Eventually(t, "setup to ask for the agent's version", func() bool { return Exists(b.Home, "asked") })
	setup.Signal(syscall.SIGINT)
	Equal(t, "status", setup.Wait().Status, 1)
	Equal(t, "a file was written", Exists(b.Home, ".claude") || Exists(b.Home, ".config") || Exists(b.Home, "Library"), false)
}

func TestSetupLeavesAMachineOnItsHubWhileTheLinkIsDown(t *testing.T) {
	t.Parallel()
	b := New(t)
	b.Program("ssh", "echo no route >&2")
	b.Spawn(nil, "connect", "hub").Await("retrying")
	r := b.Run("setup", "--yes")
	Contains(t, r.Stdout, "joined to a hub")
	Lacks(t, r.Stdout, "approvalbot serve")
	Equal(t, "the service manager was run", Exists(b.Home, "managed"), false)
}

func TestSetupSaysWhenARestartLeftNoDaemon(t *testing.T) {
	t.Parallel()
	b := Start(t)
	b.Run("install", "service", "--yes")
	for _, manager := range []string{"systemctl", "launchctl"} {
		b.Program(manager, fmt.Sprintf("while [ -S %s/approvalbot.sock ]; do sleep 0.1; done; exit 1", b.Dir))
	}
	p := b.Spawn(nil, "setup", "--yes")
	p.Await("A service keeps")
	b.Stop(syscall.SIGTERM)
	Contains(t, p.Wait().Stdout, "No daemon is running")
}

func TestSetupStoresAUsableProxy(t *testing.T) {
	t.Parallel()
	for proxy, stored := range map[string]string{
		"HTTPS_PROXY=http://me:Wren'41Lake@127.0.0.1:1": "HTTPS_PROXY=http://me:Wren%2741Lake@127.0.0.1:1",
		"https_proxy=127.0.0.1:1":                       "HTTPS_PROXY=http://127.0.0.1:1",
		"HTTPS_PROXY=ftp://me:41Lake@127.0.0.1:1":       "",
	} {
		b := New(t, proxy) // nothing listens there, so this also shows that loopback is reached directly
		r := b.Run("setup", "--yes", "--no-service", "--agents", "claude")
		Equal(t, r.Stderr, r.Status, 0)
		Lacks(t, r.Stdout+r.Stderr+b.Run("doctor").Stdout, "41Lake")
		Equal(t, "stored", regexp.MustCompile("HTTPS_PROXY.*").FindString(Read(b.Dir, "config.env")), stored)
		Equal(t, "warned", strings.Contains(r.Stdout, "not a proxy's address"), stored == "")
	}
}
