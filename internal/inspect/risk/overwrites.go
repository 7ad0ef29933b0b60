package risk

import (
	"path"
	"slices"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/shell"
)

// truncatesItsInput is true where a pipeline reads a file that its own redirect empties first, as in cat a > a.
func truncatesItsInput(s *shell.Script) bool {
	type use struct {
		pipeline int
		name     string
	}
	truncated := map[use]bool{}
	for _, f := range s.Files {
		if f.Truncated && !harmlessDevice(f.Path.S) && !f.Path.IsComputed() {
			truncated[use{f.Pipeline, path.Clean(f.Path.S)}] = true
		}
	}
	if len(truncated) == 0 {
		return false
	}
	for _, f := range s.Files {
		if !f.Written && truncated[use{f.Pipeline, path.Clean(f.Path.S)}] {
			return true
		}
	}
	for _, c := range s.Commands {
		for _, part := range c.Call.Parts {
			readsFiles := c.Call.Has(programs.TakesPaths | programs.PatternFirst)
			if readsFiles && part.Role == programs.Operand && truncated[use{c.Pipeline, path.Clean(part.Text)}] {
				return true
			}
		}
	}
	return false
}

// IsListed reports whether a word is nothing but a name that a listing of files gave, so that a file of that name exists.
func IsListed(s *shell.Script, word shell.Word) bool {
	buildsName := func(a shell.Assign) bool { return len(a.Value.S) > 1 && programs.HasHole(a.Value.S) }
	if len(word.S) != 1 || slices.ContainsFunc(s.Assigns, buildsName) {
		return false
	}
	for fill := range word.Fills() {
		feeds := s.Reaching(fill.From)
		return slices.ContainsFunc(s.Commands, func(c *shell.Command) bool {
			lists := slices.Contains([]string{"ls", "find", "fd"}, c.Name) || programs.AnyMatches(c.Call.Args, "--name-only", "ls-files")
			return lists && feeds[c.Output]
		})
	}
	return false
}

// BranchOrPath returns the lone operand of git checkout, as a path from the command's directory.
// If that path exists, its edits may be discarded.
func BranchOrPath(c *shell.Command) (name string, ok bool) {
	if c.Name != "git" || len(c.Call.Verbs) == 0 || c.Call.Verbs[0].Names[0] != "checkout" {
		return "", false
	}
	var option string
	var operands []string
	folder := "."
	for _, part := range c.Call.Parts {
		switch {
		case part.Role == programs.Option && (part.Text == "-b" || part.Text == "--orphan"):
			return "", false
		case part.Role == programs.Option:
			option = part.Text
		case part.Role == programs.OptionValue && option == "-C":
			folder = part.Text
		case part.Role == programs.Operand:
			operands = append(operands, part.Text)
		}
	}
	if len(operands) != 1 {
		return "", false
	}
	return path.Join(folder, operands[0]), true
}
