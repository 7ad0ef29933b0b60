package ownfile

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"approvalbot/internal/config"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/userfile"
)

// Examine checks that the script is ours, is current, and runs this program.
func (f File) Examine(exam agent.Exam) agent.Finding {
	reinstall := "; run approvalbot install " + f.Agent
	data, err := userfile.Read(f.Path)
	switch {
	case err != nil:
		return agent.Hooks.Finds(agent.Fail, err.Error())
	case isForeign(data):
		return agent.Hooks.Finds(exam.Absent, f.inTheWay())
	case !isOurs(data):
		return agent.Hooks.Finds(exam.Absent, "there is no script of ours at "+f.Path+reinstall)
	}

	installed, found := f.installedFor(tidy(data))
	if !found {
		return agent.Hooks.Finds(agent.Fail, f.Path+" has been edited, and may not run our hook"+reinstall)
	}
	if !filepath.IsAbs(installed.Program) {
		return agent.Hooks.Finds(agent.Fail, fmt.Sprintf("%s runs %q, which is not a full path%s", f.Path, installed.Program, reinstall))
	}
	if fault := exam.Astray(installed.Program, installed.Settings.DataDir); fault != "" {
		return agent.Hooks.Finds(agent.Fail, f.Path+" "+fault+reinstall)
	}
	current, err := f.Text(installed)
	if err != nil || tidy(current) != tidy(data) {
		return agent.Hooks.Finds(agent.Warn, f.Path+" is from another version of approvalbot, or has been edited"+reinstall)
	}
	return agent.Hooks.Finds(agent.OK, "present, and it runs this program")
}

// installedFor reads the program and the data directory back out of a script.
func (f File) installedFor(script string) (m agent.Machine, found bool) {
	_, rest, _ := strings.Cut(script, "\n"+declaration)
	var command []string
	if err := json.NewDecoder(strings.NewReader(rest)).Decode(&command); err != nil {
		return m, false
	}
	if len(command) != 5 || command[1] != "hook" || command[2] != f.Agent || command[3] != "--data-dir" {
		return m, false
	}
	return agent.Machine{Program: command[0], Settings: config.Settings{DataDir: command[4]}}, true
}
