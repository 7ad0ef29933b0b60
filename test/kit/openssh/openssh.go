// Package openssh runs a real sshd on loopback, and gives each client an ssh
// that knows only it. Neither reads the files of the account that runs the tests.
package openssh

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"approvalbot/internal/inspect/shellquote"
	. "approvalbot/test/kit"
)

// Host is what clients call the server.
const Host = "hub"

// A Server is an sshd behind a wire that a test can cut.
type Server struct {
	// Home is HOME in its sessions.
	Home string
	// Silent makes the wire hold everything back, as a dead route does to TCP.
	Silent atomic.Bool

	t          testing.TB
	user, port string
	authorized string
}

const serverConfig = `ListenAddress %s
HostKey %[2]s/host
HostKey %[2]s/host-ecdsa
AuthorizedKeysFile %[2]s/authorized_keys
SetEnv HOME=%[2]s
PidFile none
StrictModes no
PermitUserRC no
PermitRootLogin yes
PasswordAuthentication no
MaxStartups 200
`

// As root, sshd wants an account and a directory to drop its privileges into. A
// mount namespace supplies both, and leaves the machine as it is.
const asRoot = `printf 'dev:*:0:0::%s:/bin/sh\nsshd:*:65534:65534::/:/bin/false\n' "$HOME" >"$HOME/passwd" &&
mount --bind "$HOME/passwd" /etc/passwd && mount -t tmpfs tmpfs /run && mkdir -p /run/sshd "$HOME/var/empty" &&
mount --bind "$HOME/var" /var && exec "$@"`

func program(t testing.TB, name string) string {
	path, err := exec.LookPath(name)
	if err != nil {
		t.Fatalf("%s is not on PATH; run scripts/test, which installs it, or skip these tests with -short", name)
	}
	return path
}

// Serve starts a server that admits nobody yet.
func Serve(t testing.TB) *Server {
	if testing.Short() {
		t.Skip("needs OpenSSH")
	}
	s := &Server{t: t, Home: TempDir(t), user: Must(user.Current()).Username}
	s.keygen(filepath.Join(s.Home, "host"))
	Check(s.command(program(t, "ssh-keygen"), "-q", "-t", "ecdsa", "-N", "", "-f", filepath.Join(s.Home, "host-ecdsa")).Run())
	front := Must(net.Listen("tcp", "127.0.0.1:0"))
	_, s.port, _ = net.SplitHostPort(front.Addr().String())
	back := s.start()
	var wires sync.WaitGroup
	wires.Go(func() {
		for {
			client, err := front.Accept()
			if err != nil {
				return
			}
			server := Must(net.Dial("tcp", back))
			go s.pass(server, client)
			go s.pass(client, server)
		}
	})
	t.Cleanup(func() { s.Silent.Store(false); _ = front.Close(); wires.Wait() })
	return s
}

// start returns sshd's address. sshd cannot pick a port itself, and a free one
// may be taken before it binds, in which case another is tried.
func (s *Server) start() string {
	free := Must(net.Listen("tcp", "127.0.0.1:0"))
	Check(free.Close())
	args := []string{program(s.t, "sshd"), "-D", "-e", "-f", Write(filepath.Join(s.Home, "sshd_config"), fmt.Sprintf(serverConfig, free.Addr(), s.Home))}
	if os.Geteuid() == 0 {
		s.user = "dev"
		args = append([]string{"unshare", "--mount", "sh", "-c", asRoot, "sh"}, args...)
	}
	sshd := Spawn(s.t, s.command(args...))
	const ready = "Server listening"
	Eventually(s.t, "sshd to listen or exit", func() bool { return !sshd.Running() || strings.Contains(sshd.Stderr.String(), ready) })
	if strings.Contains(sshd.Stderr.String(), "Address already in use") {
		return s.start()
	}
	sshd.Await(ready)
	return free.Addr().String()
}

func (s *Server) pass(to io.WriteCloser, from io.Reader) {
	buffer := make([]byte, 32<<10)
	for {
		n, err := from.Read(buffer)
		for s.Silent.Load() {
			time.Sleep(10 * time.Millisecond)
		}
		_, _ = to.Write(buffer[:n])
		if err != nil {
			_ = to.Close()
			return
		}
	}
}

func (s *Server) command(args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env = []string{"HOME=" + s.Home, "PATH=/usr/bin:/bin"}
	return cmd
}

func (s *Server) keygen(path string) {
	Check(s.command(program(s.t, "ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-C", "test", "-f", path).Run())
}

// Authorize adds a line to authorized_keys.
func (s *Server) Authorize(line string) {
	s.authorized += line
	Write(filepath.Join(s.Home, "authorized_keys"), s.authorized)
}

// Client puts an ssh with a new key on the PATH of b, and returns the public key's path.
func (s *Server) Client(b *Bot) (publicKey string) {
	key := filepath.Join(b.Home, "key")
	s.keygen(key)
	config := Write(filepath.Join(b.Home, "ssh_config"), fmt.Sprintf("HostName 127.0.0.1\nPort %s\nUser %s\nIdentityFile %s\nIdentitiesOnly yes\nIdentityAgent none\n"+
		"GlobalKnownHostsFile none\nUserKnownHostsFile %s\n", s.port, s.user, key, Write(filepath.Join(b.Home, "known_hosts"), "[127.0.0.1]:"+s.port+" "+Read(s.Home, "host.pub"))))
	b.Program("ssh", `echo "$@" >>"$HOME/ssh_calls"; exec `+shellquote.Join(program(s.t, "ssh"), "-F", config)+` "$@"`)
	return key + ".pub"
}

// Key makes a key that no config names, and returns its path.
func (s *Server) Key(path string) string {
	s.keygen(path)
	return path
}

// Agent gives b an ssh-agent that holds a key.
func (s *Server) Agent(b *Bot, key string) {
	socket := filepath.Join(b.Home, "agent")
	Spawn(s.t, s.command(program(s.t, "ssh-agent"), "-D", "-a", socket))
	Eventually(s.t, "ssh-agent to take the key", func() bool {
		add := s.command(program(s.t, "ssh-add"), key)
		add.Env = append(add.Env, "SSH_AUTH_SOCK="+socket)
		return add.Run() == nil
	})
	b.Env = append(b.Env, "SSH_AUTH_SOCK="+socket)
}

// JumpHost returns lines that, put first in the config of b, reach the server by way of itself.
func (s *Server) JumpHost(b *Bot) string {
	key := s.Key(filepath.Join(b.Home, "jump"))
	s.Authorize(Read(key + ".pub"))
	return fmt.Sprintf("Host jump\nIdentityAgent none\nIdentityFile %s\nHost %s\nProxyJump jump\nHost *\n", key, Host)
}
