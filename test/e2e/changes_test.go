package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"approvalbot/internal/daemon"
	. "approvalbot/test/kit"
	"approvalbot/test/kit/fakeapi"
	"approvalbot/test/kit/openssh"
)

const twoMustAllow = "[[route]]\napprovals = 2\n"

func startPaired(t *testing.T, routes string) *Bot {
	b := New(t, "ALLOWED_USER_IDS=")
	Write(filepath.Join(b.Dir, "operators"), fmt.Sprintf("# The team\n%d # lead\n%d\n", Operator.ID, Second.ID))
	b.Routes(routes)
	b.Serve()
	return b
}

func toldIn(b *Bot, chat int64, words string) {
	b.Await(words, func(m fakeapi.Message) bool { return m.Chat == chat && strings.Contains(m.Text, words) })
}

func TestAChangeThatIsUndoneStillShows(t *testing.T) {
	t.Parallel()
	b := startPaired(t, twoMustAllow)
	setup := func(flag string) {
		Equal(t, flag, b.Run("setup", "--yes", "--agents", "none", "--no-service", flag, fmt.Sprint(Stranger.ID)).Status, 0)
	}
	b.Telegram.AddChat(Stranger.ID)
	b.Routes("[[route]]\napprovals = 1\n")
	setup("--operator")
	command := b.Spawn(nil, "exec", "echo", "ran")
	card := b.Await("their card", func(m fakeapi.Message) bool { return m.Chat == Stranger.ID && strings.Contains(m.Text, "echo ran") })
	b.TapAs(Stranger, card, Token(t, card, "Allow once"))
	Equal(t, "output", command.Wait().Stdout, "ran\n")

	b.Stop(syscall.SIGTERM) // what is undone while the daemon is down is found too
	b.Routes("# As it was.\n" + twoMustAllow)
	Equal(t, "removal", b.Run("setup", "--remove-operator", fmt.Sprint(Stranger.ID)).Status, 0)
	b.Serve()
	toldIn(b, Operator.ID, "the routes have changed. Approvals that each needed: 2. Now: 1.")
	toldIn(b, Second.ID, fmt.Sprint("Added: ", Stranger.ID))
	toldIn(b, Stranger.ID, fmt.Sprint("Removed: ", Stranger.ID))
	Equal(t, "the comments", Read(b.Dir, "operators"), fmt.Sprintf("# The team\n%d # lead\n%d\n", Operator.ID, Second.ID))

	var states []string
	for line := range strings.Lines(b.Run("audit", "log", "--changes").Stdout) {
		if fields := strings.Fields(line); fields[2] == "routes" {
			states = append(states, fields[4])
		}
	}
	Equal(t, "the routes changed and came back", len(states) == 3 && states[0] == states[2] && states[0] != states[1], true)
	theirs := b.Run("audit", "log", "--changes", "--actor", fmt.Sprint(Stranger.ID), "--json").Stdout
	Contains(t, theirs, fmt.Sprintf(`"added":[{"id":%d`, Stranger.ID), fmt.Sprintf(`"removed":[{"id":%d`, Stranger.ID))
	Equal(t, "changes of theirs", strings.Count(theirs, "\n"), 2)
	Contains(t, b.Run("audit", "log", "--changes", "--csv").Stdout, "changed_at,", ",daemon,started,")
	Equal(t, "before any", b.Run("audit", "log", "--changes", "--until", "2020-01-01").Stdout, "")
	Contains(t, b.Run("audit", "--json").Stdout, `"asks":1,`)
	Equal(t, "status --check", b.Run("status", "--check").Status, 0)
}

func TestDeletingTheRecordedStateHidesNoChange(t *testing.T) {
	t.Parallel()
	b := startPaired(t, twoMustAllow)
	b.Stop(syscall.SIGTERM)
	b.Routes("[[route]]\napprovals = 1\n")
	Check(os.Remove(filepath.Join(b.Dir, "audit.state")))
	b.Serve()
	toldIn(b, Operator.ID, "audit.state was missing")
}

func TestAnOperatorWhoIsAddedToAnEmptiedListIsNews(t *testing.T) {
	t.Parallel()
	b := startPaired(t, "")
	Write(filepath.Join(b.Dir, "operators"), "# nobody\n")
	toldIn(b, Operator.ID, "Added: none")
	Write(filepath.Join(b.Dir, "operators"), fmt.Sprintln(Operator.ID, Stranger.ID))
	toldIn(b, Operator.ID, fmt.Sprintf("Added: %d, %d", Operator.ID, Stranger.ID))
}

func TestAYesThatFellShortIsOnTheRecord(t *testing.T) {
	t.Parallel()
	b := startPaired(t, twoMustAllow)
	command := b.Spawn(nil, "exec", "echo", "ran")
	answer := func(who fakeapi.User, label string) {
		card := b.Await("a card", func(m fakeapi.Message) bool { return m.Chat == who.ID && strings.Contains(m.Text, "echo ran") })
		b.TapAs(who, card, Token(t, card, label))
	}
	answer(Operator, "Allow once")
	answer(Second, "Deny")
	command.Wait()
	b.Endings("owner_deny")
	Equal(t, "approvals needed", b.Rows()[1].ApprovalsNeeded, 2)
	Contains(t, b.Run("audit", "log", "--actor", fmt.Sprint(Operator.ID)).Stdout, "deny", "a yes that fell short: Operator")
	Lacks(t, b.Transcript(), "have changed")

	Contains(t, b.Say("/here").Text, "which machine", daemon.Hostname())
	statusSays(t, b, `"here":false`)
	b.Say("/here " + daemon.Hostname())
	Contains(t, b.Run("audit", "log", "--changes").Stdout, "presence", "on "+daemon.Hostname()+"; by Operator")
}

func TestStatusFailsOnASecurityFault(t *testing.T) {
	t.Parallel()
	for want, spoil := range map[string]func(*Bot){
		"was edited":              func(b *Bot) { Write(b.LedgerPath(), strings.Replace(Read(b.LedgerPath()), "started", "stopped", 1)) },
		"were removed":            func(b *Bot) { Check(os.Remove(b.LedgerPath())) },
		"audit.key is missing":    func(b *Bot) { Check(os.Remove(filepath.Join(b.Dir, "audit.key"))) },
		"audit.head went missing": func(b *Bot) { Check(os.Remove(filepath.Join(b.Dir, "audit.head"))) },
		"only 2 may":              func(b *Bot) { b.Routes("[[route]]\napprovals = 3\n") },
		"has become empty":        func(b *Bot) { b.Stop(syscall.SIGTERM); b.Routes("# none\n"); b.Serve() },
	} {
		b := startPaired(t, twoMustAllow)
		Equal(t, "at first", b.Run("status", "--check").Status, 0)
		Contains(t, b.Run("audit", "--prometheus").Stdout, "\napprovalbot_healthy 1\n", "\napprovalbot_chain_ok 1\n")
		time.Sleep(20 * time.Millisecond) // past the grain of the file system's clock
		spoil(b)
		Eventually(t, want, func() bool { return strings.Contains(b.Run("status", "--check").Stdout, want) })
		Contains(t, b.Run("audit", "--prometheus").Stdout, "\napprovalbot_healthy 0\n")
		Equal(t, "a wrong path", b.Run("audit", "--prometheus", "--data-dir", filepath.Join(b.Home, "typo")).Status, 2)
	}
}

func TestHoldingTheLedgersLockHidesNoEdit(t *testing.T) {
	t.Parallel()
	b := Start(t)
	Equal(t, "at first", b.Run("status", "--check").Status, 0)
	release := HoldLedgerLock(b.Dir)
	Write(b.LedgerPath(), strings.Replace(Read(b.LedgerPath()), "started", "restarted", 1))
	checked := b.Run("status", "--check")
	Equal(t, "under the lock", checked.Status, 1)
	Contains(t, checked.Stdout, "another program has changed the ledger")
	release()
	statusSays(t, b, "was edited")
}

func TestDoctorTriesRoutesTogether(t *testing.T) {
	t.Parallel()
	route := func(key string, approver int64) string {
		return fmt.Sprintf("[[route]]\n%s\napprovers = [%d]\n", key, approver)
	}
	b := startPaired(t, route(`hosts = "ada"`, Operator.ID)+route(`hosts = "bo"`, Second.ID))
	Lacks(t, b.Run("doctor").Stdout, "cannot be met")
	b.Routes(route(`hosts = "ada"`, Operator.ID) + route(`risk = "destructive"`, Second.ID))
	Contains(t, b.Run("doctor").Stdout, "matches both", "routes.toml lines 1, 4")
}

func TestAHubRemembersAMachineAndItsGuard(t *testing.T) {
	t.Parallel()
	hub := Start(t)
	laptop := machine(t, hub, openssh.Serve(t), "laptop")
	Equal(t, "install", laptop.Run("install", "opencode", "--guard", "--yes").Status, 0)
	join(laptop)
	hostsSays(t, hub, `"hooked":["opencode"],"guarded":["opencode"]`)
	laptop.Run("install", "opencode", "--no-guard", "--yes")
	hub.Said("the guard was switched off on laptop, for opencode")

	laptop.Stop(syscall.SIGTERM)
	hostsSays(t, hub, `"left":[{"name":"laptop"`)
	hub.Stop(syscall.SIGTERM)
	hub.Serve()
	Contains(t, hub.Run("hosts").Stdout, "laptop has left; last seen 20", "agents: opencode\n")
	Contains(t, hub.Run("audit", "--prometheus").Stdout, `approvalbot_host_connected{host="laptop"} 0`, `approvalbot_host_guarded{host="laptop",agent="opencode"} 0`)
	Contains(t, hub.Run("audit", "log", "--changes", "--host", "laptop").Stdout, "joined", "guard-off")
}
