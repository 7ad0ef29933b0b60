package claude

import (
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/providers/hookjson"
)

// subject says what a permission request is about.
func subject(data []byte) project.Subject {
	p, err := hookjson.Parse(Provider, data)
	if err != nil {
		return project.Subject{}
	}
	s := project.Subject{Directory: p.Directory}
	switch p.Tool {
	case "Bash":
		s.Command = p.Input.Get("command").Text()
	case "Write", "Edit", "Read":
		s.Files = []string{p.Input.Get("file_path").Text()}
		s.ReadOnly = p.Tool == "Read"
	case "NotebookEdit":
		s.Files = []string{p.Input.Get("notebook_path").Text()}
	}
	return s
}
