package mask

import (
	"strings"

	"approvalbot/internal/inspect/secrets"
	"approvalbot/internal/inspect/shell"
)

// list masks the words that are no argument. An array among them may hold options.
func (m *commandMasks) list(words []shell.Word) {
	for i, w := range words {
		spans := m.data(w)
		if i > 0 && isValueOf(words[i-1], w) {
			if span, ok := secrets.Named(words[i-1].S, w.S); ok {
				spans = append(spans, span)
			}
		}
		m.word(w, spans)
	}
}

// isValueOf reports whether w follows a long option in one array, as its value.
func isValueOf(option, w shell.Word) bool {
	awaitsValue := strings.HasPrefix(option.S, "--") && !strings.Contains(option.S, "=")
	return awaitsValue && option.Into == w.Into && !strings.HasPrefix(w.S, "-")
}

// data finds the credentials in a word that is not an argument.
func (m *commandMasks) data(w shell.Word) []secrets.Span {
	if m.stored != nil && m.stored[w.Into] {
		return m.storedData(w)
	}
	if m.writing != nil && m.writing[w.Into] {
		return append(secrets.InWriting(w.S), m.keptValues(w)...)
	}
	return append(contextual(w.S), m.keptValues(w)...)
}

// storedData hides all of a word that reaches a command which reads a secret.
func (m *commandMasks) storedData(w shell.Word) []secrets.Span {
	if _, ok := secrets.Value(w.S, secrets.Secret); !ok {
		return nil
	}
	// What follows sudo -S gets the input too, so more than one word may be an order to it.
	m.HidesCode = m.HidesCode || m.shared[w.Into] && len(strings.Fields(w.S)) > 1
	var spans []secrets.Span
	at := 0
	for line := range strings.Lines(w.S) {
		spans = append(spans, secrets.Span{Start: at, End: at + len(strings.TrimRight(line, "\n")), Kind: secrets.Secret})
		at += len(line)
	}
	return spans
}

// indirect hides the generated words that reach a secret's place by way of a variable or a pipe.
func (m *commandMasks) indirect() {
	if len(m.places) == 0 {
		return
	}
	reaches := m.script.Reaching(m.places...)
	words := m.script.Printed()
	for _, a := range m.script.Assigns {
		words = append(words, a.Value)
	}
	for _, w := range words {
		word := strings.TrimSpace(w.S)
		if reaches[w.Into] && secrets.Generated(word) && len(secrets.Contextual(word)) == 0 {
			start := strings.Index(w.S, word)
			m.word(w, []secrets.Span{{Start: start, End: start + len(word), Kind: secrets.Secret}})
		}
	}
}

// quotedSetting finds the value of NAME='two words', whose quotes show where it ends.
func quotedSetting(w shell.Word) []secrets.Span {
	name, value, _ := strings.Cut(w.S, "=")
	if !strings.Contains(value, " ") || strings.Contains(name, " ") {
		return nil
	}
	for start, end := range w.Source(len(name), len(name)+2) {
		if s, ok := secrets.Named(name, value); ok && end-start == 1 {
			return []secrets.Span{s.Shifted(len(name) + 1)}
		}
	}
	return nil
}

func contextual(word string) []secrets.Span {
	if secrets.IsPath(word) && !strings.ContainsAny(word, " \n?") {
		return nil
	}
	return secrets.Contextual(word)
}
