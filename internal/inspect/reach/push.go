package reach

import (
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/shell"
)

// OnlyPushes reports whether all that a command publishes is a plain push, of a branch to its namesake.
func OnlyPushes(script *shell.Script) bool {
	for _, c := range script.Commands {
		if len(c.Foreign) > 0 || c.Call.Effects()&programs.Publishes != 0 && !isPlainPush(c) {
			return false
		}
	}
	return len(script.Unparsed) == 0
}

func isPlainPush(c *shell.Command) bool {
	if c.Name != "git" || len(c.Args) < 2 || c.Args[1].S != "push" {
		return false
	}
	return !slices.ContainsFunc(c.Args[2:], func(word shell.Word) bool {
		isHarmless := slices.Contains([]string{"-u", "--set-upstream", "-q", "--quiet", "-v", "--verbose"}, word.S)
		return !isHarmless && (word.IsComputed() || strings.HasPrefix(word.S, "-") || strings.ContainsAny(word.S, ":+"))
	})
}
