package programs

import (
	"slices"
	"strings"
	"sync"
)

// table lists every entry. It is built on first use, so that a hook's start-up pays nothing for it.
func table() []Program {
	return slices.Concat(backups(), clusters(), disks(), forges(), hosting(), infrastructure(),
		migrations(), queues(), releases(), storage(), versionControl(),
		builtins(), cloud(), containers(), credentials(), databases(), files(), filters(), git(),
		interpreters(), network(), packages(), system(), terminals(), commandRunners(), wrappers())
}

var index = sync.OnceValue(func() map[string]*Program {
	entries := table()
	byName := make(map[string]*Program, 2*len(entries))
	for i := range entries {
		entry := &entries[i]
		if entry.takesPassword() {
			entry.Traits |= Client
		}
		for _, name := range entry.Names {
			byName[name] = entry
		}
	}
	return byName
})

// unknown is the entry of every program that the table lacks.
var unknown Program

// Lookup returns the entry of the program that a name or a path stands for. For an
// unknown program the entry is empty, never nil. Callers must not change it.
func Lookup(command string) *Program {
	name := command[strings.LastIndexByte(command, '/')+1:]
	byName := index()
	if entry, ok := byName[name]; ok {
		return entry
	}
	if stem := trimVersion(name); stem != name {
		if entry, ok := byName[stem]; ok && entry.Has(Versioned) {
			return entry
		}
	}
	if stem, _, dotted := strings.Cut(name, "."); dotted {
		if entry, ok := byName[stem]; ok && entry.Has(Suffixed) {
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
