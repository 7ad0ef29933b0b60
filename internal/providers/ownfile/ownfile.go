// Package ownfile installs, removes and checks a script that is wholly ours, in a
// folder from which an agent loads plugins. It never touches someone else's file.
package ownfile

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"approvalbot/internal/config"
	"approvalbot/internal/inspect/bom"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/userfile"
)

const (
	// mark starts every file that we write. It must never change, or the files
	// of earlier releases would pass for someone else's.
	mark = "// Installed by approvalbot."

	declaration = "const hookCommand = "
	// placeholder is the line of a Source that Install fills in.
	placeholder = declaration + `["approvalbot"];`
)

// A File is one agent's copy of our script.
type File struct {
	Agent string // its name
	Title string // what people call the script, such as "the plugin for OpenCode"
	Path  string
	// Source is JavaScript with this line, which Install fills with the hook's program and arguments:
	//
	//	const hookCommand = ["approvalbot"];
	Source string
}

// Text returns what Install writes. Paths go in as JSON strings, so they stay text.
func (f File) Text(m agent.Machine) ([]byte, error) {
	if !utf8.ValidString(m.Program + m.Settings.DataDir) {
		return nil, errors.New("a path is not UTF-8, which the agent's script must be; move the program or the data directory")
	}
	before, after, found := strings.Cut(f.Source, placeholder)
	if !found {
		return nil, fmt.Errorf("the script for %s lacks the line %s", f.Agent, placeholder)
	}
	command, err := json.Marshal([]string{m.Program, "hook", f.Agent, "--data-dir", m.Settings.DataDir})
	if err != nil {
		return nil, err
	}
	header := fmt.Sprintf("%s \"approvalbot install %s\" replaces any edit.\n", mark, f.Agent)
	return []byte(header + before + declaration + string(command) + ";" + after), nil
}

// InUse reports whether our script is there, sound or not.
func (f File) InUse() bool {
	data, _ := userfile.Read(f.Path)
	return isOurs(data)
}

// Install writes the script, or brings it up to date.
func (f File) Install(ctx context.Context, m agent.Machine, editor agent.Editor) error {
	after, err := f.Text(m)
	if err != nil {
		return err
	}
	before, err := userfile.Read(f.Path)
	if err != nil {
		return err
	}
	if isForeign(before) {
		return errors.New(f.inTheWay())
	}
	return editor.Apply(ctx, agent.Change{
		Summary: fmt.Sprintf("Write %s to %s", f.Title, f.Path),
		Path:    f.Path,
		Before:  before,
		After:   after,
		Backup:  userfile.BackupOf(f.Path, "install"),
	})
}

// Uninstall removes the script. The backup's name has an ending that no agent loads.
func (f File) Uninstall(ctx context.Context, editor agent.Editor) error {
	before, err := userfile.Read(f.Path)
	switch {
	case err != nil:
		return err
	case before == nil:
		editor.Say("%s is not installed.", f.Path)
		return nil
	case !isOurs(before):
		editor.Say("%s was not written by approvalbot, and is left alone.", f.Path)
		return nil
	}
	return editor.Apply(ctx, agent.Change{Path: f.Path, Before: before, Backup: userfile.BackupOf(f.Path, "uninstall")})
}

func (f File) inTheWay() string {
	return f.Path + " was not written by approvalbot; move it away, then run approvalbot install " + f.Agent
}

func isOurs(data []byte) bool { return strings.HasPrefix(tidy(data), mark) }

// isForeign is false of a blank file, since replacing that loses nothing.
func isForeign(data []byte) bool { return tidy(data) != "" && !isOurs(data) }

// tidy undoes what merely saving a file may do to it.
func tidy(data []byte) string {
	data = bom.Trim(data)
	return strings.TrimSpace(strings.ReplaceAll(string(data), "\r\n", "\n"))
}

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
