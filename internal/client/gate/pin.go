package gate

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"approvalbot/internal/client/survey"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
	"approvalbot/internal/inspect/shellquote"
)

// ErrNotFound means that there is no such program.
var ErrNotFound = errors.New("the program is not found, or is not executable; check its name, its mode and PATH")

// A pin is what a name stood for when the operator was asked.
type pin struct {
	what, name string
	search     bool   // in PATH
	found      string // where it was found; empty if it was not
	project.Pin
}

type pins struct {
	directory, program pin
	others             []pin
}

func observe(what, name string, search bool) pin {
	p := pin{what: what, name: name, search: search, found: name}
	if search {
		p.found, _ = exec.LookPath(name) // also through a relative entry of PATH, which a wrapper would follow
	}
	if p.found != "" {
		here, _ := os.Getwd()
		p.Pin = survey.PinOf(project.Absolute(p.found, here, ""))
	}
	return p
}

// pinPrograms pins the directory and the program and, if inner is set, each program that the arguments show it will run.
func pinPrograms(args []string, inner bool) (p pins, err error) {
	here, err := os.Getwd()
	if err != nil {
		return p, fmt.Errorf("the working directory cannot be found (%w); change to one that exists", err)
	}
	p.directory = observe("directory", here, false)
	p.program = observe("program", args[0], true)
	viaRelativePATH := !strings.Contains(args[0], "/") && !filepath.IsAbs(p.program.found)
	if p.program.found == "" || viaRelativePATH {
		return p, ErrNotFound
	}
	if p.directory.Version == "" || p.program.Version == "" {
		return p, fmt.Errorf("%w: it cannot be told where the directory or the program lies; name them by plain paths", ErrNotApproved)
	}
	if !inner {
		return p, nil
	}
	script, err := shell.Read(shellquote.Visible(args...))
	if err != nil {
		return p, fmt.Errorf("%w: %w", ErrNotApproved, err)
	}
	seen := map[string]bool{args[0]: true}
	for _, c := range script.Commands {
		if name := c.Args[0].S; !seen[name] {
			seen[name] = true
			p.others = append(p.others, observe("program", name, true))
		}
	}
	return p, nil
}

// addScripts pins the files that a survey found the command itself to take as code.
// Those behind a task are left to the context, whose change brings a new card.
func (p *pins) addScripts(report project.Report) error {
	found, _ := report.Context().Get() // the card says so if it is not known
	for _, run := range found.Runs {
		for _, file := range run.Pins {
			if file.Version == project.Special && file.Real != os.DevNull {
				return fmt.Errorf("%w: a script is a pipe or a device, which cannot be pinned; save it to a file, or use --stdin", ErrNotApproved)
			}
			if run.Asked == 0 {
				p.others = append(p.others, pin{what: "script", name: file.Name, found: file.Name, Pin: file})
			}
		}
	}
	return nil
}

// check fails if anything pinned has changed.
func (p pins) check() error {
	for _, was := range append([]pin{p.directory, p.program}, p.others...) {
		if observe(was.what, was.name, was.search) != was {
			return fmt.Errorf("%w: the %s changed while the request was open; run the command again", ErrNotApproved, was.what)
		}
	}
	return nil
}
