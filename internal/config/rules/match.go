package rules

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"approvalbot/internal/inspect/filenames"
	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/ruling"
)

// A Match says whether a rule is about something.
type Match int

// The matches.
const (
	No    Match = iota
	Maybe       // it depends on a value that is not known
	Yes
)

// OfTool matches the name that an agent gives a tool.
func (r Rule) OfTool(name string) Match {
	for _, pattern := range r.Tools {
		if name != "" && programs.AnyMatches([]string{strings.ToLower(name)}, pattern, splitEarly(pattern)) {
			return Yes
		}
	}
	return No
}

// splitEarly spells mcp__my_shop__* as mcp__my__shop_*. OpenCode does not say where a server's name ends, so we name its tools that way.
func splitEarly(pattern string) string {
	rest, isMCP := strings.CutPrefix(pattern, "mcp__")
	if !isMCP || strings.HasPrefix(rest, "*") {
		return pattern
	}
	return "mcp__" + strings.Replace(strings.Replace(rest, "__", "_", 1), "_", "__", 1)
}

// OfCommand returns what matches rules to a program with its arguments: as they are typed, and as the table of programs splits them, as -rf into -r and -f.
func OfCommand(args []string) func(Rule) Match {
	parts := sync.OnceValue(func() []string { return partsOf(args) })
	return func(r Rule) (best Match) {
		for _, pattern := range r.Commands {
			if r.namesProgram(pattern[0], args[0]) {
				best = max(best, inOrder(pattern[1:], args[1:]), inOrder(partsOf(pattern), parts()))
			}
		}
		return best
	}
}

// namesProgram takes any file of that name for the program, except where that would lift the guard.
func (r Rule) namesProgram(pattern, program string) bool {
	if r.Then != ruling.Pass {
		return programs.AnyMatches([]string{strings.ToLower(path.Base(program))}, strings.ToLower(path.Base(pattern)))
	}
	if strings.Contains(pattern, "/") || path.Ext(pattern) != "" { // a script
		return programs.AnyMatches([]string{path.Clean(program)}, path.Clean(pattern))
	}
	return programs.AnyMatches([]string{program}, pattern, "/bin/"+pattern, "/usr/*bin/"+pattern, "/opt/homebrew/bin/"+pattern)
}

func partsOf(args []string) (texts []string) {
	call := programs.Match(args)
	for _, part := range call.Parts {
		texts = append(texts, part.Text)
	}
	return append(texts, args[call.End:]...)
}

// inOrder reports whether the patterns are among the words, in that order. A word that is computed may be any but the first.
func inOrder(patterns, words []string) Match {
	surely, maybe := 0, 0
	for _, word := range words {
		fits := func(i int) bool { return i < len(patterns) && programs.AnyMatches([]string{word}, patterns[i]) }
		if fits(surely) {
			surely++
		}
		if fits(maybe) || 0 < maybe && maybe < len(patterns) && programs.HasHole(word) {
			maybe++
		}
	}
	switch len(patterns) {
	case surely:
		return Yes
	case maybe:
		return Maybe
	}
	return No
}

// A Place is where the paths of the user's own rules start.
type Place struct{ Root, Home string }

// OfPath matches a clean path. A pattern with no slash inside matches at any depth, and one that matches a folder, all under it.
func (r Rule) OfPath(name string, place Place) (best Match) {
	for _, pattern := range r.Paths {
		start := cmp.Or(r.Folder, place.Root)
		isAnchored := strings.Contains(strings.TrimSuffix(pattern, "/"), "/")
		switch {
		case strings.HasPrefix(pattern, "~/"):
			start = place.Home
			pattern = pattern[1:]
		case !isAnchored:
			pattern = "**/" + pattern
		case path.IsAbs(pattern) && r.matchesFolders(pattern, name): // else it starts at the project's root, as in .gitignore
			return Yes
		}
		switch {
		case project.Within(name, start) && r.matchesFolders(pattern, strings.TrimPrefix(name, start)):
			return Yes
		case !path.IsAbs(name) && r.matchesFolders("**/"+pattern, name):
			best = Maybe
		}
	}
	return best
}

// matchesFolders reports whether a pattern matches a path, or one of the folders above it.
func (r Rule) matchesFolders(pattern, name string) bool {
	if r.Then != ruling.Pass { // on macOS, Shop and shop are one folder
		pattern = filenames.FoldName(pattern)
		name = filenames.FoldName(name)
	}
	names := folders(name)
	reached := []int{0} // how many of the names the pieces so far can take
	for _, piece := range folders(pattern) {
		var next []int
		for taken := reached[0]; piece == "**" && taken <= len(names); taken++ {
			next = append(next, taken)
		}
		for _, taken := range reached {
			if piece != "**" && taken < len(names) && matchesName(piece, names[taken]) {
				next = append(next, taken+1)
			}
		}
		if len(next) == 0 {
			return false
		}
		reached = next
	}
	return true
}

func matchesName(pattern, name string) bool {
	matched, _ := path.Match(pattern, name) // Parse has checked the pattern
	return matched || pattern == name       // as for a folder named [id]
}

func folders(name string) []string {
	return slices.DeleteFunc(strings.Split(name, "/"), func(piece string) bool { return piece == "" || piece == "." })
}
