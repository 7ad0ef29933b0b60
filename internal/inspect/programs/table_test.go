package programs

import (
	"strings"
	"testing"
)

func TestTableIsSound(t *testing.T) {
	checkEntries(t, "the table", append(everyday(), occasional()...))
}

// checkEntries looks for slips that would silently disable a part of an entry.
func checkEntries(t *testing.T, owner string, entries []Program) {
	t.Helper()
	seen := map[string]bool{}
	for _, entry := range entries {
		if len(entry.Names) == 0 {
			t.Fatalf("%s has an entry with no name", owner)
		}
		for _, name := range entry.Names {
			if seen[name] {
				t.Errorf("%s lists %q twice", owner, name)
			}
			if name == "" || strings.ContainsAny(name, " /") {
				t.Errorf("%s lists %q, which is no name", owner, name)
			}
			seen[name] = true
		}
		where := owner + " > " + entry.Names[0]
		for name, kind := range entry.Options {
			if !strings.HasPrefix(name, "-") || strings.ContainsAny(name, " =") {
				t.Errorf("%s lists %q, which is no option", where, name)
			}
			if kind == 0 || kind.Is(Glued|Detached|Optional) && !kind.takesValue() {
				t.Errorf("%s does not say what %s takes", where, name)
			}
		}
		for _, rule := range entry.Rules {
			if rule.Earns == 0 {
				t.Errorf("%s has a rule that earns nothing", where)
			}
		}
		checkEntries(t, where, entry.Verbs)
	}
}

func TestLookup(t *testing.T) {
	for command, want := range map[string]string{
		"git": "git", "/usr/bin/git": "git", "python3.12": "python", "mkfs.ext4": "mkfs",
		"git2": "", "rm.bak": "", "git/": "", "": "",
	} {
		got := ""
		if names := Lookup(command).Names; len(names) > 0 {
			got = names[0]
		}
		if got != want {
			t.Errorf("Lookup(%q) is the entry of %q, want %q", command, got, want)
		}
	}
}

// A hook that reads a command builds the table once, so this is a part of its start-up.
func BenchmarkTable(b *testing.B) {
	for name, half := range map[string]func() []Program{"everyday": everyday, "occasional": occasional} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				indexByName(half())
			}
		})
	}
}
