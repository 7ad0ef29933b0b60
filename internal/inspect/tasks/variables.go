package tasks

import (
	"regexp"
	"strings"
	"sync"

	"approvalbot/internal/inspect/project"
)

// These limits keep the cost of expansion linear.
const (
	maxValue     = 8 << 10 // of one variable
	maxExpansion = 1 << 20 // of all text that is expanded for one command
	maxNesting   = 32
)

// Expanded text holds a mark for each value that is not sure: its name, and what it is unless the environment sets it.
// A makefile that is read holds none of these bytes.
const (
	anything  = "\x00" // the usual value of what make computes
	markStart = "\x01"
	markUsual = "\x02"
	markEnd   = "\x03"
)

var (
	marks    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x01([^\x02]*)\x02([^\x03]*)\x03") })
	nameForm = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_]\w*$`) })
)

func mark(name, value string) string {
	if !nameForm().MatchString(name) {
		name = "computed"
	}
	return markStart + name + markUsual + usual(value) + markEnd
}

func isSure(expanded string) bool { return !strings.Contains(expanded, markStart) }

// usual returns what expanded text is if the environment sets none of its variables.
func usual(expanded string) string { return marks().ReplaceAllString(expanded, "$2") }

// A variable is one of make's.
type variable struct {
	value      string
	isExpanded bool // when it was set, and not at each use
	isDefault  bool // the environment may replace it
	isFixed    bool // by the command line, or by "override"
}

// expand does what make does with the references in a text, as far as that can be told.
func (m *makefile) expand(text string) string {
	m.expanded += len(text) + 1
	if m.expanded > maxExpansion || m.nesting > maxNesting {
		m.doubt(project.Evaluates)
		return mark("", anything)
	}
	m.nesting++
	defer func() { m.nesting-- }()
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] != '$' || i+1 == len(text) {
			out.WriteByte(text[i])
			continue
		}
		i++
		switch text[i] {
		case '$':
			out.WriteByte('$')
		case '(', '{':
			end := closing(text, i)
			out.WriteString(m.reference(text[i+1 : end]))
			i = end
		default:
			out.WriteString(m.valueOf(text[i : i+1]))
		}
	}
	return out.String()
}

// reference expands what stands between brackets. Of a function it finds only what that runs.
func (m *makefile) reference(text string) string {
	function, argument := firstWord(text)
	if argument == "" || strings.ContainsAny(function, "$:") {
		name, _, substitutes := strings.Cut(m.expand(text), ":")
		if !isSure(name) {
			m.doubt(project.Evaluates)
		}
		if value := m.valueOf(name); !substitutes && isSure(name) {
			return value
		}
		return mark("", anything)
	}
	comma := indexOutside(argument, ",")
	first := m.expand(argument[:comma])
	if function == "foreach" || function == "let" {
		m.varies[strings.TrimSpace(first)] = true
	}
	rest := m.expand(argument[comma:])
	switch function {
	case "info", "warning", "error":
		return ""
	case "if":
		if strings.Trim(rest, ", ") == "" {
			return ""
		}
	case "shell":
		m.addShell(argument, first+rest)
	case "call":
		if name := strings.TrimSpace(first); !isSure(name) || isOneOf(name, "shell eval file guile call") {
			m.lose(project.Evaluates)
		}
		m.valueOf(strings.TrimSpace(first))
	case "file":
		m.doubt(project.Evaluates)
	case "eval", "guile":
		m.lose(project.Evaluates)
	}
	return mark("", anything)
}

func (m *makefile) valueOf(name string) string {
	if value, ok := m.automatic[name]; ok {
		return value
	}
	v, defined := m.variables[name]
	value := v.value
	if defined && !v.isExpanded {
		value = m.expand(value)
	}
	m.expanded += len(value)
	switch {
	case len(value) > maxValue, m.expanded > maxExpansion, m.varies[name], !defined && !nameForm().MatchString(name):
		return mark(name, anything)
	case !defined, v.isDefault:
		return mark(name, value)
	}
	return value
}

// addShell adds a command that make runs to compute a value, once.
func (m *makefile) addShell(text, expanded string) {
	step := project.Step{Name: "$(shell)", Text: text, Runs: m.shellLine(expanded), Directory: m.Directory}
	for _, earlier := range m.task.Steps {
		if earlier == step {
			return
		}
	}
	m.addStep(step)
}

// shellLine returns an expanded line as a shell is given it. A value that is not sure becomes ${NAME}.
// At the start of the line it would hide the command, so there its usual value stands, or else nothing.
func (m *makefile) shellLine(expanded string) string {
	const prefixes = "@-+ \t"
	line := strings.TrimLeft(expanded, prefixes)
	if isSure(line) {
		return line
	}
	m.doubt(project.Variables)
	for strings.HasPrefix(line, markStart) {
		first, rest, _ := strings.Cut(line, markEnd)
		_, value, _ := strings.Cut(first, markUsual)
		if value != "" && !strings.Contains(value, anything) {
			line = strings.TrimLeft(value+rest, prefixes)
			continue
		}
		if next := strings.TrimLeft(rest, " \t"); next == "" || next[0] == '-' || next[0] == '/' {
			break
		}
		line = strings.TrimLeft(rest, prefixes)
	}
	return marks().ReplaceAllString(line, "$${$1}")
}

// closing returns the index of the bracket that closes the one at open, or else the text's length.
func closing(text string, open int) int {
	closer := byte(')')
	if text[open] == '{' {
		closer = '}'
	}
	depth := 0
	for i := open; i < len(text); i++ {
		switch text[i] {
		case text[open]:
			depth++
		case closer:
			depth--
		}
		if depth == 0 {
			return i
		}
	}
	return len(text)
}

// indexOutside returns the index of the first of some characters that is
// neither escaped nor in a reference, or else the text's length.
func indexOutside(text, characters string) int {
	for i := 0; i < len(text); i++ {
		switch {
		case strings.IndexByte(characters, text[i]) >= 0:
			return i
		case strings.HasPrefix(text[i:], "$("), strings.HasPrefix(text[i:], "${"):
			i = closing(text, i+1)
		case text[i] == '\\', text[i] == '$':
			i++
		}
	}
	return len(text)
}

func firstWord(text string) (word, rest string) {
	text = strings.TrimLeft(text, " \t")
	end := strings.IndexAny(text, " \t")
	if end < 0 {
		return text, ""
	}
	return text[:end], strings.TrimLeft(text[end:], " \t")
}
