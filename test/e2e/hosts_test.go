package e2e

import (
	"strings"
	"syscall"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/openssh"
)

func hostsSays(t *testing.T, hub *Bot, part string) {
	t.Helper()
	Eventually(t, "hosts to say "+part, func() bool { return strings.Contains(hub.Run("hosts", "--json").Stdout, part) })
}

func TestADroppedMachineStaysOutUntilItIsAdmitted(t *testing.T) {
	t.Parallel()
	hub, server := Start(t), openssh.Serve(t)
	Contains(t, hub.Run("hosts").Stdout, "No machine is joined")
	laptop, build := join(machine(t, hub, server, "laptop")), join(machine(t, hub, server, "build"))
	release := strings.Fields(hub.Run("version").Stdout)[1]
	hostsSays(t, hub, `"name":"build","release":"`+release+`","last_seen":"2`)
	hostsSays(t, hub, `"connected_since":"2`)

	dropped, kept := laptop.Spawn(nil, "exec", "echo", "one"), build.Spawn(nil, "exec", "echo", "two")
	droppedCard, keptCard := hub.Card("echo one"), hub.Card("echo two")
	hostsSays(t, hub, `"open_requests":1,"parked_requests":0},{"name":"laptop","release":"`+release)
	for _, args := range [][]string{{"hosts"}, {"hosts", "drop", "build"}, {"hosts", "admit", "build"}} {
		Contains(t, laptop.Run(args...).Stderr, "only the hub")
	}
	Contains(t, hub.Run("hosts", "drop", "lapotp").Stderr, `no machine named "lapotp"`)

	Contains(t, hub.Run("hosts", "drop", "laptop").Stdout, "hosts admit laptop")
	Contains(t, hub.Closed(droppedCard).Text, "Cancelled")
	refused := dropped.Wait()
	Equal(t, "status of the dropped command", refused.Status, 69)
	Contains(t, refused.Stderr, "the hub has dropped this machine")
	statusSays(t, laptop, "the hub has dropped this machine")
	hub.Tap(keptCard, "Allow once")
	Equal(t, "the other machine", kept.Wait(), Result{Stdout: "two\n"})
	hub.Endings("cancelled", "owner_allow")

	hub.Stop(syscall.SIGTERM)
	hub.Serve()
	hostsSays(t, hub, `"name":"build"`)
	Contains(t, hub.Run("hosts").Stdout, "Dropped: laptop")
	Eventually(t, "its next try to be refused", func() bool { return strings.Contains(laptop.Run("exec", "true").Stderr, "dropped") })

	Equal(t, "admit", hub.Run("hosts", "admit", "laptop").Status, 0)
	laptop.Stop(syscall.SIGTERM) // sooner than its next try
	join(laptop)
	hostsSays(t, hub, `"name":"laptop"`)
	build.Stop(syscall.SIGTERM)
	hostsSays(t, hub, `{"hosts":[{"name":"laptop"`)
}

func TestADropEndsAMachinesGrants(t *testing.T) {
	t.Parallel()
	hub, server := Start(t), openssh.Serve(t)
	laptop := join(machine(t, hub, server, "laptop"))
	first := laptop.Hook("claude", Bash("touch a"))
	hub.Tap(hub.Card("touch a"), "Allow for session")
	first.Wait()
	hub.Run("hosts", "drop", "laptop")
	hub.Run("hosts", "admit", "laptop")
	hub.Say("/grants")
	hub.Said("There are no session grants")
}
