package programs

import (
	"slices"
	"strings"
)

// Effects is a set of things that a command does which earn a hint.
type Effects uint16

// The effects.
const (
	RemoteCode Effects = 1 << iota
	Privileged
	Destructive
	Publishes
	Installs
	Network

	// Reads earns no hint. It says that the files which the command names stay as they are.
	Reads
	// disrupts earns the hint that Destructive does, but deletes no data: what it stops or uninstalls can be had again.
	disrupts
	// sends earns the hint that Publishes does, but can be taken back, as a plain push or an upload to one's own host can.
	sends
	// Unhooks earns the hint that Privileged does. It changes approvalbot, or starts an agent that would not call it.
	Unhooks

	downloadsPackages = Installs | Network
)

// A Rule earns its effects when all the conditions that it sets hold.
// In a pattern, * stands for any text.
type Rule struct {
	With    []string         // some option's name matches one of these patterns
	Without []string         // no option's name does
	Words   []string         // some argument, as typed, matches one of these patterns
	If      func(*Call) bool // for what the other fields cannot say
	Earns   Effects

	phrases []string // that If looks for
}

// Effects returns what earns a hint: by the table, or by the general rules where it is silent.
func (c *Call) Effects() Effects {
	effects := c.allEffects()
	if effects&disrupts != 0 {
		effects |= Destructive
	}
	if effects&sends != 0 {
		effects |= Publishes
	}
	if effects&Unhooks != 0 {
		effects |= Privileged
	}
	return effects &^ (disrupts | sends | Unhooks)
}

// Lasting returns the effects that cannot be taken back.
func (c *Call) Lasting() Effects {
	return c.allEffects() & (Privileged | Destructive | Publishes | Unhooks)
}

func (c *Call) allEffects() Effects {
	listed := c.listedEffects() &^ Reads
	if listed == Installs && c.startsUsualTool() {
		listed = 0
	}
	guessed := c.guessedEffects()
	if listed&disrupts != 0 { // the table knows better than a guess
		guessed &^= Destructive
	}
	return listed | guessed | c.effectsOfNamedTool() | c.effectsOfModule()
}

// OnlyReads reports whether the call is known to leave the files that it names as they are.
func (c *Call) OnlyReads() bool { return c.listedEffects() == Reads }

// listedEffects returns what the program, its verbs and their rules earn.
func (c *Call) listedEffects() Effects {
	effects := c.Program.effects(c, c.Parts)
	ofVerb := c.Parts
	if c.Program.Has(OptionsBeforeVerb) && len(c.Verbs) > 0 { // git's own -C is not that of git branch
		start := slices.IndexFunc(c.Parts, func(part Part) bool { return part.Role == VerbName })
		ofVerb = c.Parts[max(start, 0):]
	}
	for _, verb := range c.Verbs {
		effects |= verb.effects(c, ofVerb)
	}
	return effects
}

// effects looks for a rule's options only among the given parts of the call.
func (p *Program) effects(c *Call, parts []Part) Effects {
	effects := p.Earns
	for i := range p.Rules {
		if p.Rules[i].holds(c, parts) {
			effects |= p.Rules[i].Earns
		}
	}
	return effects
}

func (r *Rule) holds(c *Call, parts []Part) bool {
	switch {
	case r.With != nil && !hasOptionNamed(parts, r.With):
		return false
	case r.Without != nil && hasOptionNamed(parts, r.Without):
		return false
	case r.Words != nil && !AnyMatches(c.Args[1:c.End], r.Words...):
		return false
	}
	return r.If == nil || r.If(c)
}

func (c *Call) hasNamed(patterns []string) bool { return hasOptionNamed(c.Parts, patterns) }

func hasOptionNamed(parts []Part, patterns []string) bool {
	return slices.ContainsFunc(parts, func(part Part) bool {
		return part.Role == Option && matchesAny(part.Text, patterns)
	})
}

// AnyMatches reports whether one of the words matches one of the patterns.
func AnyMatches(words []string, patterns ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return matchesAny(word, patterns) })
}

func matchesAny(word string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(word, pattern) })
}

// matches differs from path.Match in that * matches slashes too.
func matches(word, pattern string) bool {
	if word != "" && pattern != "" && pattern[0] != '*' && pattern[0] != word[0] {
		return false // the first byte settles most words
	}
	piece, pattern, wild := strings.Cut(pattern, "*")
	if !wild {
		return word == piece
	}
	word, found := strings.CutPrefix(word, piece)
	for found {
		piece, pattern, wild = strings.Cut(pattern, "*")
		if !wild {
			return strings.HasSuffix(word, piece)
		}
		_, word, found = strings.Cut(word, piece)
	}
	return false
}
