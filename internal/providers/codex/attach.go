package codex

import (
	"fmt"

	"approvalbot/internal/config"
	"approvalbot/internal/providers/agent"
)

// startAttaching undoes stopAttaching.
func startAttaching(settings config.Settings, editor agent.Editor) error {
	if settings.CodexAttach {
		return nil
	}
	changed, err := config.Store(settings.DataDir, config.Values{config.CodexAttach: ""})
	if changed && err == nil {
		editor.Say("Removed %s from %s, so approvalbot attaches to Codex's shared daemon again.", config.CodexAttach, config.FilePath(settings.DataDir))
	}
	return err
}

// stopAttaching ends the cards of Codex's shared daemon, which need no hook.
func stopAttaching(settings config.Settings, editor agent.Editor) error {
	_, err := config.Store(settings.DataDir, config.Values{config.CodexAttach: "false"})
	if err != nil {
		return fmt.Errorf("cards still come from Codex's shared daemon, since %s cannot be stored: %w", config.CodexAttach, err)
	}
	editor.Say("%s is false in %s, so approvalbot leaves Codex's shared daemon alone.", config.CodexAttach, config.FilePath(settings.DataDir))
	return nil
}
