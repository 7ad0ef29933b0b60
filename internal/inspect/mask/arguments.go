package mask

import (
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/secrets"
	"approvalbot/internal/inspect/shell"
)

// command masks the arguments of c, and the code in another language that it is given.
func (m *commandMasks) command(c *shell.Command) {
	var found []secrets.ArgSpan
	if !c.Call.Has(programs.TakesPaths) && !searches(c) {
		found = secrets.InCall(&c.Call)
		slices.SortStableFunc(found, func(a, b secrets.ArgSpan) int { return a.Arg - b.Arg })
	}
	for i, w := range c.Args {
		var spans []secrets.Span
		for len(found) > 0 && found[0].Arg == i {
			spans = append(spans, found[0].Span)
			found = found[1:]
		}
		spans = m.argumentSpans(c, i, spans)
		masked := m.word(w, spans)
		if masked && c.Call.Has(programs.Dials) && hidesHost(w.S, spans) {
			m.HidesCode = true
		}
		if !c.Call.Has(programs.Prints) {
			m.sortExpansions(c, i, spans)
		}
	}
	for _, w := range c.Foreign {
		spans := secrets.InWriting(w.S)
		m.word(w, spans)
		m.HidesCode = m.HidesCode || coversSyntax(w.S, spans)
	}
}

// argumentSpans returns what to hide in an argument, given what its place gives away.
func (m *commandMasks) argumentSpans(c *shell.Command, i int, byPlace []secrets.Span) []secrets.Span {
	w := c.Args[i]
	isPath := c.Call.Has(programs.TakesPaths) && !strings.Contains(w.S, "://")
	isScript := c.Script != nil && c.Script.S == w.S
	isForeign := len(c.Foreign) == 1 && c.Foreign[0].S == w.S // masked as code
	switch {
	case i == 0, isPath, isScript, isForeign:
		return nil
	case isPrinted(&c.Call, i):
		return append(byPlace, m.printed(w)...)
	case isMessage(c, i), searches(c):
		return secrets.InWriting(w.S)
	case c.Call.Has(programs.PatternFirst):
		return append(byPlace, secrets.InWriting(w.S)...)
	}
	spans := append(byPlace, quotedSetting(w)...)
	return append(spans, contextual(w.S)...)
}

// isPrinted is true of the arguments of echo and printf, but for their options and format.
func isPrinted(call *programs.Call, i int) bool {
	if !call.Has(programs.Prints) {
		return false
	}
	isFormat := call.Has(programs.Formats) && i == 1 && len(call.Args) > 2
	isOption := call.Program.Options[call.Args[i]] != 0
	return !isFormat && !isOption
}

// hidesHost reports whether a masked argument is a host, with more than its login hidden.
func hidesHost(arg string, spans []secrets.Span) bool {
	start := strings.LastIndexByte(arg, '@') + 1
	host := arg[start:]
	onlyLogin := len(spans) > 0 && spans[len(spans)-1].End <= start
	return !onlyLogin && secrets.IsHost(host) && !strings.Contains(host, "/")
}

// sortExpansions notes what each expansion in an argument fills: a secret's place, a target or neither.
func (m *commandMasks) sortExpansions(c *shell.Command, i int, spans []secrets.Span) {
	const mostSpans = 16 // keeps a word of many secrets and expansions linear
	spans = spans[:min(len(spans), mostSpans)]
	w := c.Args[i]
	followsOption := i > 0 && strings.HasPrefix(c.Args[i-1].S, "-")
	mayBeHost := i > 0 && !followsOption && c.Call.Has(programs.Dials)
	for fill := range w.Fills() {
		inSecret := slices.ContainsFunc(spans, func(s secrets.Span) bool { return s.Start <= fill.At && fill.At < s.End })
		choosesHost := mayBeHost && fill.At == 0 || inHost(w.S, secrets.Span{Start: fill.At, End: fill.At + 1})
		switch {
		case inSecret:
			m.places = append(m.places, fill.From)
		case !fill.Split && isMessage(c, i): // whatever it holds, it stays one message
		case choosesHost, c.Call.Has(programs.TakesPaths):
			m.targets = append(m.targets, fill.From)
		default:
			m.arguments = append(m.arguments, fill.From)
		}
	}
}
