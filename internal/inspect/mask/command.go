package mask

import (
	"slices"
	"sort"
	"strings"

	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/secrets"
	"approvalbot/internal/inspect/shell"
)

// A hidden value is masked text, with the place that it flows to.
type hidden struct {
	into   shell.Node
	steers bool // as an argument it could mean something: a word, an option, a list
}

// commandMasks collects the masks of one script.
type commandMasks struct {
	Masks
	script *shell.Script
	tokens []secrets.Span // found in the source as a whole
	placed []secrets.Span // the parts of those that lie in some word
	stored []bool         // the nodes that reach a command which reads a secret
	shared []bool         // the nodes that reach a command which may act on its input
	values []hidden

	targets   []shell.Node // expansions that choose a file or a host
	places    []shell.Node // what fills a secret's place in an argument, or a file named for one
	arguments []shell.Node // expansions in arguments that are not a secret's place
}

// Command masks the shell text that script was read from.
func Command(text string, script *shell.Script) Masks {
	m := commandMasks{script: script, tokens: Path(text).Spans}
	args := make([][]string, len(script.Commands))
	var stores, readers []shell.Node
	for i, c := range script.Commands {
		switch args[i] = c.Strings(); {
		case c.Input == 0, c.Name == "cat", c.Name == "base64", c.Name == "tr":
		case secrets.ReadsSecret(args[i]) && !risk.Queries(c.Name) && !risk.TakesPaths(c.Name):
			stores = append(stores, c.Input)
		default:
			readers = append(readers, c.Input)
		}
	}
	if len(stores) > 0 {
		m.stored, m.shared = script.Reaching(stores...), script.Reaching(readers...)
	}
	for i, c := range script.Commands {
		m.command(c, args[i])
	}
	for _, a := range script.Assigns {
		spans := m.data(a.Value)
		if span, ok := secrets.Named(a.Name, a.Value.S); ok {
			spans = append([]secrets.Span{span}, spans...)
		}
		m.word(a.Value, spans)
	}
	m.list(script.Data)
	for _, f := range script.Files {
		m.word(f.Path, nil)
		for fill := range f.Path.Fills() {
			m.targets = append(m.targets, fill.From)
		}
		if f.Written && secrets.Holds(f.Path.S) {
			m.places = append(m.places, f.From)
		}
	}
	m.indirect()
	for _, code := range script.Unparsed {
		m.unparsed(code)
	}
	// A token that lies in no word is part of the syntax: a variable's name, say.
	m.HidesCode = m.HidesCode || length(secrets.Merge(m.placed)) < length(m.tokens) || m.couldRun()
	m.Spans = secrets.Merge(append(m.tokens, m.Spans...))
	return m.Masks
}

func length(spans []secrets.Span) (n int) {
	for _, s := range spans {
		n += s.End - s.Start
	}
	return n
}

func (m *commandMasks) command(c *shell.Command, args []string) {
	paths, dials, prints := risk.TakesPaths(c.Name), risk.Dials(c.Name), c.Name == "echo" || c.Name == "printf"
	var found []secrets.ArgSpan
	if !paths {
		found = secrets.InArgs(args)
		slices.SortStableFunc(found, func(a, b secrets.ArgSpan) int { return a.Arg - b.Arg })
	}
	for i, w := range c.Args {
		var spans []secrets.Span
		for ; len(found) > 0 && found[0].Arg == i; found = found[1:] {
			spans = append(spans, found[0].Span)
		}
		format := c.Name == "printf" && i == 1 && len(args) > 2 || c.Name == "echo" && (w.S == "-n" || w.S == "-e")
		switch {
		case i == 0 || paths && !strings.Contains(w.S, "://") || c.Script != nil && c.Script.S == w.S:
			spans = nil
		case len(c.Foreign) == 1 && c.Foreign[0].S == w.S:
			spans = nil // masked below
		case prints && !format:
			spans = append(spans, m.data(w)...)
		default:
			spans = append(append(spans, quotedSetting(w)...), contextual(w.S)...)
		}
		masked := m.word(w, spans)
		operand := i > 0 && !strings.HasPrefix(args[i-1], "-")
		if host := w.S[strings.LastIndexByte(w.S, '@')+1:]; masked && dials && secrets.IsHost(host) {
			onlyLogin := len(spans) > 0 && spans[len(spans)-1].End <= len(w.S)-len(host)
			m.HidesCode = m.HidesCode || !onlyLogin && !strings.Contains(host, "/")
		}
		for fill := range w.Fills() {
			inSecret := slices.ContainsFunc(spans[:min(len(spans), 16)], func(s secrets.Span) bool { return s.Start <= fill.At && fill.At < s.End })
			switch {
			case prints:
			case inSecret:
				m.places = append(m.places, fill.From)
			case paths || dials && fill.At == 0 && (operand || i == 1) || inHost(w.S, secrets.Span{Start: fill.At, End: fill.At + 1}):
				m.targets = append(m.targets, fill.From)
			default:
				m.arguments = append(m.arguments, fill.From)
			}
		}
	}
	for _, w := range c.Foreign {
		spans := secrets.Contextual(w.S)
		m.word(w, spans)
		m.HidesCode = m.HidesCode || coversSyntax(w.S, spans)
	}
}

// word hides spans of w, and any token in it. It reports whether it hid anything.
func (m *commandMasks) word(w shell.Word, spans []secrets.Span) bool {
	before := len(m.Spans) + len(m.placed)
	if touched, pieces := m.place(w.Text); touched || pieces > 1 { // quotes can split a token
		spans = append(secrets.Tokens(w.S), spans...)
	}
	steers := false
	for _, s := range spans {
		had := len(m.Spans)
		for start, end := range w.Source(s.Start, s.End) {
			m.Spans = append(m.Spans, secrets.Span{Start: start, End: end, Kind: s.Kind})
		}
		if text := w.S[s.Start:s.End]; len(m.Spans) > had {
			m.HidesCode = m.HidesCode || suspect(w.S, s) || w.Expands && (strings.Contains(text, ",") && strings.Contains(w.S, "{") || strings.HasPrefix(text, "*"))
			steers = steers || strings.HasPrefix(text, "-") || strings.ContainsAny(text, " \t\n") || !secrets.Generated(text) || secrets.IsHost(text) && !strings.HasPrefix(text, "eyJ")
		}
	}
	if len(m.Spans)+len(m.placed) == before {
		return false
	}
	m.values = append(m.values, hidden{w.Into, steers})
	return true
}

// place notes which tokens lie in t, and counts the pieces of source that spell it.
func (m *commandMasks) place(t shell.Text) (touched bool, pieces int) {
	for start, end := range t.Source(0, len(t.S)) {
		pieces++
		first := sort.Search(len(m.tokens), func(i int) bool { return m.tokens[i].End > start })
		for _, token := range m.tokens[first:] {
			if token.Start >= end {
				break
			}
			touched = true
			m.placed = append(m.placed, secrets.Span{Start: max(start, token.Start), End: min(end, token.End)})
		}
	}
	return touched, pieces
}

// unparsed masks only runs of token characters. Unless one is a recognised
// token, nothing shows that it is not a command.
func (m *commandMasks) unparsed(code shell.Text) {
	m.place(code)
	text := window(code.S)
	tokens := Path(text).Spans
	for _, s := range secrets.Contextual(text) {
		if strings.ContainsAny(text[s.Start:s.End], " \t\n;&|<>()$`\"'\\") {
			continue
		}
		i := sort.Search(len(tokens), func(i int) bool { return tokens[i].End >= s.End })
		for start, end := range code.Source(s.Start, s.End) {
			m.Spans = append(m.Spans, secrets.Span{Start: start, End: end, Kind: s.Kind})
			m.HidesCode = m.HidesCode || i == len(tokens) || tokens[i].Start > s.Start
		}
	}
}

func (m *commandMasks) couldRun() bool {
	if len(m.values) == 0 {
		return false
	}
	runs, aims, passes := m.script.Reaching(shell.Evaluated), m.script.Reaching(m.targets...), m.script.Reaching(m.arguments...)
	return runs[shell.Anything] || slices.ContainsFunc(m.values, func(h hidden) bool {
		return runs[h.into] || aims[h.into] || h.steers && (passes[h.into] || aims[shell.Anything])
	})
}
