package e2e

import (
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	. "approvalbot/test/kit"
	"approvalbot/test/kit/openssh"
)

func TestANamedKeyJoinsAHubThatIsKnownByAnotherKindOfKey(t *testing.T) {
	t.Parallel()
	hub, server := Start(t), openssh.Serve(t)
	m := machine(t, hub, server, "personal")
	key := server.Key(filepath.Join(m.Home, "named"))
	server.Authorize(hub.Run("relay", "--host", "named", "--key", key+".pub").Stdout)
	address := strings.Fields(Read(m.Home, "known_hosts"))[0]
	Write(filepath.Join(m.Home, "known_hosts"), address+" "+Read(server.Home, "host-ecdsa.pub"))
	config := "UpdateHostKeys no\n" + Read(m.Home, "ssh_config")
	for _, kinds := range []string{"", "HostKeyAlgorithms +ssh-rsa\n", "HostKeyAlgorithms -rsa-sha2-256\n", "HostKeyAlgorithms ^ecdsa-sha2-nistp256\n"} {
		Write(filepath.Join(m.Home, "ssh_config"), kinds+config)
		m.Daemon = m.Spawn(nil, "connect", openssh.Host, "--identity", key)
		m.Daemon.Await("connected to the hub")
		Contains(t, m.Run("status").Stdout, "connected as named")
		m.Stop(syscall.SIGTERM)
	}
}

func systemdUnit(t *testing.T, b *Bot) string {
	if runtime.GOOS != "linux" {
		t.Skip("systemd is Linux's")
	}
	return filepath.Join(b.Home, ".config", "systemd", "user", "approvalbot.service")
}

func TestTheUnitOfConnectLetsAProxyCommandRun(t *testing.T) {
	t.Parallel()
	b := New(t)
	unit := systemdUnit(t, b)
	helper := b.Program("tunnel", "exit 0")
	b.Run("install", "service", "--yes", "--connect", "bot@hub")
	Contains(t, Read(unit), `Environment="PATH=`+filepath.Dir(helper), "LimitCORE=0")
	Lacks(t, Read(unit), "MemoryDenyWriteExecute", "NoNewPrivileges", "SystemCall", "Restrict")
}

func TestUninstallFailsWhileTheServiceCannotBeStopped(t *testing.T) {
	t.Parallel()
	b := New(t)
	unit := systemdUnit(t, b)
	b.Run("install", "service", "--yes")
	b.Program("systemctl", "echo Failed to connect to bus; exit 1")
	for _, target := range []string{"all", "service"} {
		r := b.Run("uninstall", target, "--yes")
		Equal(t, target, r.Status, 1)
		Contains(t, r.Stderr, "may still be running", "Failed to connect to bus", unit)
	}
	b.Program("systemctl", "exit 0")
	Equal(t, "once it stops", b.Run("uninstall", "all", "--yes").Status, 0)
	Equal(t, "the unit is left", Exists(unit), false)
}
