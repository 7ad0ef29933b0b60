package programs

import (
	"slices"
	"strings"
)

// onPhrase earns the effects when the operands start with one of the phrases, such as
// "migrate reset". Each word of a phrase is a pattern.
func onPhrase(effects Effects, phrases ...string) Rule {
	return Rule{If: func(c *Call) bool { return c.startsWith(phrases...) }, Earns: effects}
}

// erasesOn is a rule for subcommands that destroy something.
func erasesOn(phrases ...string) Rule { return onPhrase(Destructive, phrases...) }

// erasesWith is a rule for options that make a command destroy something.
func erasesWith(options ...string) Rule { return Rule{With: options, Earns: Destructive} }

// erasesWithout is a rule for a command that destroys something, unless given one of the options.
func erasesWithout(options ...string) Rule { return Rule{Without: options, Earns: Destructive} }

// erasesOnWord is a rule for arguments that destroy something, wherever they stand.
func erasesOnWord(patterns ...string) Rule { return Rule{Words: patterns, Earns: Destructive} }

// given narrows the rule to commands that have one of the options.
func (r Rule) given(options ...string) Rule {
	r.With = options
	return r
}

// barring narrows the rule to commands that have none of the options.
func (r Rule) barring(options ...string) Rule {
	r.Without = options
	return r
}

// startsWith reports whether one of the phrases follows the call's verbs. It looks past
// an operand that follows an unknown option, since that may be the option's value.
func (c *Call) startsWith(phrases ...string) bool {
	for i, part := range c.Parts {
		if part.Role != Operand {
			continue
		}
		if slices.ContainsFunc(phrases, func(phrase string) bool { return spellPhrase(c.Parts[i:], phrase) }) {
			return true
		}
		mayBeValue := i > 0 && c.Parts[i-1].Role == Option && c.Parts[i-1].Kind == 0
		if !mayBeValue {
			return false
		}
	}
	return false
}

func spellPhrase(parts []Part, phrase string) bool {
	for _, part := range parts {
		if part.Role != Operand {
			continue
		}
		pattern, rest, more := strings.Cut(phrase, " ")
		if !matches(part.Text, pattern) {
			return false
		}
		if !more {
			return true
		}
		phrase = rest
	}
	return false
}

// operandTexts returns the operands, in order.
func (c *Call) operandTexts() []string {
	var texts []string
	for _, part := range c.Parts {
		if part.Role == Operand {
			texts = append(texts, part.Text)
		}
	}
	return texts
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
