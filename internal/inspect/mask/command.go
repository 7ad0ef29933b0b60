package mask

import (
	"slices"
	"sort"
	"strings"

	"approvalbot/internal/inspect/programs"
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

	writing  []bool // the nodes that reach a message, a document or a source file
	consumed []bool // the nodes that reach a file, a variable or a command; nil until it is needed

	kept        []bool // the nodes that reach a file of secrets or an encoder; nil if there is neither
	environment []bool // those that reach a file such as .env
	encoded     []bool // those that reach an encoder

	targets   []shell.Node // expansions that choose a file or a host
	places    []shell.Node // what fills a secret's place in an argument, or a file named for one
	arguments []shell.Node // expansions in arguments that are not a secret's place
}

// Command masks the shell text that script was read from.
func Command(text string, script *shell.Script) Masks {
	m := commandMasks{script: script, tokens: Path(text).Spans}
	m.traceInputs()
	m.traceWriting()
	m.traceKept()
	for _, c := range script.Commands {
		m.command(c)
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
	tokenInSyntax := length(secrets.Merge(m.placed)) < length(m.tokens)
	m.HidesCode = m.HidesCode || tokenInSyntax || m.couldRun()
	m.Spans = secrets.Merge(append(m.tokens, m.Spans...))
	return m.Masks
}

func length(spans []secrets.Span) (n int) {
	for _, s := range spans {
		n += s.End - s.Start
	}
	return n
}

// traceInputs finds the text that reaches a command which reads a secret.
func (m *commandMasks) traceInputs() {
	var stores, readers []shell.Node
	for _, c := range m.script.Commands {
		switch {
		case c.Input == 0, c.Call.Has(programs.Relays):
		case !c.Call.Has(programs.Queries|programs.TakesPaths) && secrets.ReadsSecret(&c.Call):
			stores = append(stores, c.Input)
		default:
			readers = append(readers, c.Input)
		}
	}
	if len(stores) > 0 {
		m.stored = m.script.Reaching(stores...)
		m.shared = m.script.Reaching(readers...)
	}
}

// word hides spans of w, and any token in it. It reports whether it hid anything.
func (m *commandMasks) word(w shell.Word, spans []secrets.Span) bool {
	before := len(m.Spans) + len(m.placed)
	touched, pieces := m.place(w.Text)
	if touched || pieces > 1 { // quotes can split a token
		spans = append(secrets.Tokens(w.S), spans...)
	}
	steers := false
	for _, s := range spans {
		had := len(m.Spans)
		for start, end := range w.Source(s.Start, s.End) {
			m.Spans = append(m.Spans, secrets.Span{Start: start, End: end, Kind: s.Kind})
		}
		if len(m.Spans) > had {
			m.HidesCode = m.HidesCode || suspect(w.S, s) || hidesExpansion(w, s)
			steers = steers || couldSteer(w.S[s.Start:s.End])
		}
	}
	if len(m.Spans)+len(m.placed) == before {
		return false
	}
	m.values = append(m.values, hidden{into: w.Into, steers: steers})
	return true
}

// hidesExpansion reports whether a span covers a part of a brace list or a glob.
func hidesExpansion(w shell.Word, s secrets.Span) bool {
	text := w.S[s.Start:s.End]
	inBraceList := w.Expands && strings.Contains(text, ",") && strings.Contains(w.S, "{")
	return inBraceList || w.Expands && strings.HasPrefix(text, "*")
}

// couldSteer reports whether text would mean something as an argument: an option, a list, a word or a host.
func couldSteer(text string) bool {
	if strings.HasPrefix(text, "-") || strings.ContainsAny(text, " \t\n") || !secrets.Generated(text) {
		return true
	}
	isJWT := strings.HasPrefix(text, "eyJ")
	return !isJWT && secrets.IsHost(text)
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
			inToken := i < len(tokens) && tokens[i].Start <= s.Start
			m.HidesCode = m.HidesCode || !inToken
		}
	}
}

func (m *commandMasks) couldRun() bool {
	if len(m.values) == 0 {
		return false
	}
	runs := m.script.Reaching(shell.Evaluated)
	aims := m.script.Reaching(m.targets...)
	passes := m.script.Reaching(m.arguments...)
	return runs[shell.Anything] || slices.ContainsFunc(m.values, func(h hidden) bool {
		return runs[h.into] || aims[h.into] || h.steers && (passes[h.into] || aims[shell.Anything])
	})
}
