// Package ownfile installs, removes and checks a script that is wholly ours, in a
// folder from which an agent loads plugins. It never touches someone else's file.
package ownfile

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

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
