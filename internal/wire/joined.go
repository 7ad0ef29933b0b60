package wire

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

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
