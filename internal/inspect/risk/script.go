package risk

import (
	"strings"

	"approvalbot/internal/inspect/shell"
)

// OfScript judges every command in a script, and counts its segments. Code that
// did not parse is skimmed, so that a syntax error hides no hint.
func OfScript(s *shell.Script, directory string) (hints Hints, segments int) {
	var downloads, queries []shell.Node
	for _, c := range s.Commands {
		hints |= ofCommand(c.Name, c.Strings()[1:], directory)
		if shell.Fetches(c.Name) {
			downloads = append(downloads, c.Output)
		}
		if Queries(c.Name) && c.Input != 0 {
			queries = append(queries, c.Input)
		}
	}
	if len(queries) > 0 {
		queried := s.Reaching(queries...)
		for _, w := range s.Printed() {
			hints |= when(queried[w.Into] && Erases(w.S), Destructive)
		}
	}
	if len(downloads) > 0 {
		runs := s.Reaching(shell.Evaluated)
		for _, output := range downloads {
			hints |= when(runs[output], RemoteCode)
		}
	}
	for _, f := range s.Files {
		hints |= ofRedirect(f.Path.S, f.Written, directory)
	}
	segments = s.Segments
	for _, text := range s.Unparsed {
		hints |= Unparsed
		fetched := false
		for args := range shell.Skim(text.S) {
			segments++
			hints |= ofCommand(args[0], args[1:], directory) | when(fetched && strings.HasSuffix(args[0], "sh"), RemoteCode)
			fetched = shell.Fetches(args[0]) || fetched && args[0] == "sudo"
		}
	}
	return hints | when(segments >= MegaChainSegments, MegaChain), segments
}

// Acts reports whether text, if it were run, would hold a program or a statement that earns a hint.
func Acts(text string) bool {
	for args := range shell.Skim(text) {
		if ofProgram(args[0], args[1:]) != 0 {
			return true
		}
	}
	return strings.Contains(text, " ") && Erases(text)
}

func ofRedirect(target string, written bool, directory string) Hints {
	if strings.HasPrefix(target, "/dev/tcp/") || strings.HasPrefix(target, "/dev/udp/") {
		return Network
	}
	device := strings.HasPrefix(target, "/dev/") && !harmlessDevice(target)
	return OfPath(target, directory) | when(written && device, Destructive)
}

func ofCommand(name string, args []string, directory string) Hints {
	hints := ofProgram(name, arguments(args))
	skipPattern := false
	switch name {
	case "echo", "printf", "tr", "cut", "expr":
		return hints
	case "grep", "egrep", "rg", "sed", "awk", "jq":
		skipPattern = true
	}
	for _, arg := range args {
		if option := strings.HasPrefix(arg, "-"); option || strings.HasPrefix(arg, "if=") || strings.HasPrefix(arg, "of=") {
			_, arg, _ = strings.Cut(arg, "=")
		} else if skipPattern {
			skipPattern = false
			continue
		}
		switch {
		case strings.Contains(arg, "://"), strings.Contains(arg, "\n"):
		case strings.HasPrefix(arg, "\xff/"): // a variable, such as $HOME, leads the path
			hints |= when(sensitive(arg), SensitivePath)
		default:
			hints |= OfPath(strings.TrimPrefix(arg, "@"), directory)
		}
	}
	return hints
}
