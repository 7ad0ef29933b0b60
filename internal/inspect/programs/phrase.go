package programs

import (
	"slices"
	"strings"
)

// A phrase names subcommands by their leading words, as a manual does. In "volume|image rm",
// "|" parts the choices for one word, and each choice is a pattern.

// destroysOn holds for the phrases, except in a rehearsal.
func destroysOn(phrases ...string) Rule { return onPhrase(Destructive, phrases...) }

// disruptsOn holds for the phrases, except in a rehearsal.
func disruptsOn(phrases ...string) Rule { return onPhrase(disrupts, phrases...) }

// publishesOn holds for the phrases, except in a rehearsal.
func publishesOn(phrases ...string) Rule { return onPhrase(Publishes|Network, phrases...) }

// sendsOn holds for the phrases, except in a rehearsal.
func sendsOn(phrases ...string) Rule { return onPhrase(sends|Network, phrases...) }

// installsOn holds for the phrases, except in a rehearsal.
func installsOn(phrases ...string) Rule { return onPhrase(downloadsPackages, phrases...) }

// connectsOn holds for the phrases, except in a rehearsal.
func connectsOn(phrases ...string) Rule { return onPhrase(Network, phrases...) }

// onPhrase earns the effects for the phrases, except in a rehearsal.
func onPhrase(effects Effects, phrases ...string) Rule {
	return Rule{Earns: effects, phrases: phrases, If: func(c *Call) bool { return c.saysAny(phrases...) && !c.rehearses() }}
}

// destroysWith holds for calls with one of the options.
func destroysWith(options ...string) Rule { return destroys().given(options...) }

// destroysWithout holds for calls with none of the options.
func destroysWithout(options ...string) Rule { return destroys().lacking(options...) }

// destroysOnWord holds for arguments that match one of the patterns, wherever they stand.
func destroysOnWord(patterns ...string) Rule { return destroys().saying(patterns...) }

// destroys holds for every call but one for help.
func destroys() Rule {
	return Rule{Earns: Destructive, If: func(c *Call) bool { return !c.asksForHelp() }}
}

// given narrows a rule to calls with one of the options.
func (r Rule) given(options ...string) Rule {
	r.With = options
	return r
}

// lacking narrows a rule to calls with none of the options.
func (r Rule) lacking(options ...string) Rule {
	r.Without = options
	return r
}

// saying narrows a rule to calls with an argument that matches one of the patterns.
func (r Rule) saying(patterns ...string) Rule {
	r.Words = patterns
	return r
}

// butNot narrows a rule that has an If to calls that say none of the phrases.
func (r Rule) butNot(phrases ...string) Rule {
	holds := r.If
	r.If = func(c *Call) bool { return holds(c) && !c.saysAny(phrases...) }
	return r
}

func (c *Call) saysAny(phrases ...string) bool { return slices.ContainsFunc(phrases, c.saysPhrase) }

// saysPhrase reports whether the verbs and operands start with the phrase.
func (c *Call) saysPhrase(phrase string) bool {
	rest, agrees := c.restOfPhrase(phrase, len(c.Parts))
	return agrees && rest == ""
}

// restOfPhrase returns what is left of a phrase after the verbs and operands in Parts[:end], if they agree with it.
// It passes over a word that may be the value of an unknown option.
func (c *Call) restOfPhrase(phrase string, end int) (rest string, agrees bool) {
	for i, part := range c.Parts[:end] {
		if part.Role != Operand && part.Role != VerbName {
			continue
		}
		choices, rest, more := strings.Cut(phrase, " ")
		switch {
		case isChoice(part.Text, choices):
			if !more {
				return "", true
			}
			phrase = rest
		case !c.mayBeOptionValue(i):
			return "", false
		}
	}
	return phrase, true
}

func isChoice(word, choices string) bool {
	for pattern := range strings.SplitSeq(choices, "|") {
		if matches(word, pattern) {
			return true
		}
	}
	return false
}

func (c *Call) mayBeOptionValue(part int) bool {
	return part > 0 && c.Parts[part-1].Role == Option && c.Parts[part-1].Kind&^Incidental == 0
}

// rehearses reports whether the call only asks for help, or for a dry run.
func (c *Call) rehearses() bool {
	dry := false
	for _, part := range c.Parts {
		if part.Role != Option {
			continue
		}
		switch c.Args[part.Arg] {
		case "--dry-run", "-dry-run", "--dryrun", "--dry-run=true", "--dry-run=client", "--dry-run=server", "--what-if":
			dry = true
		case "--no-dry-run", "--dry-run=false", "--dry-run=none":
			dry = false
		}
	}
	return dry || c.asksForHelp()
}

// asksForHelp takes -h for help only at the end, since elsewhere it often names a host.
func (c *Call) asksForHelp() bool {
	return slices.ContainsFunc(c.Parts, func(part Part) bool {
		arg := c.Args[part.Arg]
		isShortHelp := arg == "-h" && part.Kind == 0 && part.Arg == c.End-1
		return part.Role == Option && (arg == "--help" || arg == "-help" || isShortHelp)
	})
}

// valuesGiven returns the values of the named options, in order.
func (c *Call) valuesGiven(options ...string) []string {
	var values []string
	for i, part := range c.Parts {
		if part.Role == OptionValue && i > 0 && slices.Contains(options, c.Parts[i-1].Text) {
			values = append(values, part.Text)
		}
	}
	return values
}
