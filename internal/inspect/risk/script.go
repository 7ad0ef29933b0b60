package risk

import (
	"strings"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/shell"
)

// OfScript judges every command in a script, and counts its segments. Code that
// did not parse is skimmed, so that a syntax error hides no hint.
func OfScript(s *shell.Script, place Place) (hints Hints, segments int) {
	directory := place.Directory
	hints = ofQueries(s) | ofDownloads(s)
	for _, c := range s.Commands {
		hints |= ofEffects(c.Call.Effects()) | ofArguments(&c.Call, directory)
	}
	for _, f := range s.Files {
		hints |= ofRedirect(f, directory)
	}
	segments = s.Segments
	for _, text := range s.Unparsed {
		skimmed, count := ofUnparsed(text.S, directory)
		hints |= skimmed
		segments += count
	}
	return hints | when(segments >= MegaChainSegments, MegaChain), segments
}

// ofQueries judges the text that reaches a database client's input.
func ofQueries(s *shell.Script) Hints {
	var inputs []shell.Node
	for _, c := range s.Commands {
		if c.Call.Has(programs.Queries) && c.Input != 0 {
			inputs = append(inputs, c.Input)
		}
	}
	if len(inputs) == 0 {
		return 0
	}
	queried := s.Reaching(inputs...)
	for _, w := range s.Printed() {
		if queried[w.Into] && programs.Erases(w.S) {
			return Destructive
		}
	}
	return 0
}

// ofDownloads looks for a download that is run.
func ofDownloads(s *shell.Script) Hints {
	var runs []bool
	for _, c := range s.Commands {
		if !c.Call.Has(programs.Fetches) {
			continue
		}
		if runs == nil {
			runs = s.Reaching(shell.Evaluated)
		}
		if runs[c.Output] {
			return RemoteCode
		}
	}
	return 0
}

func ofUnparsed(text, directory string) (hints Hints, segments int) {
	hints = Unparsed
	afterDownload := false
	for call := range shell.Skim(text) {
		segments++
		hints |= ofEffects(call.Effects()) | ofArguments(call, directory)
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

func ofRedirect(f shell.File, directory string) Hints {
	target := f.Path.S
	if strings.HasPrefix(target, "/dev/tcp/") || strings.HasPrefix(target, "/dev/udp/") {
		return Network
	}
	device := strings.HasPrefix(target, "/dev/") && !harmlessDevice(target)
	return OfPath(target, Place{Directory: directory}) | when(f.Written && device, Destructive)
}

// ofArguments judges each argument that may be a path.
func ofArguments(call *programs.Call, directory string) Hints {
	if call.Has(programs.TakesText) {
		return 0
	}
	var hints Hints
	patternFollows := call.Has(programs.PatternFirst)
	for _, arg := range call.Args[1:] {
		named := strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "if=") || strings.HasPrefix(arg, "of=")
		switch {
		case named:
			_, value, _ := strings.Cut(arg, "=")
			hints |= ofArgument(value, directory)
		case patternFollows:
			patternFollows = false
		default:
			hints |= ofArgument(arg, directory)
		}
	}
	return hints
}

func ofArgument(arg, directory string) Hints {
	switch {
	case strings.Contains(arg, "://"), strings.Contains(arg, "\n"):
		return 0
	case strings.HasPrefix(arg, "\xff/"): // a variable, such as $HOME, leads the path
		return when(Sensitive(arg), SensitivePath)
	}
	return OfPath(strings.TrimPrefix(arg, "@"), Place{Directory: directory})
}
