package reach

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"approvalbot/internal/inspect/project"
)

// taskPin sums up the files that define a task. It is the same in every checkout that has the same files.
func taskPin(task project.Task, pins []project.Pin, root string) string {
	fromRoot := func(name string) string { return strings.TrimPrefix(name+"/", root+"/") }
	text := fmt.Appendf(nil, "%q", task.File)
	for _, pin := range pins {
		version := pin.Version
		if strings.HasPrefix(version, project.Folder) && project.Within(pin.Real, root) {
			version = project.Folder
		}
		if version != project.Missing {
			text = fmt.Appendf(text, " %q %q %q", fromRoot(pin.Name), fromRoot(pin.Real), version)
		}
	}
	return fmt.Sprintf("%x", sha256.Sum256(text))
}
