package install

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"
	"unicode/utf8"

	"approvalbot/internal/config"
	"approvalbot/internal/providers/codex/appserver"
	"approvalbot/internal/providers/hookjson"
	"approvalbot/internal/shellquote"
)

// hookTimeout outlasts any APPROVAL_TIMEOUT, so changing that needs no new entry and no new trust.
const hookTimeout = config.MaxTimeout + time.Minute

// handler names the data directory, because Codex's hooks do not get the user's environment.
func (in Installer) handler(a Agent, event string) Handler {
	h := Handler{Type: "command", Command: shellquote.Join(in.Program, "hook", a.Name, "--data-dir", in.DataDir)}
	if event == hookjson.PermissionRequest {
		if h.Timeout = hookTimeout.Seconds(); a.Name == Codex {
			h.StatusMessage = "Waiting for Telegram; tap Use terminal there to answer here"
		}
	}
	return h
}

// Hooks registers our hooks with an agent.
func (in Installer) Hooks(ctx context.Context, a Agent) (err error) {
	if !utf8.ValidString(in.Program + in.DataDir) {
		return errors.New("a path is not UTF-8, which the agent's settings must be; move the program or the data directory")
	}
	registered, err := a.Entries()
	if err != nil {
		return err
	}
	c := change{path: a.File, backup: backupOf(a.File, "install")}
	if kept, _ := readFile(c.backup); kept != nil && len(registered) > 0 { // that one is from before any entry of ours
		c.backup = backupOf(a.File, "reinstall")
	}
	if c.before, err = readFile(a.File); err != nil {
		return err
	}
	var e edit
	if c.after, e, err = a.edited(c.before, a.Events(ctx, registered), func(event string) Handler { return in.handler(a, event) }); err != nil {
		return err
	}
	if err := in.apply(ctx, c); err != nil {
		return err
	}
	if a.Name == Claude {
		in.Say("A fresh Claude Code starts in auto mode, which rarely asks. To get prompts, run: claude --permission-mode default")
		return nil
	}
	in.warnOfShift(e)
	in.Say("In sessions off Codex's shared daemon (codex exec, --no-daemon, -c), the hook comes before auto_review,\n" +
		"and holds the terminal's prompt back until you answer or tap Use terminal.")
	return in.trust(ctx, a)
}

func (in Installer) warnOfShift(e edit) {
	if e.shifted {
		in.Say("Codex trusts a hook by its position, and another hook has moved up. It needs review again: start codex, or use /hooks.")
	}
}

// NotLoaded says that Codex reports none of the entries in its file, and what to do.
const NotLoaded = "Codex has not loaded our hooks; look for a bad entry or a byte order mark in hooks.json, and for a fault or features.hooks in config.toml"

// CodexHooks returns our entries as Codex itself reports them.
func CodexHooks(ctx context.Context, a Agent) ([]appserver.Hook, error) {
	hooks, err := appserver.ListHooks(ctx, filepath.Dir(a.File))
	return slices.DeleteFunc(hooks, func(h appserver.Hook) bool { return !Handler{Command: h.Command}.ours(Codex) }), err
}

// trust has Codex record the entries that we have just written, and no others.
func (in Installer) trust(ctx context.Context, a Agent) error {
	const byHand = `Start codex, and trust them at "Hooks need review", or later with /hooks.`
	hooks, err := CodexHooks(ctx, a)
	if err == nil && len(hooks) == 0 {
		in.Say("%s.", NotLoaded)
		return nil
	}
	hooks = slices.DeleteFunc(hooks, func(h appserver.Hook) bool { return h.Trusted() || h.Command != in.handler(a, "").Command })
	if err == nil && len(hooks) == 0 {
		return nil
	}
	in.Say("Codex silently skips a hook until you trust it.")
	if err == nil {
		var yes bool
		if yes, err = in.Confirm(ctx, "Have Codex record these hooks as trusted in its config.toml?", true); err != nil {
			return err
		} else if !yes {
			in.Say(byHand)
			return nil
		}
		err = appserver.SetTrust(ctx, filepath.Dir(a.File), hooks, true)
	}
	if err != nil {
		in.Say("It could not be asked (%v). %s", err, byHand)
	} else {
		in.Say("Codex now trusts approvalbot's hooks.")
	}
	return nil
}

// RemoveHooks takes our hooks out of an agent's settings.
func (in Installer) RemoveHooks(ctx context.Context, a Agent) (err error) {
	c := change{path: a.File, backup: backupOf(a.File, "uninstall")}
	if c.before, err = readFile(a.File); err != nil {
		return err
	}
	var e edit
	if c.after, e, err = a.edited(c.before, nil, nil); err != nil {
		return err
	}
	if len(e.found) == 0 {
		in.Say("%s has no hook of approvalbot.", a.File)
		return nil
	}
	c.after = asItWas(a, c.after)
	var trusted []appserver.Hook
	if a.Name == Codex {
		trusted, _ = CodexHooks(ctx, a) // without Codex, the records stay and do nothing
	}
	if err := in.apply(ctx, c); err != nil || a.Name != Codex {
		return err
	}
	in.warnOfShift(e)
	if trusted = slices.DeleteFunc(trusted, func(h appserver.Hook) bool { return !h.Trusted() }); len(trusted) == 0 {
		return nil
	}
	return appserver.SetTrust(ctx, filepath.Dir(a.File), trusted, false)
}

// asItWas brings back what removing our entries cannot know of: an empty list
// that was there before, or that there was no file. A link never loses its target.
func asItWas(a Agent, cleaned []byte) []byte {
	original, _ := readFile(backupOf(a.File, "install"))
	if original == nil && followLinks(a.File) != a.File {
		return cleaned
	}
	installed, e, err := a.edited(original, append([]string{hookjson.PermissionRequest}, a.events...), func(string) Handler { return Handler{Command: "approvalbot hook " + a.Name} })
	if again, _, _ := a.edited(installed, nil, nil); err == nil && len(e.found) == 0 && bytes.Equal(again, cleaned) {
		return original
	}
	return cleaned
}
