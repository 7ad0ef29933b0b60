package e2e

import (
	"fmt"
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
	Contains(t, b.Run("audit", "verify").Stdout, "whole: 10 rows", "line 7 is torn")
}
