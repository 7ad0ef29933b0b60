package copilot

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"os"
	"path/filepath"

	"approvalbot/internal/config"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/ownfile"
)

//go:embed extension.mjs
var extensionSource string

// installation is our extension. Copilot runs it only in experimental mode, and with the user's consent.
type installation struct{}

func (installation) HomeVariable() string { return "COPILOT_HOME" }

func (in installation) Home(config.Settings) string {
	home, _ := os.UserHomeDir()
	return filepath.Clean(cmp.Or(os.Getenv(in.HomeVariable()), filepath.Join(home, ".copilot")))
}

func (in installation) extension(settings config.Settings) ownfile.File {
	path := filepath.Join(in.Home(settings), "extensions", "approvalbot", "extension.mjs")
	return ownfile.File{Agent: name, Title: "the extension for Copilot CLI", Path: path, Source: extensionSource}
}

func (in installation) InUse(settings config.Settings) bool { return in.extension(settings).InUse() }

func (in installation) Install(ctx context.Context, m agent.Machine, editor agent.Editor) error {
	if err := in.extension(m.Settings).Install(ctx, m, editor); err != nil {
		return err
	}
	err := offerExperimental(ctx, in.Home(m.Settings), editor)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	editor.Explain("Copilot asks in each repository whether the extension may see its prompts. approvalbot never gives that consent for you.")
	switch {
	case errors.Is(err, agent.ErrDeclined):
		editor.Say(`No card will come until you run copilot --experimental once, and answer "always allow" about the extension.`)
	case err != nil:
		editor.Say("No card may come yet: %v. Or run copilot --experimental once.", err)
	default:
		editor.Say(`Restart Copilot. When it asks about the approvalbot extension, choose "always allow".`)
	}
	return nil
}

// offerExperimental turns experimental mode on, if the user says yes to that very change.
func offerExperimental(ctx context.Context, home string, editor agent.Editor) error {
	s, err := readSettings(home)
	if err != nil || s.Experimental {
		return err
	}
	change, err := s.withExperimental()
	if err != nil {
		return err
	}
	change.Summary = "Turn on Copilot's experimental mode, which extensions need, in " + s.path
	change.OptIn = true
	editor.Explain("Copilot loads extensions only in experimental mode. That mode also turns on its other experimental features.")
	return editor.Apply(ctx, change)
}

func (in installation) Uninstall(ctx context.Context, m agent.Machine, editor agent.Editor) error {
	wasInstalled := in.InUse(m.Settings)
	if err := in.extension(m.Settings).Uninstall(ctx, editor); err != nil {
		return err
	}
	if wasInstalled {
		editor.Explain("Copilot's experimental mode is left as it is. To turn it off, type /settings experimental off in Copilot.")
	}
	return nil
}
