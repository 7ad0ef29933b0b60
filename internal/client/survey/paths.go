package survey

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
)

const maxPaths = 512

func isLiteral(word string) bool { return strings.IndexByte(word, shell.Hole) < 0 }

// hasLooseTilde is true of a leading ~ that the shell leaves alone. Some programs take it for the home, and others do not.
func hasLooseTilde(word shell.Word) bool { return strings.HasPrefix(word.S, "~") && !word.Home }

// partOf returns a piece from inside a word, as a word of its own.
func partOf(word shell.Word, text string) shell.Word {
	return shell.Word{Text: shell.Text{S: text}, Expands: word.Expands}
}

// workingDirectory returns where a command runs in a script that starts at start, or "" if that is not known.
func (s *surveyor) workingDirectory(dir shell.Dir, start string) string {
	if dir.Unknown || dir.Elsewhere {
		return ""
	}
	name := project.Absolute(dir.Path, start, s.home)
	if dir.Assumed && unix.Access(name+"/.", unix.X_OK) != nil { // a cd on the way would fail
		return ""
	}
	if !strings.Contains(dir.Path, "..") {
		return name
	}
	// After a link, cd takes .. by the text, and env -C by the disk.
	byDisk, _ := s.resolve(name)
	byText, _ := s.resolve(path.Clean(name))
	if byDisk != byText {
		return ""
	}
	return name
}

// A pathList collects the paths of one command line.
type pathList struct {
	*surveyor
	names      []string // in the order of the text
	leads      map[string][]string
	unresolved map[string]bool // in at least one of its uses, since a name may be both quoted and a glob
}

// paths says where the words of a command line lead.
func (s *surveyor) paths(script *shell.Script, start string) (paths []project.Path) {
	list := pathList{surveyor: s, leads: map[string][]string{}, unresolved: map[string]bool{}}
	for _, f := range script.Files {
		if directory := s.workingDirectory(f.Dir, start); directory != "" {
			list.add(f.Path, directory)
		}
	}
	for _, c := range script.Commands {
		if directory := s.workingDirectory(c.Dir, start); directory != "" {
			list.addCommand(c, directory)
		}
	}
	for _, name := range list.names {
		if !list.unresolved[name] {
			paths = append(paths, project.Path{Name: name, Leads: list.leads[name]})
		}
	}
	return paths
}

func (l *pathList) addCommand(c *shell.Command, directory string) {
	for _, word := range c.Args {
		l.add(word, directory)
		if _, value, ok := strings.Cut(word.S, "="); ok {
			l.add(partOf(word, value), directory)
		}
		if file, _, ok := strings.Cut(word.S, "::"); ok { // as pytest names a test
			l.add(partOf(word, file), directory)
		}
	}
	for _, part := range c.Call.Parts {
		if part.Role == programs.OptionValue && part.At > 0 { // as in -o../out
			l.add(partOf(c.Args[part.Arg], part.Text), directory)
		}
	}
}

func (l *pathList) add(word shell.Word, directory string) {
	if word.S == "" || len(word.S) > maxPathLen || !isLiteral(word.S) {
		return
	}
	name := project.Absolute(word.S, directory, l.home)
	if _, listed := l.leads[name]; !listed {
		if len(l.names) == maxPaths {
			return
		}
		l.names = append(l.names, name)
	}
	leads, err := l.follow(word, directory)
	if err != nil {
		l.unresolved[name] = true
	}
	all := l.leads[name]
	for _, lead := range leads {
		if !slices.Contains(all, lead) {
			all = append(all, lead)
		}
	}
	l.leads[name] = all
}

func (s *surveyor) follow(word shell.Word, directory string) ([]string, error) {
	switch {
	case hasLooseTilde(word), word.Expands && strings.Contains(word.S, "{"):
		return nil, errUnresolved
	case word.Expands && strings.ContainsAny(word.S, wildcards):
		return s.glob(word.S, directory)
	}
	var leads []string
	for _, name := range s.readings(word.S, directory) {
		resolved, err := s.resolve(name)
		if err != nil {
			return nil, err
		}
		leads = append(leads, resolved)
	}
	return leads, nil
}

// readings returns the paths that programs take a word for. The system follows a link before it goes up,
// while cd, git, Go and Node drop ".." from the text, starting at the directory as it is named or as it really is.
func (s *surveyor) readings(word, directory string) []string {
	name := project.Absolute(word, directory, s.home)
	if !strings.Contains(word, "..") {
		return []string{name}
	}
	realDirectory, _ := s.resolve(directory)
	return []string{name, path.Clean(name), path.Clean(project.Absolute(word, realDirectory, s.home))}
}
