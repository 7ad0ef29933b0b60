package opencode

import (
	"context"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/userfile"
)

const neverAsks = "OpenCode runs commands without asking"

// asks reports whether the files have OpenCode ask before some command.
func asks(files []settingsFile) bool {
	inLine1, inLine2 := askBeforeCommands(mergedRules(files)), askBeforeCommands(joinedRules(files...))
	if inLine1 != inLine2 && line2IsInstalled() {
		return inLine2
	}
	return inLine1
}

func line2IsInstalled() bool {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	version, _ := exec.CommandContext(ctx, "opencode", "--version").Output()
	return regexp.MustCompile(`^\D*2\.`).Match(version)
}

// projectFolders returns, in OpenCode's order, the folders from the project's root
// down to the working directory, and then their .opencode folders upwards.
func projectFolders() (folders []string) {
	ends := userfile.ProjectDirs()
	if len(ends) == 0 {
		return nil
	}
	for dir := ends[len(ends)-1]; ; dir = filepath.Dir(dir) {
		folders = slices.Concat([]string{dir}, folders, []string{filepath.Join(dir, ".opencode")})
		if dir == ends[0] {
			return folders
		}
	}
}

// checkMode reads the user's settings, and those of the project that doctor runs in.
func checkMode(home string) agent.Finding {
	files, err := readSettings(home, projectFolders()...)
	switch {
	case err != nil:
		return agent.Mode.Finds(agent.Warn, err.Error())
	case asks(files):
		return agent.Mode.Finds(agent.OK, "its settings have it ask before commands")
	}
	return agent.RarelyAsks(Provider.Name, neverAsks, false)
}
