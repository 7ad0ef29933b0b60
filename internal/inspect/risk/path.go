package risk

import (
	"path"
	"strings"
	"unicode/utf8"

	"approvalbot/internal/inspect/filenames"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
)

// OfPath judges a file that may be changed: by its name, and by where the context says that it leads.
func OfPath(name string, place Place) Findings { return ofFile(name, place, mayChange) }

// OfRead is OfPath for a file that is only read.
func OfRead(name string, place Place) Findings { return ofFile(name, place, onlyRead) }

func ofFile(name string, place Place, u use) Findings {
	l := newLocator(place)
	hints := l.judge(name, shell.Dir{}, u)
	return Findings{Hints: hints, Folders: l.folders}
}

// A use is what happens to a file.
type use uint8

const (
	mayChange use = iota
	onlyRead
)

// A locator judges the paths of one place. It opens nothing.
type locator struct {
	named string // the directory, as the request names it
	real  string // where that leads
	root  string // what lies under it is inside the project
	home  string
	tools []string                // the programs that the project has installed
	paths map[string]project.Path // that the client found, by absolute name

	folders []string // that have been judged so far
}

func newLocator(place Place) *locator {
	context := &place.Context
	l := &locator{named: place.Directory, real: place.Directory, root: context.Root, home: context.Home, tools: context.Tools}
	if context.Directory != "" && !project.Within(path.Clean(l.named), l.root) {
		l.real = context.Directory
	}
	if l.root == "" && l.real != "" {
		l.root = path.Clean(l.real)
	}
	if len(context.Paths) > 0 {
		l.paths = make(map[string]project.Path, len(context.Paths))
	}
	for _, p := range context.Paths {
		l.paths[p.Name] = p
	}
	return l
}

// judge gives the hints of a word that names a file in dir.
func (l *locator) judge(word string, dir shell.Dir, u use) Hints {
	if dir.Elsewhere || startsWithExpansion(word) {
		return ofSecrecy(word, u, true)
	}
	name := l.absolute(word, dir, l.real)
	if name == "" {
		if u == mayChange || strings.HasPrefix(word, "~") {
			l.folders = append(l.folders, Anything)
		}
		leaves := strings.HasPrefix(word, "~") || project.Within(path.Clean(word), "..") || strings.HasPrefix(dir.Path, "~")
		return when(leaves, OutsideProject) | ofSecrecy(word, u, leaves)
	}
	var hints Hints
	asNamed := l.absolute(word, dir, l.named)
	l.folders = append(l.folders, folderPattern(asNamed))
	for _, real := range l.places(name, asNamed) {
		l.folders = append(l.folders, folderPattern(real))
		outside := l.outside(real)
		hints |= when(outside, OutsideProject) | ofSecrecy(real, u, outside) | ofSecrecy(path.Clean(word), u, outside)
	}
	return hints
}

// folderPattern cleans a path, and ends it at the first part that a shell computes, with a star from that point on.
func folderPattern(name string) string {
	at := strings.IndexAny(name, "*?[{")
	if hole := strings.IndexByte(name, shell.Hole); hole >= 0 && (at < 0 || hole < at) {
		at = hole
	}
	if at < 0 {
		return path.Clean(name)
	}
	if strings.Contains(name[at:], "../") {
		return Anything
	}
	rest := name[at+1:]
	if name[at] == '*' && !strings.ContainsAny(rest, "/*?[{") && utf8.ValidString(rest) {
		return path.Clean(name) // an ending, as in *.md, keeps it from most folders
	}
	return path.Clean(name[:at] + "*")
}

// noteComputed records that a word which surely names a file starts with an expansion.
func (l *locator) noteComputed(word string, dir shell.Dir) {
	if startsWithExpansion(word) && !dir.Elsewhere {
		l.folders = append(l.folders, Anything)
	}
}

func startsWithExpansion(word string) bool { return word != "" && word[0] == shell.Hole }

func ofSecrecy(name string, u use, outside bool) Hints {
	least := filenames.DecidesRuns
	if u == onlyRead && outside {
		least = filenames.Settings
	} else if u == onlyRead {
		least = filenames.HoldsSecrets
	}
	return when(filenames.Of(name) >= least, SensitivePath)
}

// absolute returns what a word names in a script that starts in a directory, or "" if that is not known.
func (l *locator) absolute(word string, dir shell.Dir, start string) string {
	if dir.Unknown {
		return project.Absolute(word, "", l.home)
	}
	return project.Absolute(word, project.Absolute(dir.Path, start, l.home), l.home)
}

// places returns where a path leads, given its name from the real directory and from the named one.
func (l *locator) places(fromReal, fromNamed string) []string {
	if harmlessDevice(fromReal) {
		return []string{fromReal} // the client's own /dev/stdout is not the command's
	}
	for _, name := range []string{fromReal, fromNamed} {
		if leads, known := l.paths[name].Leads.Get(); known {
			return leads
		}
	}
	name := path.Clean(fromReal)
	if l.named != l.real && project.Within(name, l.named) && !project.Within(name, l.real) {
		name = path.Join(l.real, name[len(l.named):])
	}
	return []string{name}
}

func (l *locator) outside(name string) bool {
	switch {
	case project.Within(name, l.root), harmlessDevice(name):
		return false
	case project.Within(name, l.home) && l.home != "/": // even a home in a temporary folder
		return true
	}
	return !temporary(name)
}

// temporary is true of the system's temporary folders, also under their real names on macOS.
func temporary(name string) bool {
	name = strings.TrimPrefix(name, "/private")
	return project.Within(name, "/tmp") || project.Within(name, "/var/tmp") || project.Within(name, "/var/folders")
}

func harmlessDevice(name string) bool {
	switch name {
	case "/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/tty", "/dev/zero", "/dev/random", "/dev/urandom":
		return true
	}
	return path.Dir(name) == "/dev/fd"
}
