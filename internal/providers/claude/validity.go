package claude

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"approvalbot/internal/providers/hookfile"
)

// checkValid names a fault for which Claude Code ignores the user's whole file,
// our hooks included. Any setting can be one, and only Claude Code knows them all.
func checkValid(ctx context.Context, file hookfile.File) error {
	if err := file.CheckStrict(); err != nil {
		return err
	}
	if !file.IsRecent(ctx) { // an older claude doctor waits for a key
		return nil
	}
	fault := fatalFault(askDoctor(ctx, file.Path))
	if fault == "" {
		return nil
	}
	return fmt.Errorf("all of %s is ignored by Claude Code for its %.300s; repair that setting, which claude doctor explains", file.Path, fault)
}

// askDoctor returns what claude doctor says of a settings file, or nothing. It
// runs in a scratch home, so that it changes nothing and has no account to use.
func askDoctor(ctx context.Context, settingsPath string) string {
	target, err := filepath.Abs(settingsPath)
	if err != nil {
		return ""
	}
	scratch, err := os.MkdirTemp("", "approvalbot-")
	if err != nil {
		return ""
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	if os.Symlink(target, filepath.Join(scratch, "settings.json")) != nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	doctor := exec.CommandContext(ctx, "claude", "doctor")
	doctor.Dir = scratch
	doctor.Env = []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + scratch,
		"TMPDIR=" + scratch,
		"CLAUDE_CONFIG_DIR=" + scratch,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
	}
	doctor.WaitDelay = time.Second
	report, _ := doctor.Output() // its status is about other things
	return string(report)
}

// fatalFault returns the first fault in a report that costs the whole file. Of
// the others, Claude Code says that it left only that part out.
func fatalFault(report string) string {
	partial := regexp.MustCompile(`(?i)\b(skipped|ignored|ignoring|dropped|stripped|(was|were) removed)\b`)
	for line := range strings.Lines(report) {
		_, fault, found := strings.Cut(strings.TrimSpace(line), "/settings.json › ")
		if found && !partial.MatchString(fault) {
			fault, _, _ = strings.Cut(fault, " — ")
			return fault
		}
	}
	return ""
}
