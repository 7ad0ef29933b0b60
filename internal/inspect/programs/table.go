package programs

import (
	"slices"
	"strings"
	"sync"
)

// The table has two halves, each built on first use. Most commands name only everyday
// programs, so a hook's start-up seldom pays for the larger half.
var (
	everydayIndex   = sync.OnceValue(func() map[string]*Program { return indexByName(everyday()) })
	occasionalIndex = sync.OnceValue(func() map[string]*Program { return indexByName(occasional()) })
)

func everyday() []Program {
	return slices.Concat(builtins(), developerTools(), files(), filters(), git(), interpreters(), packages(), wrappers())
}

func occasional() []Program {
	return slices.Concat(agents(), backups(), cloud(), clusters(), commandRunners(), containers(), credentials(), databases(),
		disks(), forges(), hosting(), infrastructure(), migrations(), network(), queues(),
		releases(), storage(), system(), terminals(), versionControl())
}

func indexByName(entries []Program) map[string]*Program {
	byName := make(map[string]*Program, 2*len(entries))
	for i := range entries {
		entry := &entries[i]
		if entry.takesPassword() {
			entry.Traits |= Client
		}
		for _, name := range entry.Names {
			byName[name] = entry
			byName[strings.ToLower(name)] = entry
		}
	}
	return byName
}

func entryNamed(name string) (*Program, bool) {
	if entry, ok := everydayIndex()[name]; ok {
		return entry, true
	}
	entry, ok := occasionalIndex()[name]
	return entry, ok
}

// unknown is the entry of every program that the table lacks.
var unknown Program

// Lookup returns the entry of the program that a name or a path stands for. For an
// unknown program the entry is empty, never nil. Callers must not change it.
// RM is rm, as it is on macOS, and so is ${Q}rm. Neither is one of the shell's own commands.
func Lookup(command string) *Program {
	name := command[strings.LastIndexByte(command, '/')+1:]
	if scope, ok := strings.CutSuffix(command, "/cli"); ok && strings.HasPrefix(scope, "@") { // a package, such as @railway/cli
		name = scope[1:]
	}
	plain := name
	for plain != "" && plain[0] == Hole {
		plain = plain[1:]
	}
	plain = strings.ToLower(plain)
	entry := entryOfStem(plain)
	if plain != name && entry.Has(InShell|ChangesDir|MayChangeDir) {
		return &unknown
	}
	return entry
}

// entryOfStem also finds a name that ends in a version or a type.
func entryOfStem(name string) *Program {
	name, _, _ = strings.Cut(name, "@") // as in vercel@latest
	if entry, ok := entryNamed(name); ok {
		return entry
	}
	if stem := trimVersion(name); stem != name {
		if entry, ok := entryNamed(stem); ok && entry.Has(Versioned) {
			return entry
		}
	}
	if stem, _, dotted := strings.Cut(name, "."); dotted {
		if entry, ok := entryNamed(stem); ok && entry.Has(Suffixed) {
			return entry
		}
	}
	return &unknown
}

func trimVersion(name string) string {
	return strings.TrimRightFunc(name, func(r rune) bool { return r == '.' || '0' <= r && r <= '9' })
}

// IsShell is true of the programs that read shell text.
func IsShell(command string) bool { return Lookup(command).Runs == Shell }

func (p *Program) takesPassword() bool {
	for _, kind := range p.Options {
		if kind.Is(Secret) {
			return true
		}
	}
	if p.Passwords != nil || p.Has(InlineLogin|Formats) {
		return true
	}
	return slices.ContainsFunc(p.Verbs, func(verb Verb) bool { return verb.takesPassword() })
}
