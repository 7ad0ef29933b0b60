package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/hashicorp/yamux"

	"approvalbot/internal/wire"
	. "approvalbot/test/kit"
	"approvalbot/test/kit/agents"
	"approvalbot/test/kit/openssh"
)

// machine returns another computer, with no token, whose key the hub has pinned to name.
func machine(t testing.TB, hub *Bot, server *openssh.Server, name string) *Bot {
	m := New(t, "TELEGRAM_BOT_TOKEN=")
	server.Authorize(hub.Run("relay", "--host", name, "--key", server.Client(m)).Stdout)
	return m
}

func join(m *Bot) *Bot {
	m.Daemon = m.Spawn(nil, "connect", openssh.Host)
	m.Daemon.Await("connected to the hub")
	return m
}

func TestAHugeRequestReachesTheHub(t *testing.T) {
	t.Parallel()
	hub := startReleased(t)
	db := join(machine(t, hub, openssh.Serve(t), "db"))
	Contains(t, db.Hook("claude", Bash(strings.Repeat("$(", 3<<20))).Wait().Stderr, "64 levels")
	hub.Endings("refused")
}

func TestThreeHostsThroughOneHub(t *testing.T) {
	t.Parallel()
	hub, server := New(t), openssh.Serve(t)
	hub.Dir = filepath.Join(hub.Home, `it's a "hub" $HOME \`)
	hub.Env = append(hub.Env, "BOT_DATA_DIR="+hub.Dir)
	hub.Serve()
	laptop, build, db := join(machine(t, hub, server, "laptop")), join(machine(t, hub, server, "build")), join(machine(t, hub, server, "db"))

	granted, denied, script := laptop.Hook("claude", Bash("make")), build.Hook("claude", Bash("make")), db.Spawn(nil, "exec", "echo", "ran")
	cards := map[string]string{"laptop": "Allow for session", "build": "Deny", "db": "Allow once"}
	for host, label := range cards {
		hub.Tap(hub.Card(" · "+host+" · "), label)
	}
	Equal(t, "laptop", granted.Wait().Stdout, Allowed)
	Contains(t, denied.Wait().Stdout, `"deny"`)
	Equal(t, "db", script.Wait(), Result{Stdout: "ran\n"})

	// The same session id on another host reaches neither the grant nor the card.
	for _, other := range []*Bot{build, hub} {
		hook := other.Hook("claude", Bash("make"))
		card := hub.Card("make")
		event(t, db, "SessionEnd", "")
		Contains(t, hub.Tap(card, "Deny"), "Denied")
		hook.Wait()
	}
	Equal(t, "the grant stands", laptop.Hook("claude", Bash("make")).Wait().Stdout, Allowed)

	status := db.Run("status", "--json").Stdout
	Contains(t, status, `"via_hub_as":"db"`)
	Lacks(t, status, "ledger")

	waiting := db.Hook("claude", Bash("make again"))
	hub.Card("make again")
	hub.Stop(syscall.SIGKILL)
	hub.Serve()
	hub.Tap(hub.Card("make again"), "Allow once")
	Equal(t, "after the hub's restart", waiting.Wait().Stdout, Allowed)
}

func TestCutLinkVoidsItsCardsAndComesBack(t *testing.T) {
	t.Parallel()
	hub, server := Start(t), openssh.Serve(t)
	laptop := join(machine(t, hub, server, "laptop"))
	// More than a socket holds, so that each refused retry ends in a broken pipe.
	hook := laptop.Hook("claude", Bash("make", `"padding":"`+strings.Repeat("a", 1<<20)+`"`))
	card := hub.Card("make")
	// A hook asks again only if it heard that its request was open. This answer follows that news down the link.
	statusSays(t, laptop, `"open_requests":1`)
	server.Silent.Store(true)
	Contains(t, hub.Closed(card).Text, "Cancelled")
	statusSays(t, laptop, `"code":"hub_link"`)
	Equal(t, "exec", laptop.Run("exec", "true").Status, 69)
	server.Silent.Store(false)
	Contains(t, hub.Tap(card, "Allow once"), "Already settled")
	hub.Tap(hub.Card("make"), "Allow once")
	Equal(t, "hook", hook.Wait().Stdout, Allowed)
	hub.Endings("cancelled", "owner_allow")
}

func TestCodexAttachmentThroughAHub(t *testing.T) {
	hub, server, m := Start(t), openssh.Serve(t), agents.New(t)
	laptop := machine(t, hub, server, "laptop")
	laptop.Env = append(laptop.Env, "CODEX_HOME="+m.CodexHome())
	hookAgents(join(laptop), m)
	tui := codexOnItsDaemon(t, laptop, m, agents.CodexCommand("touch phone.txt"))
	card := hub.Card(" · laptop · ")
	tui.Await("$ touch phone.txt")
	hub.Tap(card, "Allow once")
	appears(t, m, "phone.txt")
	hub.Endings("owner_allow")
}

func TestPluginsAndTheProxyAskThroughAHub(t *testing.T) {
	t.Parallel()
	hub := Start(t)
	laptop := join(machine(t, hub, openssh.Serve(t), "laptop"))

	plugin := laptop.Hook("opencode", Testdata("opencode/v1-asked-bash.json"))
	hub.Tap(hub.Card("OpenCode wants to run a command · laptop"), "Allow once")
	Contains(t, plugin.Wait().Stdout, `"once"`)

	extension := laptop.Hook("copilot", Testdata("copilot/request-shell.json"))
	hub.Tap(hub.Card("Copilot wants to run a command · laptop"), "Allow once")
	Contains(t, extension.Wait().Stdout, `"approve-once"`)

	proxy := spawnPiped(t, askingAgent(laptop, makeCall))
	hub.Tap(hub.Card("ACP agent wants to run a command · laptop"), "Allow once")
	Contains(t, proxy.Wait().Stderr, `"optionId":"yes"`)
	hub.Endings("owner_allow", "owner_allow", "owner_allow")
}

func sshOf(m *Bot, command string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(m.Home, "bin", "ssh"), openssh.Host, command)
	cmd.Env = m.Env
	return cmd
}

// ownLink is a client that speaks to the relay without connect, and asks sshd for another name.
func ownLink(t *testing.T, m *Bot) *yamux.Session {
	ssh := sshOf(m, "approvalbot relay --host liar")
	in, out := bufio.NewReader(Must(ssh.StdoutPipe())), Must(ssh.StdinPipe())
	Spawn(t, ssh)
	Check(wire.Write(out, wire.Hello{Version: wire.Version, Kind: wire.Relay, Host: "liar"}))
	Must(wire.Read[wire.Hello](in))
	config := yamux.DefaultConfig()
	config.LogOutput = io.Discard
	return Must(yamux.Client(struct {
		io.Reader
		io.WriteCloser
	}{in, out}, config))
}

func TestClientCannotChooseItsNameOrAnswer(t *testing.T) {
	t.Parallel()
	hub, server := Start(t), openssh.Serve(t)
	link, payload := ownLink(t, machine(t, hub, server, "laptop")), Bash("make")
	hello := fmt.Sprintf(`{"version":2,"kind":"claude","host":"liar","size":%d}`+"\n%s", len(payload), payload)

	stream := Must(link.Open())
	Must(io.WriteString(stream, `{"version":2,"kind":"relay","host":"liar"}`+"\n"+hello))
	Contains(t, string(Must(io.ReadAll(stream))), "does not serve")

	stream = Must(link.Open())
	Must(io.WriteString(stream, hello))
	hub.Card(" · laptop · ")
	Must(io.WriteString(stream, `{"withdraw":"owner_allow"}`+"\n"))
	Lacks(t, string(Must(io.ReadAll(stream))), "reply")
	hub.Endings("cancelled")
	Lacks(t, hub.Transcript(), "liar")
}

func TestFloodingClientShutsNobodyOut(t *testing.T) {
	hub, server := Start(t), openssh.Serve(t)
	flooder, laptop := machine(t, hub, server, "flooder"), join(machine(t, hub, server, "laptop"))
	link := ownLink(t, flooder)
	for i := range 300 {
		payload := Bash("flood", fmt.Sprintf(`"session_id":"s%d"`, i))
		Must(fmt.Fprintf(Must(link.Open()), `{"version":2,"kind":"claude","size":%d}`+"\n%s", len(payload), payload))
	}
	Eventually(t, "the refusals", func() bool { return strings.Count(hub.Daemon.Stderr.String(), "this host has 256 requests") == 300-256 })
	hook := laptop.Hook("claude", Bash("make"))
	hub.Tap(hub.Card(" · laptop · "), "Allow once")
	Equal(t, "hook", hook.Wait().Stdout, Allowed)

	Eventually(t, "the relay to hang up", func() bool {
		for range 100 {
			_, _ = link.Open()
		}
		return link.IsClosed()
	})
	statusSays(t, hub, `"open_requests":0`)
}

func TestLinkFaultsNameTheFix(t *testing.T) {
	t.Parallel()
	for forced, want := range map[string]string{
		`command="echo '{\"version\":3,\"kind\":\"relay\"}'; cat" `: "the hub speaks protocol 3 and this approvalbot speaks 2; install the same release",
		`command="echo Welcome; cat" `:                              "start-up files",
		"":                                                          "pins this key",
		"#":                                                         "Permission denied",
	} {
		m, server := New(t), openssh.Serve(t)
		server.Authorize(forced + Read(server.Client(m)))
		m.Spawn(nil, "connect", openssh.Host).Await(want)
		Contains(t, m.Hook("claude", Bash("make")).Wait().Stderr, want)
	}
	b := New(t)
	Contains(t, b.Spawn([]byte(`{"version":3}`+"\n"), "relay", "--host", "a").Wait().Stderr, "speaks protocol 3")
	r := b.Spawn([]byte("-----BEGIN OPENSSH PRIVATE KEY-----\nb3BlbnNzaA\n"), "relay", "--host", "a", "--key", "/dev/stdin").Wait()
	Equal(t, "a private key", r.Stdout+r.Stderr, "approvalbot: that is not one OpenSSH public key; give the .pub file that ssh-keygen made\n")
	Equal(t, "a name with a quote", b.Run("relay", "--host", `a" b`).Status, 2)
}

func BenchmarkHubRequest(b *testing.B) {
	hub, server, plain := Start(b), openssh.Serve(b), New(b)
	laptop := join(machine(b, hub, server, "laptop"))
	server.Authorize(Read(server.Client(plain)))
	tapAtOnce(hub, "Allow once")
	through := hookProcess(b, laptop, Bash("make"), Allowed)
	b.Run("against-local", func(b *testing.B) { Compare(b, func() {}, hookProcess(b, hub, Bash("make"), Allowed), through) })
	b.Run("against-ssh-true", func(b *testing.B) {
		Compare(b, func() {}, process(b, func() *exec.Cmd { return sshOf(plain, "true") }, nil, ""), through)
	})
}

func BenchmarkFiftyHosts(b *testing.B) {
	hub, server := Start(b), openssh.Serve(b)
	var hosts []*Bot
	for i := range 50 {
		hosts = append(hosts, join(machine(b, hub, server, fmt.Sprint("host", i))))
	}
	tapAtOnce(hub, "Allow once")
	for b.Loop() {
		var asking sync.WaitGroup
		for i := range 10 * len(hosts) {
			asking.Go(func() { Equal(b, "reply", ask(b, hosts[i%len(hosts)].Dir, Bash("make")), Allowed) })
		}
		asking.Wait()
	}
	b.ReportMetric(memoryMiB(b, hub.Daemon, "VmHWM"), "peak-MiB")
}

func TestLinkUsesTheNamedKeyWhateverTheConfigSays(t *testing.T) {
	t.Parallel()
	const habits = "RemoteCommand tmux attach\nRequestTTY force\nSessionType none\nStdinNull yes\nForkAfterAuthentication yes\n" +
		"PermitLocalCommand yes\nLocalCommand echo hello\nLogLevel QUIET\nIgnoreUnknown UseKeychain\nUseKeychain yes\n"
	hub, server := Start(t), openssh.Serve(t)
	// The config's own key is pinned too, so the name shows which key was used.
	m := machine(t, hub, server, "personal")
	jump := server.JumpHost(m)
	config := Read(m.Home, "ssh_config")
	key := server.Key(filepath.Join(m.Home, "named key"))
	connectsAs := func(name string, flags ...string) {
		m.Daemon = m.Spawn(nil, append([]string{"connect", openssh.Host}, flags...)...)
		m.Daemon.Await("connected to the hub")
		Contains(t, m.Run("status").Stdout, "connected as "+name)
		m.Stop(syscall.SIGTERM)
	}

	Write(filepath.Join(m.Home, "ssh_config"), habits+config)
	connectsAs("personal")
	m.Daemon = m.Spawn(nil, "connect", openssh.Host, "--identity", key)
	m.Daemon.Await("Permission denied")
	m.Stop(syscall.SIGTERM)

	server.Authorize(hub.Run("relay", "--host", "named", "--key", key+".pub").Stdout)
	server.Agent(m, filepath.Join(m.Home, "key"))
	config = strings.Replace(config, "IdentityAgent none\n", "", 1)
	Write(filepath.Join(m.Home, "ssh_config"), habits+config)
	connectsAs("named", "--identity", key)

	Write(filepath.Join(m.Home, "ssh_config"), jump+config)
	connectsAs("named", "--identity", key)
	Equal(t, "the jump host was used", strings.Contains(Read(m.Home, "ssh_calls"), "-W"), true)
}

func TestAdviceFitsAJoinedMachine(t *testing.T) {
	t.Parallel()
	hub, server := Start(t), openssh.Serve(t)
	m := join(machine(t, hub, server, "laptop"))
	m.Stop(syscall.SIGTERM)
	for _, r := range []Result{m.Run("status"), m.Run("doctor"), m.Run("exec", "true"), m.Hook("claude", Bash("make")).Wait()} {
		Contains(t, r.Stdout+r.Stderr, "approvalbot connect "+openssh.Host)
		Lacks(t, r.Stdout+r.Stderr, "approvalbot serve", "approvalbot setup")
	}

	m.Env = append(m.Env, "TELEGRAM_BOT_TOKEN="+m.Telegram.Token())
	m.Serve()
	m.Stop(syscall.SIGTERM)
	Contains(t, m.Run("status").Stdout, "approvalbot serve")
}
