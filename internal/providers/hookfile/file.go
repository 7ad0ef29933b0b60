// Package hookfile edits and checks the JSON file of hooks that Claude Code and
// Codex have in common. Every byte that is not ours stays as it was.
package hookfile

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"time"

	"approvalbot/internal/providers/hookjson"
	"approvalbot/internal/providers/userfile"
)

// A File is where one agent keeps its hooks, and which ones we want there.
type File struct {
	Agent  string // its name, which is also its program's
	Title  string // for people
	Path   string
	Events []string // besides PermissionRequest

	// Managed says that the file is an administrator's, so install cannot mend it.
	Managed bool

	// An event that an agent does not know stops it at a warning, so the Newer
	// ones among Events are registered only Since a version that was seen to know them.
	Newer []string
	Since Version

	// Strict are the events under which one malformed entry makes the agent ignore the file.
	Strict []string
	// GuardEvents are registered only with the guard.
	GuardEvents []string
	// AppealEvents are too, but the guard is sound without them.
	AppealEvents []string
	// InheritedDataDir is the BOT_DATA_DIR that the agent's settings give its hooks, if any.
	InheritedDataDir string

	StatusMessage string // what the agent shows while it waits for us
}

// A Version is a major, a minor and a patch number.
type Version [3]int

// Entries are our hooks in a file, by event.
type Entries map[string]Handler

// Has reports whether there is an entry for an event.
func (e Entries) Has(event string) bool {
	_, there := e[event]
	return there
}

// Entries reads our entries.
func (f File) Entries() (Entries, error) {
	data, err := userfile.Read(f.Path)
	if err != nil {
		return nil, err
	}
	return f.EntriesIn(data)
}

// EntriesIn reads our entries in a file's text.
func (f File) EntriesIn(text []byte) (Entries, error) {
	result, err := f.edit(text, nil)
	return result.found, err
}

func (f File) allEvents() []string {
	return append([]string{hookjson.PermissionRequest}, f.Events...)
}

// IsRecent reports whether the installed version is known to be Since or later.
func (f File) IsRecent(ctx context.Context) bool {
	version, _ := findVersion(f.askVersion(ctx))
	return slices.Compare(version[:], f.Since[:]) >= 0
}

func (f File) askVersion(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	said, _ := exec.CommandContext(ctx, f.Agent, "--version").Output() // an agent that is absent says nothing
	return string(said)
}

// eventsOf returns the events of the version that a text names. If it names
// none, those that are registered already count as known.
func (f File) eventsOf(versionText string, registered Entries) []string {
	version, named := findVersion(versionText)
	if slices.Compare(version[:], f.Since[:]) >= 0 {
		return f.allEvents()
	}
	return slices.DeleteFunc(f.allEvents(), func(event string) bool {
		presumed := !named && registered.Has(event)
		return slices.Contains(f.Newer, event) && !presumed
	})
}

func findVersion(text string) (v Version, found bool) {
	number := regexp.MustCompile(`\d+\.\d+\.\d+`).FindString(text)
	_, err := fmt.Sscanf(number, "%d.%d.%d", &v[0], &v[1], &v[2])
	return v, err == nil
}
