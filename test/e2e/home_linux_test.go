package e2e

import (
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	. "approvalbot/test/kit"
)

// Root can list any directory, so the program runs as daemon, a user with a private group.
func TestTheDefaultDataDirectoryWorksInAGuardedHome(t *testing.T) {
	t.Parallel()
	account, err := user.Lookup("daemon")
	if err != nil || os.Geteuid() != 0 {
		t.Skip("this needs root, and a user named daemon")
	}
	uid := Must(strconv.Atoi(account.Uid))
	gid := Must(strconv.Atoi(account.Gid))

	b := New(t, "BOT_DATA_DIR=", "PATH=")
	homes := b.Home
	Check(os.Chmod(homes, 0o711))
	b.ClientBinary = filepath.Join(homes, "approvalbot")
	Check(exec.Command("install", "-m", "755", Binary(), b.ClientBinary).Run())
	home := filepath.Join(homes, "daemon")
	local := filepath.Join(home, ".local")
	for _, dir := range []string{home, local} {
		Check(os.Mkdir(dir, 0o700))
		Check(os.Chown(dir, uid, gid))
		Check(os.Chmod(dir, 0o775))
	}
	b.Env = append(b.Env, "HOME="+home)
	start := func(command string) *Process {
		cmd := b.Command(command)
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}}
		return Spawn(t, cmd)
	}

	start("serve").Await(`"ready"`)
	Contains(t, start("doctor").Wait().Stdout, "only you can change "+local)

	Check(os.Chown(local, uid, 0))
	Contains(t, start("doctor").Wait().Stdout, local+" can be written by other users")
}
