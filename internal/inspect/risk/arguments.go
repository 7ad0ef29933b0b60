package risk

import (
	"path"
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/shell"
)

// ofArguments judges each argument that may be a path. In doubt, it is one.
func (l *locator) ofArguments(c *shell.Command) Hints {
	call := &c.Call
	if call.Has(programs.TakesText) {
		return 0
	}
	u := mayChange
	if call.OnlyReads() || c.Name == "cd" {
		u = onlyRead
	}
	var hints Hints
	var option string
	patternFollows := call.Has(programs.PatternFirst) && !slices.ContainsFunc(call.Parts, replacesPattern)
	for _, part := range call.Parts {
		switch {
		case part.Role == programs.Option:
			option = part.Text
		case part.Role == programs.OptionValue && part.Unsure && part.At > 0:
			hints |= l.ofArgument(gluedValue(call.Args[part.Arg]), c, u)
		case part.Role == programs.OptionValue && takesText(call, option, part.Kind):
		case part.Role == programs.Operand && patternFollows:
			patternFollows = false
		case c.Script != nil && part.Text == c.Script.S:
			hints |= l.ofArgument(part.Text, c, onlyRead)
		case part.Role == programs.Operand, part.Role == programs.OptionValue:
			changesIt := u == mayChange && call.Has(programs.TakesPaths|programs.PatternFirst) && part.Role == programs.Operand
			if changesIt || call.Has(programs.ChangesDir) || option == "-C" && part.Role == programs.OptionValue {
				l.noteComputed(part.Text, c.Dir)
			}
			hints |= l.ofArgument(part.Text, c, u)
		}
	}
	return hints
}

// gluedValue guesses the value in an argument whose option is unknown, as in -o=a or -o../a.
func gluedValue(arg string) string {
	if _, value, ok := strings.Cut(arg, "="); ok {
		return value
	}
	return arg[2:]
}

// replacesPattern is true of an option with which the first operand of grep, sed or the like is a file.
func replacesPattern(part programs.Part) bool {
	if part.Role != programs.Option {
		return false
	}
	givesPattern := part.Kind != 0 && slices.Contains([]string{"-e", "--regexp", "--expression", "-f", "--file"}, part.Text)
	return givesPattern || part.Kind.Is(programs.ScriptFile) || part.Text == "--files"
}

// takesText is true of an option whose value is no file that the command uses.
func takesText(call *programs.Call, option string, kind programs.Kind) bool {
	switch option {
	case "--exclude", "--exclude-dir", "--ignore", "--message", "--title", "--body", "--grep", "--jq", "--format", "--pretty", "--delimiter",
		"-path", "-ipath", "-regex":
		return true
	case "-e", "--regexp", "--expression", "-F":
		if call.Has(programs.PatternFirst) {
			return true
		}
	case "-d", "-t": // a delimiter
		if call.OnlyReads() && kind != 0 {
			return true
		}
	}
	return kind.Is(programs.Code | programs.Password)
}

func (l *locator) ofArgument(arg string, c *shell.Command, u use) Hints {
	for _, prefix := range []string{"if=", "of=", "@", "file://"} {
		arg = strings.TrimPrefix(arg, prefix)
	}
	onlyFiles := c.Call.Has(programs.TakesPaths | programs.PatternFirst)
	if arg == "" || strings.HasPrefix(arg, "!") || !onlyFiles && looksLikeText(arg) {
		return 0
	}
	if arg == "-" && c.Call.Has(programs.ChangesDir) && c.Dir == (shell.Dir{}) { // to where an earlier request was
		l.folders = append(l.folders, Anything)
	}
	first := len(l.folders)
	hints := l.judge(arg, c.Dir, u)
	if c.Name == "rm" || c.Name == "mv" && hints.Has(OutsideProject) { // all that lies under it goes too
		for _, folder := range l.folders[first:] {
			l.folders = append(l.folders, folderPattern(folder+"/*"))
		}
	}
	if _, file, uploads := strings.Cut(arg, "=@"); uploads {
		hints |= l.judge(file, c.Dir, u)
	}
	return hints
}

// looksLikeText is true of URLs, their routes, patterns and prose. A word that climbs with ".." is none of them.
func looksLikeText(arg string) bool {
	if strings.HasPrefix(arg, "../") || strings.Contains(arg, "/../") && !strings.Contains(arg, "\n") {
		return false
	}
	if path.IsAbs(arg) {
		top, _, _ := strings.Cut(arg[1:], "/")
		isRoute := slices.Contains([]string{"api", "v1", "v2", "v3", "graphql", "repos", "orgs", "health", "healthz"}, top)
		return isRoute || strings.ContainsAny(top, " \n^$|\\()<>")
	}
	if strings.HasPrefix(arg, "~/") || strings.HasPrefix(arg, "./") || startsWithExpansion(arg) {
		return false
	}
	first, _, _ := strings.Cut(arg, "/")
	return strings.Contains(arg, "://") || strings.Contains(arg, "\n") || strings.Count(first, " ") > 1 || first == arg && strings.Contains(arg, " ")
}
