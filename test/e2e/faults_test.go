package e2e

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/fakeapi"
)

// startReleased is Start without the race detector, under which a huge request, or a crowd of them,
// can take longer to read than a hook waits.
func startReleased(t *testing.T) *Bot {
	b := New(t)
	b.DaemonBinary = Binary()
	b.Serve()
	return b
}

func TestHookFailsQuietly(t *testing.T) {
	t.Parallel()
	b := startReleased(t)
	request := `{"hook_event_name":"PermissionRequest","tool_name":"Bash","tool_input":`
	for _, c := range []struct {
		payload, args, want string
	}{
		{"", "hook claude", "not valid"},
		{"garbage", "hook codex", "not valid"},
		{"[]", "hook claude", "object"},
		{"{}", "hook claude", "hook_event_name"},
		{"{}", "hook claude --nope", "unknown flag"},
		{"{}", "--nope hook claude", "unknown flag"},
		{"{}", "hook", "claude or codex"},
		{"{}", "hook gemini", "claude or codex"},
		{"{}", "hook claude --data-dir data", "relative"},
		{"{}", "--data-dir " + b.Home + "/none hook claude", "no daemon"},
		{"{}", "hook claude --data-dir /tmp", "other users"},
		{request + `{"command":"ls","command":"rm"}}`, "hook claude", "repeated"},
		{request + `{"command":"ls","COMMAND":"rm"}}`, "hook codex", "letter case"},
		{request + `{"Command":"rm"}}`, "hook claude", `"command" is missing`},
		{request + `{"command":"ls"},"Tool_Name":"Write"}`, "hook claude", "letter case"},
		{request + "{\"command\":\"\xff\"}}", "hook claude", "UTF-8"},
		{request + `{"command":"` + strings.Repeat("a", 8<<20) + `"}}`, "hook claude", "8 MiB"},
		{request + strings.Repeat(`{"a":`, 100_000), "hook claude", "64 levels"},
		{request + `{"command":"` + strings.Repeat("$(", 1<<20) + `"}}`, "hook claude", "64 levels"},
	} {
		r := b.Spawn([]byte(c.payload), strings.Fields(c.args)...).Wait()
		if r.Status != 0 || r.Stdout != "" || strings.Count(r.Stderr, "\n") != 1 || !strings.Contains(r.Stderr, c.want) && !strings.Contains(r.Stderr, "another user") {
			t.Errorf("%s on %.80q: %+v, want one line with %q", c.args, c.payload, r, c.want)
		}
	}
	Equal(t, "messages", b.Transcript(), "")
	b.Endings(strings.Fields(strings.Repeat("refused ", 8))...)
}

func TestServeNamesCauseAndFix(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		prepare func(b *Bot) string
		want    []string
	}{
		"no token":        {func(*Bot) string { return "TELEGRAM_BOT_TOKEN=" }, []string{"no bot token", "TELEGRAM_BOT_TOKEN"}},
		"malformed token": {func(b *Bot) string { return "TELEGRAM_BOT_TOKEN=" + b.Telegram.Token() + "\nx" }, []string{"malformed", "@BotFather"}},
		"revoked token":   {func(b *Bot) string { b.Telegram.Revoke(); return "" }, []string{"401", "@BotFather"}},
		"token in a URL":  {func(b *Bot) string { return "TELEGRAM_API_URL=http://[" + b.Telegram.Token() }, []string{"TELEGRAM_API_URL"}},
		"long path":       {func(b *Bot) string { return "BOT_DATA_DIR=" + b.Dir + strings.Repeat("x", 100) }, []string{"too long", "shorter"}},
		"open directory": {func(b *Bot) string {
			Check(os.Mkdir(b.Dir, 0o700))
			Check(os.Chmod(b.Dir, 0o777))
			return ""
		}, []string{"other users", "chmod go-w"}},
		"linked directory": {func(b *Bot) string { Check(os.Symlink(b.Home, b.Dir)); return "" }, []string{"symbolic link", "real path"}},
		"second daemon":    {func(b *Bot) string { b.Serve(); return "" }, []string{"already running"}},
	} {
		t.Run(name, func(t *testing.T) {
			b := New(t)
			if setting := c.prepare(b); setting != "" {
				b.Env = append(b.Env, setting)
			}
			r := b.Run("serve")
			Equal(t, "status", r.Status, 1)
			Contains(t, r.Stderr, c.want...)
			Lacks(t, r.Stderr, b.Telegram.Token()[12:])
			if b.Daemon != nil {
				Equal(t, "the first daemon answers", b.Run("status").Status, 0)
			}
		})
	}
}

func TestUnsafeLedgerChangesNoDecision(t *testing.T) {
	t.Parallel()
	b := New(t)
	Check(os.MkdirAll(filepath.Dir(b.LedgerPath()), 0o700))
	Check(os.WriteFile(b.LedgerPath(), []byte("not json\n{\"torn\xff"), 0o600))
	Check(os.Chmod(b.LedgerPath(), 0o644))
	b.Serve()
	allow(t, b, "make")
	Contains(t, b.Daemon.Stderr.String(), "chmod 600")
	Contains(t, b.Run("status", "--json").Stdout, `"healthy":false`, `"unwritten_rows":6`, `"owed_rows":6`)
	r := b.Run("audit", "--json")
	Equal(t, "audit", r.Status, 2)
	Contains(t, r.Stdout, `"reason": "read-error"`)

	Check(os.Chmod(b.LedgerPath(), 0o600))
	allow(t, b, "make")
	b.Endings("owner_allow", "owner_allow")
	Contains(t, b.Run("audit", "--json").Stdout, `"malformed_records":2`, `"terminal_records":2`)
}

func allow(t *testing.T, b *Bot, command string) {
	t.Helper()
	hook := b.Hook("claude", Bash(command))
	card := b.Card(command)
	b.Tap(card, "Allow once")
	Equal(t, "hook", hook.Wait().Stdout, Allowed)
}

func TestPairing(t *testing.T) {
	t.Parallel()
	b := Start(t, "ALLOWED_USER_IDS=")
	r := b.Hook("claude", Bash("make")).Wait()
	Equal(t, "stdout", r.Stdout, "")
	Contains(t, r.Stderr, "nobody is paired")
	r = b.Stop(syscall.SIGTERM)
	Equal(t, "status", r.Status, 0)
	Lacks(t, r.Stdout+r.Stderr, "t.me")

	onTerminal := SpawnOnTerminal(t, b.Command("serve"))
	onTerminal.Await("ready")
	code := regexp.MustCompile(`https://t\.me/` + fakeapi.BotName + `\?start=(\w+)`).FindStringSubmatch(onTerminal.Stdout.String())[1]
	b.Telegram.Say(fakeapi.Typed{From: Stranger, Text: "/start guess"})
	b.Telegram.Say(fakeapi.Typed{From: Stranger, Text: "/start " + code, Forwarded: true})
	Contains(t, b.Say("/start "+code).Text, "Paired")
	b.Telegram.Say(fakeapi.Typed{From: Stranger, Text: "/start " + code})
	b.Say("/help")
	onTerminal.Signal(syscall.SIGINT)
	onTerminal.Wait()

	b.Serve()
	allow(t, b, "make")
	Equal(t, "operators", string(Must(os.ReadFile(filepath.Join(b.Dir, "operators")))), "1001\n")
	b.Endings("refused", "owner_allow")
}

// Each string of each captured payload gets the marker in turn, as does each key.
func TestRequestTextStaysOutOfLedgerLogsAndErrors(t *testing.T) {
	Slow(t, "starts a hook for every string of every recorded payload")
	t.Parallel()
	const marker = "zqMARKERqz"
	b := Start(t)
	b.Telegram.OnSend(func(m fakeapi.Message) {
		if deny, ok := m.Button("Deny"); ok {
			b.Telegram.Tap(Operator, m, deny.Data)
		}
	})
	text := regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	runs := 0
	for _, agent := range []string{"claude", "codex"} {
		for _, path := range Must(filepath.Glob(filepath.Join(Root(), "testdata", agent, "*.json"))) {
			payload := Must(os.ReadFile(path))
			for _, at := range text.FindAllIndex(payload, -1) {
				planted := bytes.Join([][]byte{payload[:at[1]-1], payload[at[1]-1:]}, []byte(marker))
				Lacks(t, b.Hook(agent, planted).Wait().Stderr, marker)
				if runs++; runs%8 == 0 { // now and then, a payload that breaks off after the marker
					Lacks(t, b.Hook(agent, planted[:at[1]+len(marker)]).Wait().Stderr, marker)
				}
			}
		}
	}
	Contains(t, b.Transcript(), marker)
	Lacks(t, b.Run("audit", "--json").Stdout+b.Run("status").Stdout, marker)
	b.Telegram.OnSend(nil)
	b.Hook("claude", Tool(marker, `{"`+marker+`":"`+marker+`"}`, `"session_id":"`+marker+`"`)) // left open, for the journal
	b.Card("Tool: " + marker)
	Lacks(t, b.Stop(syscall.SIGKILL).Stderr, marker)
	Check(filepath.WalkDir(b.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			Lacks(t, path+string(Must(os.ReadFile(path))), marker)
		}
		return err
	}))
}

func TestDemo(t *testing.T) {
	t.Parallel()
	b := New(t)
	b.Env = []string{}
	r := b.Run("demo")
	Equal(t, "status", r.Status, 0)
	Contains(t, r.Stdout, "Claude wants", "Codex wants", "⟦masked GitHub token⟧", "<U+200B>", `"allow"`, `"deny"`, "Restored.", "4 asked, 4 answered")
	Lacks(t, r.Stdout, "ghp_")

	b.Env = []string{"NO_COLOR=1"}
	typed := SpawnOnTerminal(t, b.Command("demo"))
	typed.Answer("Type a button", "perhaps")
	typed.Answer("Nothing was decided", "no, too early")
	typed.Answer("Codex wants", "3")
	typed.Answer("rm -rf notes", "2")
	Contains(t, typed.Wait().Stdout, "too early", "prints nothing", "handed_back")
}
