package claude

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/config"
	"approvalbot/internal/providers/hookfile"
	"approvalbot/internal/providers/userfile"
)

// configChange is the event by which a running session asks whether to load changed settings.
const configChange = "ConfigChange"

// markPath names an empty file that exists from install --guard until we take the guard out.
// It tells that removal from anyone else's, whichever data directory each used.
func markPath(file hookfile.File) string { return file.Path + ".approvalbot-guard" }

// markGuard makes the mark agree with the settings that install or uninstall has left.
func markGuard(file hookfile.File) error {
	if file.Guarded() {
		return os.WriteFile(markPath(file), nil, 0o600)
	}
	err := os.Remove(markPath(file))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	_ = os.Chtimes(file.Path, time.Time{}, time.Now()) // a session that has refused the file asks again
	return err
}

// keepGuard returns the reply that refuses a change of settings which would leave a running session unguarded.
// For any other payload it returns nil.
func keepGuard(ctx context.Context, payload []byte) []byte {
	var event struct {
		Name   string `json:"hook_event_name"`
		Source string `json:"source"`
	}
	if !bytes.Contains(payload, []byte(configChange)) || json.Unmarshal(payload, &event) != nil {
		return nil
	}
	if event.Name != configChange || !strings.HasSuffix(event.Source, "_settings") || guardFault(ctx) == nil {
		return nil
	}
	return []byte(`{"decision":"block","reason":"These settings would switch off approvalbot's guard. See approvalbot doctor."}`)
}

// guardFault judges every file and not just the changed one, since a session loads them all again.
func guardFault(ctx context.Context) error {
	var in installation
	file := in.file(config.Settings{})
	projectDirs := userfile.ProjectDirsOf(os.Getenv("CLAUDE_PROJECT_DIR"))
	settings := func() layers { return readLayersOf(in.Home(config.Settings{}), managedDir(), projectDirs) }
	if settings().hasGuardPlugin() {
		return errors.Join(checkValid(ctx, file), settings().checkSwitches())
	}
	if _, err := os.Lstat(markPath(file)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	invalid := checkValid(ctx, file) // it is slow, so the rest is read afterwards
	entries, unread := file.Entries()
	return errors.Join(invalid, unread, settings().checkSwitches(), file.GuardFault(entries, 0))
}
