package wire

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"approvalbot/internal/safefile"
)

// stoppedName is a file that exists while the daemon's last word was that this machine is stopped.
const stoppedName = "stopped"

// RemembersStop reports whether this machine was last said to be stopped, or that cannot be told.
func RemembersStop(dataDir string) bool {
	_, err := os.Lstat(filepath.Join(dataDir, stoppedName))
	return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
}

// RememberStop keeps the daemon's word for when it is silent. After a failure, its next word tries again.
func RememberStop(dataDir string, stopped bool) {
	switch {
	case stopped == RemembersStop(dataDir):
	case stopped:
		_ = safefile.WriteFile(dataDir, stoppedName, nil)
	default:
		_ = os.Remove(filepath.Join(dataDir, stoppedName))
	}
}
