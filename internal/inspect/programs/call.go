package programs

import (
	"slices"
	"strings"
)

// A Call is a command matched to its program's entry.
type Call struct {
	Program *Program // never nil
	Verbs   []*Verb  // outermost first
	Args    []string // Args[0] names the program
	Parts   []Part   // in order; each of Args[1:End] has at least one
	End     int      // where the wrapped command starts, or else len(Args)
	Wraps   *Wrapper // the program's or a verb's, if either runs a command
	Wrapped string   // the first word of that command, kept even after Remove takes it out
}

// A Role is what a part of a command is to its program.
type Role uint8

// The roles.
const (
	Operand      Role = iota
	VerbName          // the next of the call's Verbs
	Option            // known, unless its Kind is zero
	OptionValue       // of the option before it
	EndOfOptions      // --
)

// A Part is an argument or a piece of one: -vp22 is two options and a value.
type Part struct {
	Text string // for an option its name, such as -p
	Arg  int    // the index of the argument that holds it
	At   int    // where a value starts in that argument
	Kind Kind   // of the option, or of the option that the value belongs to
	Role Role

	// Unsure is set after an unknown letter in a group of short options, since the
	// rest of the group may be that letter's value.
	Unsure bool
}

// Has reports whether the program or one of the verbs has any of the traits.
func (c *Call) Has(traits Traits) bool {
	return c.Program.Has(traits) || slices.ContainsFunc(c.Verbs, func(verb *Verb) bool { return verb.Has(traits) })
}

// HasOption reports whether an option of any of the kinds is given.
func (c *Call) HasOption(kinds Kind) bool {
	return slices.ContainsFunc(c.Parts, func(part Part) bool { return part.Kind.Is(kinds) })
}

// Innermost returns the last verb, or the program if there is none.
func (c *Call) Innermost() *Program {
	if len(c.Verbs) == 0 {
		return c.Program
	}
	return c.Verbs[len(c.Verbs)-1]
}

// FirstOperand returns the first operand, if there is one.
func (c *Call) FirstOperand() (Part, bool) {
	for _, part := range c.Parts {
		if part.Role == Operand {
			return part, true
		}
	}
	return Part{}, false
}

// Joined reports whether the wrapped command's words are joined and given to a shell.
func (c *Call) Joined() bool {
	if c.Wraps == nil || c.HasOption(Direct) {
		return false
	}
	if c.Wraps.JoinsAlone {
		return c.End == len(c.Args)-1
	}
	if c.Wraps.Joins || len(c.Parts) == 0 {
		return c.Wraps.Joins
	}
	last := c.Parts[len(c.Parts)-1]
	return last.Role == Option && last.Kind.Is(Joins)
}

// StaysInShell reports whether the code that the call is given runs in the calling shell.
func (c *Call) StaysInShell() bool {
	return c.Has(InShell) && !strings.Contains(c.Args[0], "/")
}

// RunsElsewhere reports whether what the call starts runs on another machine, in a container or under another root.
func (c *Call) RunsElsewhere() bool {
	if c.HasOption(Leaves) {
		return true
	}
	w := c.Wraps
	return w != nil && (w.Elsewhere || w.Launches && !w.Local || c.Has(Dials))
}

// RunsInUnknownDir reports whether what the call starts may run in a directory that no Directory option names.
func (c *Call) RunsInUnknownDir() bool {
	if c.HasOption(Moves) {
		return true
	}
	if c.Wraps == nil || c.Wraps.Stays {
		return false
	}
	return c.Wraps.Moves || slices.ContainsFunc(c.Parts, c.mayMove)
}

// mayMove is true of a long option that may be an abbreviation. Launchers and package managers have
// too many ways to pick a directory to list, so for them it is true of every option and operand.
func (c *Call) mayMove(part Part) bool {
	if c.Wraps.Launches || len(c.Verbs) > 0 || c.Has(WordOptions) {
		return part.Role == Option || part.Role == Operand
	}
	return part.Role == Option && part.Kind == 0 && strings.HasPrefix(part.Text, "--")
}

// Remove takes Args[start:end] and their parts out of the call.
func (c *Call) Remove(start, end int) {
	c.Args = append(c.Args[:start:start], c.Args[end:]...)
	c.End = min(c.End, len(c.Args))
	c.Parts = slices.DeleteFunc(c.Parts, func(part Part) bool { return start <= part.Arg && part.Arg < end })
	for i := range c.Parts {
		if c.Parts[i].Arg >= end {
			c.Parts[i].Arg -= end - start
		}
	}
}
