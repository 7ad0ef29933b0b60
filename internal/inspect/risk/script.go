package risk

import (
	"path"
	"slices"
	"strings"

	"approvalbot/internal/inspect/filenames"
	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/shell"
	"approvalbot/internal/inspect/sshname"
)

// OfScript judges every command in a script, and counts its segments. Code that
// did not parse is skimmed, so that a syntax error hides no hint.
func OfScript(s *shell.Script, place Place) Findings {
	l := newLocator(place)
	found := Findings{Segments: s.Segments}
	found.Hints = ofQueries(s) | when(len(RunDownloads(s)) > 0, RemoteCode) | when(s.Multiplies || truncatesItsInput(s), Destructive)
	for _, c := range s.Commands {
		found.Hints |= l.ofCommand(c)
		found.Targets = append(found.Targets, targetsOf(c)...)
	}
	for _, assign := range s.Assigns {
		switch {
		case strings.HasPrefix(assign.Value.S, "ssh://"): // as in DOCKER_HOST
			found.Targets = append(found.Targets, sshname.Host(assign.Value.S))
		case assign.Name == "GIT_DIR", assign.Name == "GIT_WORK_TREE":
			l.noteComputed(assign.Value.S, shell.Dir{})
			l.judge(assign.Value.S, shell.Dir{}, mayChange)
		}
	}
	for _, f := range s.Files {
		found.Hints |= l.ofRedirect(f)
	}
	for _, text := range s.Unparsed {
		skimmed, count := l.ofUnparsed(text.S)
		found.Hints |= skimmed
		found.Segments += count
	}
	found.Hints |= when(found.Segments >= MegaChainSegments, MegaChain)
	found.Folders = l.folders
	return found
}

func targetsOf(c *shell.Command) (hosts []string) {
	for _, destination := range c.Call.SSHTargets() {
		host := sshname.Host(destination)
		if programs.HasHole(host) || strings.ContainsAny(host, "{*?") {
			host = Anything
		}
		hosts = append(hosts, host)
	}
	return hosts
}

// ofQueries judges the text that reaches a database client or an application's console.
func ofQueries(s *shell.Script) Hints {
	isClient := func(c *shell.Command) bool { return c.Call.Has(programs.Queries) }
	isConsole := func(c *shell.Command) bool { return c.Call.OpensConsole() }
	return when(slices.ContainsFunc(TextsFor(s, isClient), programs.Erases) || slices.ContainsFunc(TextsFor(s, isConsole), consoleErases), Destructive)
}

// TextsFor returns the literal text that a script gives to some of its commands, on their input or in a file that it writes.
func TextsFor(s *shell.Script, takes func(*shell.Command) bool) (texts []string) {
	var sinks []shell.Node
	for _, c := range s.Commands {
		if takes(c) {
			sinks = append(sinks, c.Output) // all that a command is given reaches its output
		}
	}
	if len(sinks) == 0 {
		return nil
	}
	given := s.Reaching(sinks...)
	for _, w := range s.Printed() {
		if given[w.Into] {
			texts = append(texts, w.S)
		}
	}
	return texts
}

// RunDownloads returns the commands that make code which no card can show: a download or decoded text that is run.
func RunDownloads(s *shell.Script) (found []*shell.Command) {
	var runs []bool
	for _, c := range s.Commands {
		if !c.Call.Has(programs.Fetches) && !decodes(c) {
			continue
		}
		if runs == nil {
			runs = s.Reaching(shell.Evaluated)
		}
		if runs[c.Output] {
			found = append(found, c)
		}
	}
	return found
}

func decodes(c *shell.Command) bool {
	switch c.Name {
	case "base64", "base32", "basenc", "openssl":
		return programs.AnyMatches(c.Call.Args, "-d*", "-D", "--d*")
	case "xxd":
		return programs.AnyMatches(c.Call.Args, "-r*")
	}
	return false
}

func (l *locator) ofUnparsed(text string) (hints Hints, segments int) {
	hints = Unparsed
	afterDownload := false
	for call := range shell.Skim(text) {
		segments++
		hints |= l.ofCommand(&shell.Command{Call: *call})
		mayBeShell := strings.HasSuffix(call.Args[0], "sh")
		hints |= when(afterDownload && mayBeShell, RemoteCode)
		if call.Wraps == nil {
			afterDownload = call.Has(programs.Fetches)
		}
	}
	return hints, segments
}

// Acts reports whether text, if it were run, would hold a program or a statement that earns a hint.
func Acts(text string) bool {
	for call := range shell.Skim(text) {
		if call.Effects() != 0 {
			return true
		}
	}
	return strings.Contains(text, " ") && programs.Erases(text)
}

func ofEffects(effects programs.Effects) Hints {
	return when(effects&programs.RemoteCode != 0, RemoteCode) |
		when(effects&programs.Privileged != 0, Privileged) |
		when(effects&programs.Destructive != 0, Destructive) |
		when(effects&programs.Publishes != 0, Publishes) |
		when(effects&programs.Installs != 0, DependencyInstall) |
		when(effects&programs.Network != 0, Network)
}

// ofCommand judges one command, apart from what it wraps.
func (l *locator) ofCommand(c *shell.Command) Hints {
	effects := c.Call.Effects()
	if tool, ok := c.Call.ProjectTool(); ok && !c.Dir.Unknown && slices.Contains(l.tools, tool) {
		effects = 0 // the runner downloads nothing, and the tool is judged as a command of its own
	}
	if effects&programs.Network != 0 && staysOnLoopback(&c.Call) {
		effects &^= programs.Network
	}
	hints := ofEffects(effects) | ofForeign(c) | l.ofArguments(c)
	if c.Dir.Path != "" {
		hints |= l.judge(".", c.Dir, onlyRead)
	}
	if name, ok := BranchOrPath(c); ok {
		hints |= when(l.paths[l.absolute(name, c.Dir, l.named)].Exists, Destructive)
	}
	if program := c.Call.Args[0]; strings.HasPrefix(program, "../") {
		hints |= l.judge(program, c.Dir, onlyRead)
	}
	return hints
}

func (l *locator) ofRedirect(f shell.File) Hints {
	target := f.Path.S
	if strings.HasPrefix(target, "/dev/tcp/") || strings.HasPrefix(target, "/dev/udp/") {
		return when(!isLoopback(target[len("/dev/tcp/"):]), Network)
	}
	if !f.Written {
		return l.judge(target, f.Dir, onlyRead)
	}
	l.noteComputed(target, f.Dir)
	loses := breaksWhenWritten(target) || f.Emptied && !harmlessDevice(target)
	return l.judge(target, f.Dir, mayChange) | when(loses, Destructive)
}

// breaksWhenWritten is true of most devices, and of the files that a machine or a repository needs.
func breaksWhenWritten(name string) bool {
	name = path.Clean(name)
	if strings.HasPrefix(name, "/dev/") {
		return !harmlessDevice(name) && !strings.HasPrefix(name, "/dev/shm/")
	}
	return filenames.IsVital(name)
}
