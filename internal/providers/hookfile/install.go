package hookfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
	"unicode/utf8"

	"approvalbot/internal/config"
	"approvalbot/internal/inspect/shellquote"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/hookjson"
	"approvalbot/internal/providers/userfile"
)

// hookTimeout outlasts any APPROVAL_TIMEOUT, so changing that needs no new entry and no new trust.
const hookTimeout = config.MaxTimeout + time.Minute

// Commands are what our entries run.
type Commands struct{ Plain, Guard string }

// Commands names the data directory, because Codex's hooks do not get the user's environment.
func (f File) Commands(m agent.Machine) Commands {
	return Commands{
		Plain: shellquote.Join(m.Program, "hook", f.Agent, "--data-dir", m.Settings.DataDir),
		Guard: shellquote.Join(m.Program, "hook", f.Agent, "--guard", "--data-dir", m.Settings.DataDir),
	}
}

func (f File) entriesFor(events []string, run Commands, guarded bool) (wanted []entry) {
	for _, event := range events {
		h := Handler{Type: "command", Command: run.Plain}
		switch {
		case event == hookjson.PermissionRequest:
			h.Timeout = hookTimeout.Seconds()
			h.StatusMessage = f.StatusMessage
		case event == guardEvent && guarded:
			h.Command = run.Guard
			h.Timeout = hookTimeout.Seconds()
			h.StatusMessage = guardStatus
			h.OnFailure = refuseCall
		case slices.Contains(f.AppealEvents, event) && guarded: // the default timeout outlasts an appeal
			h.Command = run.Guard
			h.StatusMessage = appealStatus
		}
		wanted = append(wanted, entry{event: event, handler: h})
	}
	return wanted
}

// Install registers our hooks. It reports whether someone else's has a new position.
func (f File) Install(ctx context.Context, m agent.Machine, editor agent.Editor) (shifted bool, err error) {
	if !utf8.ValidString(m.Program + m.Settings.DataDir) {
		return false, errors.New("a path is not UTF-8, which the agent's settings must be; move the program or the data directory")
	}
	before, err := userfile.Read(f.Path)
	if err != nil {
		return false, err
	}
	current, err := f.edit(before, nil)
	if err != nil {
		return false, err
	}
	version := f.askVersion(ctx)
	if err := f.checkAge(version); err != nil && m.Guard == agent.GuardOn {
		return false, fmt.Errorf("%w: %w", agent.ErrUnguardable, err)
	}
	events := f.eventsOf(version, current.found)
	guarded := m.Guard.Wanted(f.HasGuard(current.found))
	if guarded {
		events = slices.Concat(events, f.GuardEvents, f.AppealEvents)
	}
	result, err := f.edit(before, f.entriesFor(events, f.Commands(m), guarded))
	if err != nil {
		return false, err
	}
	f.sayShared(current.shared, editor)
	backup := userfile.BackupOf(f.Path, "install")
	if len(current.found) > 0 {
		backup = userfile.BackupOf(f.Path, "reinstall")
	}
	return result.shifted, editor.Apply(ctx, agent.Change{
		Path:    f.Path,
		Before:  before,
		After:   result.text,
		Backup:  backup,
		Summary: "Add the hooks for " + f.Title + " to " + f.Path,
	})
}

// Uninstall takes our hooks out. It reports whether someone else's has a new position.
func (f File) Uninstall(ctx context.Context, editor agent.Editor) (shifted bool, err error) {
	before, err := userfile.Read(f.Path)
	if err != nil {
		return false, err
	}
	result, err := f.remove(before, f.original())
	if err != nil {
		return false, err
	}
	f.sayShared(result.shared, editor)
	if len(result.found) == 0 {
		editor.Say("%s has no hook of approvalbot.", f.Path)
		return false, nil
	}
	return result.shifted, editor.Apply(ctx, agent.Change{
		Path:    f.Path,
		Before:  before,
		After:   f.asItWas(result),
		Backup:  userfile.BackupOf(f.Path, "uninstall"),
		Summary: "Remove the hooks for " + f.Title + " from " + f.Path,
	})
}

func (f File) sayShared(lines []int, editor agent.Editor) {
	for _, line := range lines {
		editor.Say("%s line %d runs our hook among other commands, and is left alone. Take our hook out of it, and run this again.", f.Path, line)
	}
}

// original returns the backup from before any entry of ours, or nil.
func (f File) original() []byte {
	data, _ := userfile.Read(userfile.BackupOf(f.Path, "install"))
	return data
}

// asItWas brings back what removing our entries cannot know of: the white space
// of an empty file, or that there was no file. A link never loses its target.
func (f File) asItWas(removal edited) []byte {
	cleaned := removal.text
	original := f.original()
	isLink := userfile.FollowLinks(f.Path) != f.Path
	if original == nil && isLink {
		return cleaned
	}
	run := Commands{Plain: "approvalbot hook " + f.Agent}
	installed, err := f.edit(original, f.entriesFor(slices.Sorted(maps.Keys(removal.found)), run, false))
	if err != nil || len(installed.found) > 0 {
		return cleaned
	}
	undone, err := f.remove(installed.text, original)
	if err != nil || !bytes.Equal(undone.text, cleaned) {
		return cleaned // the user has changed something since
	}
	return original
}
