package tasks

import (
	"slices"
	"strings"

	"approvalbot/internal/inspect/shell"
)

// otherRequest knows the runners whose files are not read, so that a card can say so.
func otherRequest(command *shell.Command) (request, bool) {
	has := func(words ...string) bool {
		return slices.ContainsFunc(command.Args[1:], func(word shell.Word) bool { return slices.Contains(words, word.S) })
	}
	runs := false
	switch command.Name {
	case "just", "task", "turbo", "nx", "rake", "npm-run-all", "run-s", "run-p":
		runs = !has("--help", "-h", "--version", "--list", "--list-all", "--tasks")
	case "mise", "lerna":
		runs = has("run")
	case "deno":
		runs = has("task")
	case "node":
		runs = len(command.Args) > 1 && (command.Args[1].S == "--run" || strings.HasPrefix(command.Args[1].S, "--run="))
	}
	return request{unsure: true}, runs
}

// listedScripts returns the scripts that a helper such as npm-run-all runs,
// and whether the command runs none but those. It returns false for any other program.
func listedScripts(command *shell.Command, defined []string) (names []string, complete, ok bool) {
	if !isOneOf(command.Name, "npm-run-all", "run-s", "run-p", "concurrently") {
		return nil, false, false
	}
	complete = true
	for _, word := range command.Args[1:] {
		pattern := word.S
		if strings.HasPrefix(pattern, "-") {
			if !isOneOf(pattern,
				"-s", "-p", "-l", "-c", "-k", "-r", "--serial", "--sequential", "--parallel", "--silent", "--print-label",
				"--continue-on-error", "--race", "--kill-others", "--kill-others-on-fail",
			) {
				return names, false, true
			}
			continue
		}
		isScript := true
		if command.Name == "concurrently" {
			pattern, isScript = strings.CutPrefix(pattern, "npm:")
		}
		before := len(names)
		for _, name := range defined {
			if isScript && matchesScript(pattern, name, command.Name == "concurrently") {
				names = append(names, name)
			}
		}
		if len(names) > maxSteps {
			return names[:maxSteps], false, true
		}
		complete = complete && len(names) > before
	}
	return names, complete, true
}

// matchesScript matches a name, or a pattern that ends in a star. One star stops at a colon, unless it is greedy.
func matchesScript(pattern, name string, greedy bool) bool {
	prefix, starred := strings.CutSuffix(pattern, "*")
	if !starred {
		return pattern == name
	}
	if group, double := strings.CutSuffix(prefix, ":*"); double && !greedy {
		return strings.HasPrefix(name, group+":")
	}
	rest, matches := strings.CutPrefix(name, prefix)
	return matches && (greedy || !strings.Contains(rest, ":"))
}
