package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/fakeapi"
)

func TestDeletedSocketComesBack(t *testing.T) {
	t.Parallel()
	b := Start(t)
	hook := b.Hook("claude", Bash("make"))
	card := b.Card("make")
	Check(os.Remove(filepath.Join(b.Dir, "approvalbot.sock")))
	statusSays(t, b, `"open_requests":1`)
	b.Tap(card, "Allow once")
	Equal(t, "hook", hook.Wait().Stdout, Allowed)
	b.Stop(syscall.SIGTERM)
	Equal(t, "the socket after a stop", Exists(b.Dir, "approvalbot.sock"), false)
}

func TestDaemonWhoseDirectoryIsDeletedStopsAndSparesTheNext(t *testing.T) {
	t.Parallel()
	b := Start(t)
	old := b.Daemon
	old.Freeze()
	Check(os.RemoveAll(b.Dir))
	b.Serve()
	old.Signal(syscall.SIGCONT)
	Contains(t, old.Wait().Stderr, `"stopped"`)
	Contains(t, b.Run("status", "--json").Stdout, `"running":true`)
}

func TestClientsLeaveDescriptorsForTheLedger(t *testing.T) {
	t.Parallel()
	const requests = 60
	b := New(t)
	b.Telegram.Inject(func(call fakeapi.Call) fakeapi.Fault {
		if call.Method != "sendMessage" {
			return fakeapi.Fault{}
		}
		return fakeapi.Fault{Slow: 300 * time.Millisecond} // so that the cards are on the wire together
	})
	serveWithFewDescriptors(b)
	var hooks []*Process
	for i := range requests {
		hooks = append(hooks, b.Hook("claude", Bash("make", fmt.Sprintf(`"session_id":"s%d"`, i))))
	}
	Eventually(t, "a crowd", func() bool { return len(b.Rows()) >= 28 })
	for range requests {
		b.Tap(b.Card("make"), "Allow once")
	}
	for _, hook := range hooks {
		Equal(t, "hook", hook.Wait().Stdout, Allowed)
	}
	Equal(t, "rows of allows", strings.Count(Read(b.LedgerPath()), `"owner_allow"`), requests)
	statusSays(t, b, `"open_requests":0`)
	Lacks(t, b.Daemon.Stderr.String(), "too many open files")
}

func TestInstallServiceRetriesAndWaits(t *testing.T) {
	t.Parallel()
	b := Start(t, "HTTPS_PROXY=http://127.0.0.1:9")
	manage := func(script string) {
		b.Program("systemctl", script)
		b.Program("launchctl", script)
	}
	manage(`[ -e "$HOME/tried" ] || { touch "$HOME/tried"; exit 5; }`)
	r := b.Run("install", "service", "--yes", "--wait")
	Contains(t, r.Stdout, "The service is started", "HTTPS_PROXY")
	Equal(t, "status", r.Status, 0)

	manage("echo no bus; exit 1")
	b.Env = append(b.Env, "HTTPS_PROXY=http://me:Wren41Lake@127.0.0.1:9")
	r = b.Run("install", "service", "--yes")
	Contains(t, r.Stdout, "not started", "no bus")
	Lacks(t, r.Stdout, "Wren41Lake")
	Equal(t, "status without --wait", r.Status, 0)
	Equal(t, "status with --wait", b.Run("install", "service", "--yes", "--wait").Status, 1)
}
