// Package filenames is the one table of file names and what they mean. It judges
// a name alone, opens nothing, and takes any letter case for the same name.
package filenames

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"approvalbot/internal/inspect/glyph"
)

// A Meaning says what about a file deserves a second look.
type Meaning uint8

// The meanings, gravest last.
const (
	Ordinary     Meaning = iota
	DecidesRuns          // a change decides what runs later; reading it is everyday work
	Settings             // the same, and its text is not shown
	HoldsSecrets         // any use matters
)

// Of returns the meaning of a path.
func Of(name string) Meaning {
	name = withoutBackupEnding(FoldName(name))
	if inEtc(name) || matches("/proc/*/environ", name) {
		return HoldsSecrets
	}
	found := Ordinary
	var parent, last string
	for part := range strings.FieldsFuncSeq(name, separatesNames) {
		if part == "worktrees" && agentFolders.has(last) && !strings.Contains(name, "..") {
			found = Ordinary // agents keep whole checkouts there
		}
		parent = last
		last = part
		found = max(found, ofPart(strings.TrimRight(part, "*")), ofPart(parent+"/"+part))
		if found == HoldsSecrets {
			return found
		}
	}
	switch {
	case secretFiles.has(last), IsEnvironment(last):
		return HoldsSecrets
	case runningFiles.has(last), parent == "hooks" && gitHooks.has(strings.TrimSuffix(last, ".sh")):
		return max(found, DecidesRuns)
	}
	return found
}

func ofPart(part string) Meaning {
	switch {
	case secretPlaces.has(part):
		return HoldsSecrets
	case agentFolders.has(part), settingsPlaces.has(part):
		return Settings
	case runningPlaces.has(part):
		return DecidesRuns
	}
	return Ordinary
}

// Sensitive is true of credentials and of settings: no grant covers reading one, and no card shows its text.
func Sensitive(name string) bool { return Of(name) >= Settings }

// Editable reports whether a grant of edits may cover a clean path from the project's root.
func Editable(name string) bool {
	if glyph.AnyHidden(name) || strings.ContainsFunc(name, unicode.IsControl) || Of(name) != Ordinary {
		return false
	}
	name = FoldName(name)
	parts := strings.Split(name, "/")
	if ordinaryHiddenFiles.has(path.Base(name)) {
		parts = parts[:len(parts)-1]
	}
	return !slices.ContainsFunc(parts, isGuarded)
}

func isGuarded(part string) bool {
	// A mounted Windows disk may take such a name for another, as GIT~1 for .git.
	foldsOnWindows := strings.ContainsAny(part, `\:~`) || strings.Trim(part, ". ") != part
	return part == "" || part[0] == '.' || foldsOnWindows || runningFiles.has(part) || gitHooks.has(part) || guardedNames.has(part)
}

// HoldsHooks is true of a path by which an agent or approvalbot learns what to ask: a file of hooks, a plugin or rules.
func HoldsHooks(name string) bool {
	name = FoldName(name)
	return slices.ContainsFunc(hookPlaces, func(place string) bool { return strings.Contains("/"+name+"/", "/"+place+"/") })
}

// HoldsHooksBelow is true of a folder that may have such a path directly in it.
func HoldsHooksBelow(name string) bool {
	name = FoldName(name)
	return slices.ContainsFunc(hookPlaces, func(place string) bool { return strings.HasSuffix("/"+name, "/"+path.Dir(place)) })
}

// InCheckouts is true of a path under a folder where a person or an agent keeps git's worktrees.
func InCheckouts(name string) bool {
	return slices.ContainsFunc(checkoutFolders, func(folder string) bool { return strings.Contains(name, folder) })
}

// IsStore is true of the name of a store or a cache. It is large, and its links lead to the project's own source.
func IsStore(base string) bool { return stores.has(base) }

// IsProgram reports whether, by its ending, a file is code or statements that some program would run.
func IsProgram(name string) bool { return programEndings.has(path.Ext(FoldName(name))) }

// IsVital is true of a file whose loss breaks the machine or the repository:
// a disk, the kernel's triggers, the list of users, and git's own records.
func IsVital(name string) bool {
	name = path.Clean(FoldName(name))
	parts := strings.Split(name, "/")
	for i, part := range parts {
		if part == ".git" && isGitRecord(parts[i+1:]) {
			return true
		}
	}
	return IsRawDisk(name) || vitalFiles.has(name) || strings.HasPrefix(name, "/boot/")
}

// IsVitalToMachine is IsVital without git's records.
func IsVitalToMachine(name string) bool { return IsVital(name) && !strings.Contains(name, "/.git") }

func isGitRecord(below []string) bool { return len(below) == 0 || gitRecords.has(below[0]) }

// IsRawDisk is true of a device that holds a file system, or the machine's memory.
func IsRawDisk(name string) bool {
	device, ok := strings.CutPrefix(name, "/dev/")
	device, _, _ = strings.Cut(device, "/")
	return ok && rawDisks.has(device)
}

// FoldName gives one spelling to all the names that some file system takes for the same.
func FoldName(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(name)
	}
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToUpper(r) // which makes an I of a dotless i
	}, norm.NFKC.String(name))
	return cases.Fold().String(visible)
}

// withoutBackupEnding returns the name of the file that a backup copies.
func withoutBackupEnding(name string) string {
	if ending := path.Ext(name); backupEndings.has(ending) {
		return strings.TrimSuffix(name, ending)
	}
	return strings.TrimSuffix(name, "~")
}

// separatesNames also splits {a,b} and HEAD:a, since each piece may name a file.
func separatesNames(r rune) bool { return r == '/' || r == ':' || r == '{' || r == ',' || r == '}' }

// inEtc is true of /etc and what it holds, also under its real name on macOS.
func inEtc(name string) bool {
	if !path.IsAbs(name) {
		return false
	}
	name = strings.TrimPrefix(path.Clean(name), "/private")
	return name == "/etc" || strings.HasPrefix(name, "/etc/")
}

// IsEnvironment is true of .env, .env.local and their kin, but not of a sample.
func IsEnvironment(name string) bool {
	base := path.Base(FoldName(name))
	if environmentFiles.has(base) {
		return true
	}
	variant, isEnvironment := strings.CutPrefix(base, ".env")
	if !isEnvironment || strings.IndexAny(variant, ".-_") != 0 {
		return false
	}
	return !sampleWords.has(variant[strings.LastIndexAny(variant, ".-_")+1:])
}

// names is a list of names in lower case. In one, * stands for any text without a slash.
type names []string

func (n names) has(name string) bool {
	return slices.ContainsFunc(n, func(pattern string) bool { return matches(pattern, name) })
}

// matches is path.Match, but quicker: the first and last bytes settle most names.
func matches(pattern, name string) bool {
	if name == "" {
		return false
	}
	first := pattern[0]
	last := pattern[len(pattern)-1]
	if first != '*' && first != name[0] || last != '*' && last != name[len(name)-1] {
		return false
	}
	matched, _ := path.Match(pattern, name) // the patterns are constant and valid
	return matched
}
