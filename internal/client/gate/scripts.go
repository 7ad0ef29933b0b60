package gate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/shell"
)

// scripts names the files that a command may read as code. In doubt it names
// more, since a needless pin costs at most a second ask.
func scripts(s *shell.Script, c *shell.Command) []string {
	names := slices.Concat(optionScripts(c), operandScripts(c))
	if c.Call.Program.Runs == programs.Shell && c.Script == nil {
		for _, f := range s.Files {
			if !f.Written && isFile(f.Path.S) {
				names = append(names, f.Path.S)
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "/dev/stdin" })
}

// optionScripts names the files that are given with -f or its like.
func optionScripts(c *shell.Command) (names []string) {
	for _, part := range c.Call.Parts {
		if part.Role == programs.OptionValue && part.Kind.Is(programs.ScriptFile) {
			names = append(names, part.Text)
		}
	}
	return names
}

// operandScripts names an interpreter's script. Each has its own options that take
// a value, so every argument counts, up to a file that cannot be such a value.
func operandScripts(c *shell.Command) (names []string) {
	if c.Script == nil {
		return nil
	}
	args := c.Call.Args
	runs := c.Call.Program.Runs
	isShell := runs == programs.Shell || runs == programs.Source
	names = append(names, c.Script.S)
	reached := false
	for i := 1; i < len(args); i++ {
		reached = reached || &c.Args[i] == c.Script
		name := args[i]
		if strings.HasPrefix(name, "-") {
			_, name, _ = strings.Cut(name, "=")
		}
		found := slices.DeleteFunc(meanings(name, isShell), func(path string) bool { return !isFile(path) })
		names = append(names, found...)
		cannotBeValue := len(found) > 0 && !strings.HasPrefix(args[i-1], "--")
		if reached && (isShell || cannotBeValue) {
			break
		}
	}
	return names
}

// meanings lists where a shell, or another interpreter, looks for a script.
func meanings(name string, isShell bool) []string {
	paths := []string{name}
	switch {
	case name == "":
	case !isShell:
		paths = append(paths, name+".js", name+"/index.js", name+"/__main__.py")
	case !strings.Contains(name, "/"):
		for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
