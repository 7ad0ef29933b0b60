package codex

import (
	"context"
	"slices"

	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/codex/appserver"
	"approvalbot/internal/providers/hookfile"
)

const (
	notLoaded   = "Codex has not loaded our hooks; look for a bad entry or a byte order mark in hooks.json, and for a fault or features.hooks in config.toml"
	whyTrust    = "Codex silently skips a hook until you trust it."
	trustByHand = `Start codex, and trust them at "Hooks need review", or later with /hooks.`
	cannotAsk   = "It could not be asked (%v). " + trustByHand
)

// ourHooks returns our entries as Codex itself reports them.
func ourHooks(ctx context.Context, home string) ([]appserver.Hook, error) {
	hooks, err := appserver.ListHooks(ctx, home)
	foreign := func(h appserver.Hook) bool { return !hookfile.Handler{Command: h.Command}.IsOurs("codex") }
	return slices.DeleteFunc(hooks, foreign), err
}

func untrusted(h appserver.Hook) bool { return !h.Trusted() }

func trustedHooks(ctx context.Context, home string) []appserver.Hook {
	hooks, _ := ourHooks(ctx, home) // without Codex, the records stay and do nothing
	return slices.DeleteFunc(hooks, untrusted)
}

// offerTrust has Codex record the entries that run command, and no others.
// If Codex cannot be asked, it says how to do that by hand.
func offerTrust(ctx context.Context, home, command string, editor agent.Editor) error {
	hooks, err := ourHooks(ctx, home)
	if err != nil {
		editor.Say(whyTrust)
		editor.Say(cannotAsk, err)
		return nil
	}
	if len(hooks) == 0 {
		editor.Say("%s.", notLoaded)
		return nil
	}
	hooks = slices.DeleteFunc(hooks, func(h appserver.Hook) bool { return h.Trusted() || h.Command != command })
	if len(hooks) == 0 {
		return nil
	}
	editor.Say(whyTrust)
	yes, err := editor.Confirm(ctx, "Have Codex record these hooks as trusted in its config.toml?", true)
	if err != nil {
		return err
	}
	if !yes {
		editor.Say(trustByHand)
		return nil
	}
	if err := appserver.SetTrust(ctx, home, hooks, true); err != nil {
		editor.Say(cannotAsk, err)
		return nil
	}
	editor.Say("Codex now trusts approvalbot's hooks.")
	return nil
}
