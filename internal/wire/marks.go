package wire

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"approvalbot/internal/inspect/shellquote"
	"approvalbot/internal/safefile"
)

// joinedName is the file that marks a machine as joined to a hub. It holds the
// command that joins it, which is only ever shown.
const joinedName = "joined"

// RememberHub marks a data directory as joined, so that advice fits it while connect is not running.
func RememberHub(dataDir, hub, identity string) error {
	command := []string{"approvalbot", "connect", hub}
	if identity != "" {
		command = append(command, "--identity", identity)
	}
	return safefile.WriteFile(dataDir, joinedName, []byte(shellquote.Join(command...)+"\n"))
}

// ForgetHub undoes RememberHub.
func ForgetHub(dataDir string) error {
	err := os.Remove(filepath.Join(dataDir, joinedName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// noDaemon says what should be listening in a data directory, and how to start it.
func noDaemon(dataDir string) error {
	text, err := safefile.ReadFile(dataDir, joinedName)
	if err != nil {
		return fmt.Errorf("%w for %s; start it with: approvalbot serve", ErrNoDaemon, dataDir)
	}
	command, _, _ := strings.Cut(string(text), "\n")
	return Unavailable(fmt.Sprintf("%s marks this machine as joined to a hub, but connect is not running; start its service, or run: %.500s",
		filepath.Join(dataDir, joinedName), strings.TrimSpace(command)))
}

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
