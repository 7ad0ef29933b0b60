package programs

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// maxVerbs is how many leading operands of an unknown program may be verbs, as in "tool db user delete".
const maxVerbs = 3

// verbsBeforeName are followed by a name, which may be any word, as in "tool open remove-old-yaml".
const verbsBeforeName = "add|new|open|close|capture|attach|switch|checkout|cd|cat|read|print|edit|rename|path|wait|watch|tail|send|click|fill|type|generate|g"

// guessedEffects judges a call that the table says nothing about, by the words that most tools share.
func (c *Call) guessedEffects() Effects {
	count := c.possibleVerbs()
	if count == 0 {
		return 0
	}
	effects := c.effectsOfVerbs(count)
	if c.Program == &unknown {
		effects |= c.effectsOfUnknown()
	}
	if effects != 0 && c.rehearses() {
		return 0
	}
	return effects
}

// effectsOfUnknown judges a program that the table lacks by its options, its devices and its name, as in drop-db.sh.
func (c *Call) effectsOfUnknown() Effects {
	erasing := []string{"--delete", "--delete-all", "--destroy", "--drop", "--erase", "--purge", "--wipe",
		"--overwrite", "--clobber", "--replace-all", "--force-reset", "--accept-data-loss", "--uninstall*"}
	scaffolds := matchesAny(c.Args[0], []string{"create-*", "*degit"}) || c.saysAny("new|init|create|generate|scaffold")
	if c.hasNamed(erasing) || scaffolds && c.hasNamed([]string{"--force"}) || namesRawDisk(c) {
		return Destructive
	}
	if !strings.ContainsAny(c.Args[0], "./") {
		return 0 // only a script is named for what it does
	}
	name, _, _ := strings.Cut(path.Base(c.Args[0]), ".")
	effects, _ := judgeVerb(name, 0)
	if verb, ok := c.FirstOperand(); ok {
		if _, harmless := judgeVerb(verb.Text, effects); harmless {
			return 0
		}
	}
	return effects
}

// possibleVerbs says how many of the leading operands may be verbs that the table lacks.
func (c *Call) possibleVerbs() int {
	const operandsAreData = Develops | TakesPaths | TakesText | PatternFirst | Dials | Queries | Relays | SetsVariables | PrintsVariables
	entry := c.Innermost()
	switch {
	case c.Wraps != nil, c.HasOption(Inert), c.Has(operandsAreData), entry.Earns&Reads != 0, searchesByName(c.Args[0]):
		return 0
	case len(c.Verbs) > 0:
		if slices.Contains(entry.Names, "run") {
			return 1 // the name of a task
		}
		return 0
	case entry.Verbs != nil:
		return 1
	case entry.Rules != nil, entry.Runs != Nothing:
		return 0
	}
	return maxVerbs
}

// searchesByName is true of programs whose operands name the tests, pages, users or processes to find, as in "jest reset".
func searchesByName(command string) bool {
	switch path.Base(command) {
	case "jest", "vitest", "mocha", "ava", "pytest", "rspec", "phpunit", "ginkgo", "ctest", "bats", "unittest", "venv", "pydoc",
		"help", "info", "tldr", "whatis", "hash", "locate", "plocate", "mdfind",
		"id", "groups", "getent", "finger", "last", "ps", "pgrep", "pidof":
		return true
	}
	return false
}

// effectsOfVerbs returns the effects of the first operand that has any, among so many.
func (c *Call) effectsOfVerbs(count int) Effects {
	var effects Effects
	for i, part := range c.Parts {
		if part.Role != Operand {
			continue
		}
		// A word after an unknown option may be its value.
		mayBeValue := i > 0 && c.Parts[i-1].Role == Option && c.Parts[i-1].Kind == 0
		if !isVerbLike(part.Text) {
			if mayBeValue {
				continue
			}
			break
		}
		earned, harmless := judgeVerb(part.Text, effects)
		switch {
		case harmless:
			return 0 // also after a word such as release, which was then a noun
		case earned == Destructive && !mayBeValue:
			return earned
		case earned != Destructive && mayBeValue: // as in --profile release
		case earned != 0:
			effects = earned
		case !mayBeValue && isChoice(part.Text, verbsBeforeName):
			return effects
		}
		if !mayBeValue && part.Text != "run" {
			count--
		}
		// One more word may show that a verb was a noun, as in "release list".
		if count < 0 || count == 0 && effects == 0 {
			break
		}
	}
	return effects
}

// isVerbLike is false of paths, patterns and prose.
func isVerbLike(word string) bool {
	for i := range len(word) {
		if !isAlphanumeric(word[i]) && !isVerbSeparator(rune(word[i])) {
			return false
		}
	}
	return word != ""
}

func isVerbSeparator(r rune) bool { return r == ':' || r == '-' || r == '_' }

// judgeVerb reads a word such as destroy, db:reset or delete-user. It is harmless
// if a piece says that it only looks or builds, as in test:delete or release-notes.
// The words before it have earned the effects in before.
func judgeVerb(word string, before Effects) (effects Effects, harmless bool) {
	for piece := range strings.FieldsFuncSeq(strings.ToLower(word), isVerbSeparator) {
		switch piece {
		case "delete", "del", "destroy", "purge", "drop", "dropdb", "wipe", "terminate", "erase", "remove", "rm", "prune", "truncate",
			"reset", "nuke", "teardown", "undeploy", "unpublish", "uninstall", "unset", "deregister", "deprovision", "decommission",
			"expunge", "obliterate", "revoke", "flush", "flushall", "flushdb", "rollback":
			return Destructive, false
		case "publish", "deploy", "redeploy", "release", "promote":
			effects = Publishes
		case "push", "upload":
			effects = cmp.Or(effects, sends)
		case "help", "list", "ls", "get", "show", "view", "describe", "status", "info", "inspect", "log", "logs", "search", "find", "diff",
			"plan", "check", "lint", "validate", "verify", "explain", "history", "notes", "dry", "download":
			return 0, true
		case "test", "build":
			if effects|before == 0 { // "deploy:test" deploys, and "test:deploy" tests
				return 0, true
			}
		}
	}
	return effects, false
}
