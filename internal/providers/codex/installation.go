package codex

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"approvalbot/internal/config"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/codex/appserver"
	"approvalbot/internal/providers/codex/payload"
	"approvalbot/internal/providers/hookfile"
	"approvalbot/internal/providers/hookjson"
)

// installation is our entries in Codex's hooks.json, and its records of their trust.
type installation struct{}

const shiftWarning = "Codex trusts a hook by its position, and another hook has moved up. It needs review again: start codex, or use /hooks."

func (installation) HomeVariable() string { return string(config.CodexHome) }

func (installation) Home(settings config.Settings) string { return settings.CodexHome }

func hooksFile(home string) hookfile.File {
	return hookfile.File{
		Agent:         "codex",
		Title:         title,
		Path:          filepath.Join(home, "hooks.json"),
		Events:        payload.Events,
		Newer:         []string{"Interrupt", "SessionEnd"},
		Since:         hookfile.Version{0, 177, 3},
		GuardEvents:   []string{hookjson.PreToolUse},
		StatusMessage: "Waiting for Telegram; tap Use terminal there to answer here",
	}
}

func (in installation) InUse(settings config.Settings) bool {
	entries, _ := hooksFile(in.Home(settings)).Entries()
	return len(entries) > 0 || readManagedGuard(requirementsPath).isOn()
}

func (in installation) Guarded(settings config.Settings) bool {
	return hooksFile(in.Home(settings)).Guarded() || readManagedGuard(requirementsPath).isOn()
}

func (in installation) Install(ctx context.Context, m agent.Machine, editor agent.Editor) error {
	home := in.Home(m.Settings)
	file := hooksFile(home)
	if readManagedGuard(requirementsPath).isOn() {
		if m.Guard == agent.GuardOff {
			return fmt.Errorf("%w, since %s has it; ask your administrator", agent.ErrUnguardable, requirementsPath)
		}
		editor.Say("%s has the guard, so your own hooks need none.", requirementsPath)
		m.Guard = agent.GuardOff
	}
	var leaving []appserver.Hook
	if m.Guard == agent.GuardOff && file.Guarded() {
		leaving = slices.DeleteFunc(trustedHooks(ctx, home), func(h appserver.Hook) bool { return h.Command != file.Commands(m).Guard })
	}
	shifted, err := file.Install(ctx, m, editor)
	if err != nil {
		return err
	}
	if len(leaving) > 0 {
		_ = appserver.SetTrust(ctx, home, leaving, false) // a record that stays does nothing
	}
	if shifted {
		editor.Say(shiftWarning)
	}
	if err := startAttaching(m.Settings, editor); err != nil {
		return err
	}
	editor.Explain("In sessions off Codex's shared daemon (codex exec, --no-daemon, -c), the hook comes before auto_review,\n" +
		"and holds the terminal's prompt back until you answer or tap Use terminal.")
	return offerTrust(ctx, home, file.Commands(m), editor)
}

func (in installation) Uninstall(ctx context.Context, m agent.Machine, editor agent.Editor) error {
	home := in.Home(m.Settings)
	if readManagedGuard(requirementsPath).isOn() {
		editor.Say("The guard in %s stays. Only your administrator can remove it.", requirementsPath)
	}
	var trusted []appserver.Hook
	if in.InUse(m.Settings) {
		trusted = trustedHooks(ctx, home) // Codex lists them only while they are in the file
	}
	shifted, err := hooksFile(home).Uninstall(ctx, editor)
	if err != nil {
		return err
	}
	if shifted {
		editor.Say(shiftWarning)
	}
	err = stopAttaching(m.Settings, editor)
	if len(trusted) == 0 {
		return err
	}
	return errors.Join(err, appserver.SetTrust(ctx, home, trusted, false))
}
