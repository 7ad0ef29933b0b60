package risk

import (
	"path"
	"strings"

	"approvalbot/internal/inspect/filenames"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
)

// OfPath judges a file that may be changed: by its name, and by where the context says that it leads.
func OfPath(name string, place Place) Hints {
	return newLocator(place).judge(name, shell.Dir{}, mayChange)
}

// OfRead is OfPath for a file that is only read.
func OfRead(name string, place Place) Hints {
	return newLocator(place).judge(name, shell.Dir{}, onlyRead)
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
	tools []string            // the programs that the project has installed
	leads map[string][]string // the real paths that the client found, by absolute name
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
	if len(context.Paths)+len(context.Files) > 0 {
		l.leads = map[string][]string{}
	}
	for _, p := range context.Paths {
		l.leads[p.Name] = p.Leads
	}
	for _, f := range context.Files {
		if name := project.Absolute(f.Name, l.named, l.home); name != "" && f.Real != "" {
			l.leads[name] = []string{f.Real}
		}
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
		leaves := strings.HasPrefix(word, "~") || project.Within(path.Clean(word), "..") || strings.HasPrefix(dir.Path, "~")
		return when(leaves, OutsideProject) | ofSecrecy(word, u, leaves)
	}
	var hints Hints
	for _, real := range l.places(name, l.absolute(word, dir, l.named)) {
		outside := l.outside(real)
		hints |= when(outside, OutsideProject) | ofSecrecy(real, u, outside) | ofSecrecy(path.Clean(word), u, outside)
	}
	return hints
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
		if leads := l.leads[name]; len(leads) > 0 {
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
