package survey

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/shell"
)

const maxPaths = 2048

// hasLooseTilde is true of a leading ~ that the shell leaves alone. Some programs take it for the home, and others do not.
func hasLooseTilde(word shell.Word) bool { return strings.HasPrefix(word.S, "~") && !word.Home }

// isProse is true of a word that is too long for a path, or long and of several lines, as a commit's message is.
func isProse(word string) bool {
	return len(word) >= maxPathLen || len(word) > unix.NAME_MAX && strings.Contains(word, "\n")
}

func literal(text string) shell.Word { return shell.Word{Text: shell.Text{S: text}} }

// partOf returns a piece from inside a word, as a word of its own.
func partOf(word shell.Word, text string) shell.Word {
	return shell.Word{Text: shell.Text{S: text}, Expands: word.Expands}
}

// A pathList collects where the names in a request lead.
type pathList struct {
	*surveyor
	names  []string // in the order of the text
	byName map[string]project.Path

	// onlyDetours leaves out a name that leads where it says. Tasks and scripts
	// have too many words to list, and no grant needs them.
	onlyDetours bool
}

func newPathList(s *surveyor) *pathList {
	return &pathList{surveyor: s, byName: map[string]project.Path{}, onlyDetours: true}
}

func (l *pathList) paths() (paths []project.Path) {
	for _, name := range l.names {
		paths = append(paths, l.byName[name])
	}
	return paths
}

// addSubject adds all that a request itself names.
func (l *pathList) addSubject(subject project.Subject, command *shell.Script) {
	l.onlyDetours = false
	for _, name := range slices.Concat(subject.Files, subject.Named) {
		word := literal(name)
		word.Home = true
		l.add(word, subject.Directory)
	}
	l.addScript(command, subject.Directory)
}

func (l *pathList) addScript(script *shell.Script, start string) {
	for _, f := range script.Files {
		l.add(f.Path, l.workingDirectory(f.Dir, start))
	}
	for _, c := range script.Commands {
		l.addCommand(c, l.workingDirectory(c.Dir, start))
	}
}

func (l *pathList) addCommand(c *shell.Command, directory string) {
	if c.Dir.Elsewhere || c.Call.Has(programs.TakesText) {
		return
	}
	if c.Dir.Path != "" {
		l.add(literal("."), directory)
	}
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
	if name, ok := risk.BranchOrPath(c); ok && !programs.HasHole(name) {
		name = project.Absolute(name, directory, l.home)
		if real, e := l.locate(name); e.err == nil {
			l.put(project.Path{Name: name, Leads: project.Known([]string{real}), Exists: true})
		}
	}
}

func (l *pathList) add(word shell.Word, directory string) {
	name := project.Absolute(word.S, directory, l.home)
	if word.S == "" || name == "" || isProse(word.S) || programs.HasHole(word.S) {
		return
	}
	leads, err := l.follow(word, directory)
	if l.onlyDetours && (err != nil || slices.Equal(leads, []string{path.Clean(name)})) {
		return
	}
	found, listed := l.byName[name]
	earlier, wasKnown := found.Leads.Get()
	switch {
	case listed && !wasKnown: // a name may be both quoted and a glob
	case err != nil:
		found.Leads = project.NotKnown[[]string](project.WhyOf(err, project.Undetermined))
	default:
		for _, lead := range leads {
			earlier = appendNew(earlier, lead)
		}
		found.Leads = project.Known(earlier)
	}
	found.Name = name
	l.put(found)
}

func (l *pathList) put(found project.Path) {
	if _, listed := l.byName[found.Name]; !listed {
		if len(l.names) == maxPaths {
			_ = l.fail(project.TooMany)
			return
		}
		l.names = append(l.names, found.Name)
	}
	l.byName[found.Name] = found
}

func (l *pathList) follow(word shell.Word, directory string) ([]string, error) {
	isGlob := word.Expands && strings.ContainsAny(word.S, wildcards)
	switch {
	case hasLooseTilde(word), word.Expands && strings.Contains(word.S, "{"):
		return nil, project.Computed
	case isGlob && !l.onlyDetours:
		return l.glob(word.S, directory)
	}
	return l.readings(word.S, directory)
}
