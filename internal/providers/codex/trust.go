package codex

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/codex/appserver"
	"approvalbot/internal/providers/hookfile"
)

const (
	whyTrust    = "Codex silently skips a hook until you trust it."
	trustByHand = `Start codex, and trust them at "Hooks need review", or later with /hooks.`
	cannotAsk   = "It could not be asked (%v). " + trustByHand
)

// anywhere is a directory that no project's settings reach.
const anywhere = "/"

// ourHooks returns our entries as Codex itself reports them for a session in dir.
func ourHooks(ctx context.Context, home, dir string) (appserver.Listing, error) {
	listing, err := appserver.ListHooks(ctx, home, dir)
	foreign := func(h appserver.Hook) bool { return !hookfile.Handler{Command: h.Command}.IsOurs("codex") }
	listing.Hooks = slices.DeleteFunc(listing.Hooks, foreign)
	return listing, err
}

// notLoaded explains a listing without our entries, in Codex's words if it has any.
func notLoaded(listing appserver.Listing) string {
	const cause = "Codex has not loaded our hooks"
	if len(listing.Warnings) > 0 {
		return fmt.Sprintf("%s: %.400s; repair that file", cause, strings.Join(strings.Fields(listing.Warnings[0]), " "))
	}
	return cause + "; look for a fault or features.hooks in config.toml, and for allow_managed_hooks_only in " + requirementsPath
}

func untrusted(h appserver.Hook) bool { return !h.Trusted() }

func trustedHooks(ctx context.Context, home string) []appserver.Hook {
	listing, _ := ourHooks(ctx, home, anywhere) // without Codex, the records stay and do nothing
	return slices.DeleteFunc(listing.Hooks, untrusted)
}

// offerTrust has Codex record the entries that we wrote, and no others.
// If Codex cannot be asked, it says how to do that by hand.
func offerTrust(ctx context.Context, home string, run hookfile.Commands, editor agent.Editor) error {
	listing, err := ourHooks(ctx, home, anywhere)
	if err != nil {
		editor.Say(whyTrust)
		editor.Say(cannotAsk, err)
		return nil
	}
	if len(listing.Hooks) == 0 {
		editor.Say("%s.", notLoaded(listing))
		return nil
	}
	hooks := slices.DeleteFunc(listing.Hooks, func(h appserver.Hook) bool {
		return h.Trusted() || h.Command != run.Plain && h.Command != run.Guard
	})
	if len(hooks) == 0 {
		return nil
	}
	yes, err := editor.Confirm(ctx, "Codex skips hooks until you trust them. Have it record these as trusted?", true)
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
