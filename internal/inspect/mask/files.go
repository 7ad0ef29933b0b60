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
