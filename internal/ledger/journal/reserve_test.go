package journal

import (
	"errors"
	"os"
	"syscall"
	"testing"

	"approvalbot/test/kit"
)

func TestSpareSpaceIsGivenUpOnlyToAFullDisk(t *testing.T) {
	for failure, want := range map[error]error{syscall.ENOSPC: nil, syscall.EDQUOT: nil, syscall.EIO: syscall.EIO} {
		r := reserve{dataDir: kit.TempDir(t)}
		kit.Check(r.holdSpace())
		kit.Equal(t, "spare bytes", kit.Must(os.Stat(r.sparePath())).Size(), spareBytes)
		got := r.lend(func() error {
			if kit.Exists(r.sparePath()) {
				return failure
			}
			return nil
		})
		if !errors.Is(got, want) {
			t.Errorf("after %v: got %v, want %v", failure, got, want)
		}
	}
}
