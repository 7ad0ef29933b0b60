package survey

import (
	"path"
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
)

// maxChanges bounds what is remembered of a request's writes. Past it, any file may change.
const maxChanges = 512

// A change is a write that part of a request may make, before a later part runs a file.
type change struct {
	pattern string // for the real path, or for the base name if it has no slash
	below   bool   // also for whatever lies under a match
	code    string // or else code in another language, which may write any file that it names
}

var anyChange = change{pattern: "*"}

// changeAt returns the write to the file that a word names.
func (t *trail) changeAt(word shell.Word, directory string) change {
	if word.IsComputed() {
		asGlob := strings.NewReplacer("{", "[", "}", "]", string([]byte{shell.Hole}), "*")
		return change{pattern: widened(asGlob.Replace(path.Base(word.S)))}
	}
	resolved := path.Base(word.S)
	if !isProse(word.S) {
		if real, err := t.resolve(project.Absolute(word.S, directory, t.home)); err == nil {
			resolved = real
		}
	}
	return change{pattern: strings.NewReplacer(`\`, `\\`, "[", `\[`, "*", `\*`, "?", `\?`).Replace(resolved)}
}

// mayChange reports whether an earlier part of the request may write a file. Case is ignored, as some disks do.
func (t *trail) mayChange(file project.Pin) bool {
	real := strings.ToLower(file.Real)
	base := strings.ToLower(path.Base(file.Name))
	return len(t.changes) > maxChanges || slices.ContainsFunc(t.changes, func(c change) bool {
		pattern := strings.ToLower(c.pattern)
		switch {
		case c.code != "":
			return strings.Contains(c.code, base)
		case !strings.Contains(pattern, "/"):
			return matches(pattern, base)
		}
		return matches(pattern, real) || c.below && project.Within(real, pattern)
	})
}

func matches(pattern, name string) bool {
	matched, _ := path.Match(pattern, name) // the patterns are well formed
	return matched
}

// noteChanges records the files that a command may write.
func (t *trail) noteChanges(c *shell.Command, directory string) {
	switch {
	case len(t.changes) > maxChanges, keepsContents(c):
		return
	case replacesFiles(c):
		t.changes = append(t.changes, anyChange)
		return
	}
	for _, code := range c.Foreign {
		t.changes = append(t.changes, change{code: strings.ToLower(code.S)})
	}
	copiesTrees := slices.Contains([]string{"cp", "mv", "ln", "install", "rsync", "scp"}, c.Name)
	namesFiles := c.Call.Has(programs.TakesPaths|programs.PatternFirst) || copiesTrees
	for _, part := range c.Call.Parts {
		word := c.Args[part.Arg]
		isScript := c.Script != nil && word.S == c.Script.S
		if part.Role == programs.Option || isScript || word.IsComputed() && !namesFiles {
			continue
		}
		word.S = strings.TrimPrefix(part.Text, "of=")
		folder, emptiesFolder := strings.CutSuffix(word.S, "/*")
		emptiesFolder = emptiesFolder && c.Name == "rm" && directory != "" && !programs.HasHole(folder) && !strings.ContainsAny(folder, "*?[{")
		if emptiesFolder {
			word = literal(folder + "/")
		}
		written := t.changeAt(word, directory)
		written.below = copiesTrees || emptiesFolder
		t.changes = append(t.changes, written)
	}
}

// keepsContents is true of a command that writes to no file, though it may remove one.
func keepsContents(c *shell.Command) bool {
	if args := c.Call.Args; c.Name == "git" && len(args) > 1 {
		startsBranch := len(args) == 4 && slices.Contains([]string{"checkout -b", "switch -c"}, args[1]+" "+args[2])
		return startsBranch || c.Call.OnlyReads() || slices.Equal(args[1:], []string{"stash", "list"}) ||
			slices.Contains([]string{"add", "commit", "push", "fetch", "tag", "branch"}, args[1])
	}
	return c.Call.OnlyReads() || c.Call.Has(programs.TakesText|programs.ChangesDir) || c.Name == "chmod" || c.Name == "mkdir"
}

// replacesFiles reports whether a command may write files that it does not name.
func replacesFiles(c *shell.Command) bool {
	var verbs []string
	switch c.Name {
	case "patch", "tar", "unzip", "7z", "cpio", "cmake", "configure":
		return true
	case "git", "gh", "glab", "hg", "svn", "jj":
		verbs = []string{
			"checkout", "co", "switch", "pull", "merge", "rebase", "reset", "restore", "stash", "apply", "am", "cherry-pick", "revert",
			"clone", "update", "up", "bisect", "submodule", "worktree",
		}
	case "npm", "pnpm", "yarn", "bun":
		verbs = []string{"pkg", "set-script", "init", "create", "config", "set"}
	}
	return slices.ContainsFunc(c.Args[1:], func(word shell.Word) bool { return slices.Contains(verbs, word.S) })
}
