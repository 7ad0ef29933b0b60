package demo

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"approvalbot/internal/client/copies"
)

const notesFolder = "notes"

// newThesis makes a project with work that is saved nowhere. It is no repository, so the demo needs no git.
func newThesis(parent string) (root string, err error) {
	root = filepath.Join(parent, "thesis")
	notes := filepath.Join(root, notesFolder)
	if err := os.MkdirAll(notes, 0o700); err != nil {
		return "", err
	}
	for _, name := range []string{"interviews.md", "plan.md"} {
		if err := os.WriteFile(filepath.Join(notes, name), []byte("A day's work on "+name+"\n"), 0o600); err != nil {
			return "", err
		}
	}
	return root, nil
}

// loseAndRestore deletes the notes, as the allowed command would, and restores their copy.
func (d *demo) loseAndRestore(ctx context.Context) error {
	kept, err := copies.List(ctx, d.dataDir)
	if err != nil || len(kept) == 0 { // the card has said why there is none
		return err
	}
	if err := os.RemoveAll(filepath.Join(d.thesis, notesFolder)); err != nil {
		return err
	}
	d.say("\nThe demo now deletes its notes, as the agent would. That yes was a mistake, so this is approvalbot restore --last:\n")
	plan, err := copies.Prepare(ctx, d.dataDir, kept[0].ID)
	if err != nil {
		return err
	}
	for _, step := range plan.Steps {
		d.say("  " + step)
	}
	if _, err := plan.Apply(ctx, d.dataDir); err != nil {
		return err
	}
	restored, err := os.ReadFile(filepath.Join(d.thesis, notesFolder, "plan.md"))
	if err == nil {
		d.say("\nRestored. notes/plan.md again reads: " + strings.TrimSpace(string(restored)))
	}
	return err
}
