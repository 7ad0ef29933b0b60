package payload

import (
	"strings"

	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
	"approvalbot/internal/providers/hookjson"
	"approvalbot/internal/snapshot"
)

// HookSubject says what a hook's permission request is about.
func HookSubject(data []byte) project.Subject {
	p, err := hookjson.Parse(Provider, data)
	if err != nil {
		return project.Subject{}
	}
	s := project.Subject{Directory: p.Directory}
	command := p.Input.Get("command").Text()
	switch p.Tool {
	case "Bash":
		s.Command = command
	case "apply_patch":
		s.Files = filesOf(command)
	}
	return s
}

func filesOf(patch string) (files []string) {
	for line := range strings.Lines(patch) {
		name, path, isDirective := directiveOf(line)
		if isDirective && (operationOf(name) != "" || name == "Move to") {
			files = append(files, path)
		}
	}
	return files
}

// AppSubject says what an encoded AppRequest is about.
func AppSubject(data []byte) project.Subject {
	a, err := parseApp(data)
	if err != nil {
		return project.Subject{}
	}
	s := project.Subject{Directory: a.directory()}
	if tool, _ := commandTool(a.params); a.method == commandMethod && tool == snapshot.Bash {
		command := a.params.Get("command").Text()
		s.Command = unwrap(command, shell.Split(command))
	}
	for change := range a.Get("changes").Items() {
		s.Files = append(s.Files, change.Get("path").Text())
		if target := change.Get("kind").Get("move_path"); target.IsString() {
			s.Files = append(s.Files, target.Text())
		}
	}
	return s
}
