package opencode

import (
	"cmp"
	"context"
	_ "embed"
	"os"
	"path/filepath"

	"approvalbot/internal/config"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/ownfile"
)

//go:embed plugin.js
var plugin string

// installation is our plugin in OpenCode's own folder.
type installation struct{}

func (installation) HomeVariable() string { return "XDG_CONFIG_HOME" }

func (in installation) Home(config.Settings) string {
	home, _ := os.UserHomeDir()
	return filepath.Join(cmp.Or(os.Getenv(in.HomeVariable()), filepath.Join(home, ".config")), "opencode")
}

func (in installation) file(settings config.Settings) ownfile.File {
	path := filepath.Join(in.Home(settings), "plugins", "approvalbot.js")
	return ownfile.File{Agent: Provider.Name, Title: "the plugin for OpenCode", Path: path, Source: plugin}
}

func (in installation) InUse(settings config.Settings) bool { return in.file(settings).InUse() }

func (in installation) Install(ctx context.Context, m agent.Machine, editor agent.Editor) error {
	if err := in.file(m.Settings).Install(ctx, m, editor); err != nil {
		return err
	}
	editor.Explain("Restart any OpenCode 1 that is running. OpenCode 2 loads the plugin by itself.")
	for _, fix := range in.ModeFixes(m.Settings) {
		editor.Explain("%s. %s.", fix.Problem, fix.Remedy)
	}
	return nil
}

func (in installation) Uninstall(ctx context.Context, m agent.Machine, editor agent.Editor) error {
	return in.file(m.Settings).Uninstall(ctx, editor)
}

func (in installation) Examine(_ context.Context, exam agent.Exam) []agent.Finding {
	file := in.file(exam.Settings)
	if !file.InUse() {
		return []agent.Finding{file.Examine(exam)}
	}
	return []agent.Finding{file.Examine(exam), checkMode(in.Home(exam.Settings))}
}
