package programs

import (
	"slices"
	"strings"
)

// Hole stands in an argument for an expansion, whose value is not known until the command runs.
const Hole = 0xFF

const (
	holeText = "\xff" // Hole, as a string

	// maxTried is how many computed words of a call are tried, which keeps the cost linear.
	maxTried = 8

	irreversible = Destructive | Publishes
)

// HasHole reports whether a word holds an expansion.
func HasHole(word string) bool { return strings.IndexByte(word, Hole) >= 0 }

func isOnlyHoles(word string) bool { return word != "" && strings.Count(word, holeText) == len(word) }

// Computed reports whether an expansion chooses what the call does: its program, a verb,
// or an option that would make it grave. An expansion that the table takes for data does not.
func (c *Call) Computed() bool {
	if HasHole(c.Args[0]) {
		return true
	}
	if tool, ok := c.module(); ok {
		return tool.Computed()
	}
	if c.computesStatement() {
		return true
	}
	tried := 0
	for i, part := range c.Parts {
		isPath := strings.Contains(part.Text, "/")
		if !HasHole(part.Text) || isPath || c.isData(i) {
			continue
		}
		tried++
		if tried > maxTried {
			return false
		}
		if c.standsForVerb(i) || c.couldBeGraver(i) {
			return true
		}
	}
	return false
}

// VerbIsComputed reports whether an expansion stands for the verb of a program that can destroy.
func (c *Call) VerbIsComputed() bool {
	if c.computesStatement() {
		return true
	}
	for i, part := range c.Parts {
		if HasHole(part.Text) && !strings.Contains(part.Text, "/") && !c.isData(i) {
			return c.standsForVerb(i) && c.Innermost().canDestroy()
		}
	}
	return false
}

// computesStatement is true where a database client's whole statement, which holds the verb, is an expansion.
func (c *Call) computesStatement() bool {
	return c.Has(Queries) && slices.ContainsFunc(c.valuesGiven("-c", "--command", "-e", "--execute", "--eval"), isOnlyHoles)
}

func (p *Program) canDestroy() bool {
	return p.Earns&Destructive != 0 ||
		slices.ContainsFunc(p.Rules, func(r Rule) bool { return r.Earns&Destructive != 0 }) ||
		slices.ContainsFunc(p.Verbs, func(verb Verb) bool { return verb.canDestroy() })
}

// isData reports whether the table takes a part for a file, a host, some text or an option's value.
func (c *Call) isData(i int) bool {
	switch c.Parts[i].Role {
	case Option:
		return false
	case OptionValue:
		isMethod := i > 0 && slices.Contains([]string{"-X", "--request", "--method"}, c.Parts[i-1].Text)
		return !isMethod
	default:
		if c.Program.Runs == Actions && c.Has(TakesPaths) { // after its folder, find takes tests and actions
			return c.isFirstOperand(i) || c.mayBeOptionValue(i)
		}
		return c.Has(TakesPaths | TakesText | PatternFirst | Dials)
	}
}

func (c *Call) isFirstOperand(i int) bool {
	first, _ := c.FirstOperand()
	return first == c.Parts[i]
}

// standsForVerb reports whether a part stands where the table expects a verb, or the next word of a phrase.
func (c *Call) standsForVerb(i int) bool {
	verbFollows := i+1 < len(c.Parts) && c.Parts[i+1].Role != Option && !HasHole(c.Parts[i+1].Text)
	if c.Parts[i].Role != Operand || c.mayBeOptionValue(i) && verbFollows {
		return false
	}
	if c.Innermost().Verbs != nil && c.isFirstOperand(i) {
		return true
	}
	for _, rule := range c.rules() {
		for _, phrase := range rule.phrases {
			rest, agrees := c.restOfPhrase(phrase, i)
			if agrees && rest != "" && rest[0] != '*' { // a word that starts with * is a name
				return true
			}
		}
	}
	return false
}

// couldBeGraver puts each word that the table's rules look for in a part's place, and judges the call again.
func (c *Call) couldBeGraver(i int) bool {
	part := c.Parts[i]
	known := c.Effects() & irreversible
	var guesses []string
	if c.Innermost().Verbs != nil || c.Program.Rules != nil {
		guesses = append(guesses, strings.ReplaceAll(c.Args[part.Arg], holeText, "delete"))
	}
	// A verb's entry lists the options that take a value. In a call that is grave already,
	// such as git push origin $branch, only a word before the operands is taken for an option.
	isValue := c.mayBeOptionValue(i) && len(c.Verbs) == 0
	isWhole := part.Role == Operand && isOnlyHoles(part.Text)
	if part.Role == Option || isWhole && !isValue && (known == 0 || c.isFirstOperand(i)) {
		for _, rule := range c.rules() {
			guesses = append(guesses, rule.With[:min(len(rule.With), 1)]...)
			guesses = append(guesses, rule.Words[:min(len(rule.Words), 1)]...)
		}
	}
	args := slices.Clone(c.Args)
	return slices.ContainsFunc(guesses, func(guess string) bool {
		args[part.Arg] = guess
		guessed := Match(args)
		return guessed.Effects()&irreversible&^known != 0
	})
}

// rules returns the rules of the program and of its verbs.
func (c *Call) rules() []Rule {
	rules := slices.Clip(c.Program.Rules)
	for _, verb := range c.Verbs {
		rules = append(rules, verb.Rules...)
	}
	return rules
}
