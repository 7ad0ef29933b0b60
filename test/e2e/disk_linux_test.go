package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	. "approvalbot/test/kit"
)

// A limit on file size fails a write halfway, as a full disk does.
func TestFullDiskLosesNoRow(t *testing.T) {
	t.Parallel()
	b := Start(t)
	limit := func(size uint64) {
		Check(unix.Prlimit(b.Daemon.PID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil))
	}
	for i := range 3 {
		allow(t, b, fmt.Sprint("make ", i))
	}
	before := Read(b.LedgerPath())
	limit(uint64(len(before) + 300))
	allow(t, b, "make while full")
	Contains(t, b.Run("status").Stdout, "not recording, 2 rows not written, 2 owed")
	b.Said("the ledger cannot be written")
	limit(unix.RLIM_INFINITY)
	allow(t, b, "make again")
	Equal(t, "earlier rows are kept", strings.HasPrefix(Read(b.LedgerPath()), before), true)
	Contains(t, b.Run("audit", "verify").Stdout, "whole: 14 rows", "line 11 is torn")
}

// The test runs itself again, where the disk that it mounts is seen by nobody else.
func TestAFullDiskIsReportedAtOnce(t *testing.T) {
	t.Parallel()
	const inside = "APPROVALBOT_TEST_OWN_MOUNTS"
	if os.Getenv(inside) == "" {
		if exec.Command("unshare", "--mount", "true").Run() != nil {
			t.Skip("mounting a small disk needs root and unshare --mount")
		}
		cmd := exec.Command("unshare", "--mount", os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), inside+"=1")
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	b := New(t)
	Check(os.Mkdir(b.Dir, 0o700))
	Check(unix.Mount("tmpfs", b.Dir, "tmpfs", 0, "size=2m,mode=700"))
	t.Cleanup(func() { Check(unix.Unmount(b.Dir, unix.MNT_DETACH)) })
	b.Serve()
	allow(t, b, "make before")
	Lacks(t, b.Run("status").Stdout, "is full")

	filler := filepath.Join(b.Dir, "filler")
	Contains(t, fmt.Sprint(os.WriteFile(filler, make([]byte, 2<<20), 0o600)), "no space left")
	Equal(t, "status --check", b.Run("status", "--check").Status, 1)
	allow(t, b, "make while full")
	b.Said("the disk is full")
	Contains(t, b.Run("status", "--json").Stdout, `"disk_full"`)

	Check(os.Remove(filler))
	Equal(t, "status --check with room", b.Run("status", "--check").Status, 0)
	Equal(t, "messages about the disk", strings.Count(b.Transcript(), "the disk is full"), 1)
	Contains(t, b.Run("audit", "verify").Stdout, "whole: 8 rows")
}
