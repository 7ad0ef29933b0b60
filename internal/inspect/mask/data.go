package mask

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"approvalbot/internal/inspect/filenames"
	"approvalbot/internal/inspect/programs"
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

// traceKept finds the text that reaches a file of secrets, or an encoder.
func (m *commandMasks) traceKept() {
	var files, environments, encoders []shell.Node
	written := func(name string, from shell.Node) {
		if filenames.Of(name) == filenames.HoldsSecrets {
			files = append(files, from)
		}
		if filenames.IsEnvironment(name) {
			environments = append(environments, from)
		}
	}
	for _, f := range m.script.Files {
		if f.Written {
			written(f.Path.S, f.From)
		}
	}
	for _, c := range m.script.Commands {
		switch {
		case c.Input == 0:
		case c.Call.Has(programs.WritesOperands):
			for _, arg := range c.Call.Args[1:] {
				written(strings.TrimPrefix(arg, "of="), c.Input)
			}
		case programs.AnyMatches(c.Call.Args, "base64", "*/base64", "-base64") && !programs.AnyMatches(c.Call.Args, "-d*", "-D", "--d*"):
			encoders = append(encoders, c.Input)
		}
	}
	if len(files)+len(encoders) > 0 {
		m.kept = m.script.Reaching(slices.Concat(files, encoders)...)
		m.environment = m.script.Reaching(environments...)
		m.encoded = m.script.Reaching(encoders...)
	}
}

// Each pattern's group is a value. In a format of printf, \n ends a line too.
var (
	anyValue     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:\\n|^|[\s=:"',])([^\s=:"',\\]+)`) })
	settingValue = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\w *= *["']?((?:[^\s"'\\]|\\[^n\s])+)`) })
	loginValue   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[^\s:]*:(\S+)\s*$`) })
)

// keptValues finds the secrets in a word that only its destination gives away.
func (m *commandMasks) keptValues(w shell.Word) []secrets.Span {
	if m.kept == nil || !m.kept[w.Into] {
		return nil
	}
	spans := valuesIn(w.S, anyValue(), isPassword)
	if m.environment[w.Into] {
		spans = append(spans, valuesIn(w.S, settingValue(), mayBeSecret)...)
	}
	if m.encoded[w.Into] {
		spans = append(spans, valuesIn(w.S, loginValue(), isLiteral)...)
	}
	return spans
}

func valuesIn(text string, pattern *regexp.Regexp, isSecret func(string) bool) []secrets.Span {
	var spans []secrets.Span
	for _, match := range pattern.FindAllStringSubmatchIndex(window(text), -1) {
		start, end := match[2], match[3]
		isName := strings.HasPrefix(text[end:], "=") && text[start:end] == strings.ToUpper(text[start:end])
		if !isName && isSecret(text[start:end]) {
			spans = append(spans, secrets.Span{Start: start, End: end, Kind: secrets.Secret})
		}
	}
	return spans
}

// isPassword is false of a host, and of an SSH public key, which says who is let in.
func isPassword(value string) bool {
	host, _, _ := strings.Cut(value[strings.LastIndexByte(value, '@')+1:], "/")
	endsInHost := secrets.IsHost(host) || strings.Contains(value, "@") && host == strings.ToLower(host)
	isPublicKey := strings.HasPrefix(value, "AAAA")
	return secrets.Generated(value) && value != strings.ToLower(value) && !endsInHost && !isPublicKey
}

func isLiteral(value string) bool {
	_, ok := secrets.Value(value, secrets.Secret)
	return ok && !strings.HasPrefix(value, "%") && !strings.HasPrefix(value, "//")
}

// mayBeSecret is false of the values that plainly configure: a number, an address, a stage or a short word.
func mayBeSecret(value string) bool {
	const shortest = 8
	isStage := slices.Contains([]string{"production", "development", "localhost", "postgres", "disabled"}, strings.ToLower(value))
	isAddress := strings.Contains(value, "://") || strings.HasPrefix(value, "localhost:") || secrets.IsHost(value)
	return len(value) >= shortest && isLiteral(value) && !isStage && !isAddress && strings.Trim(value, "0123456789.:") != ""
}
