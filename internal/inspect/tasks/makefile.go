package tasks

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
)

const maxMakefiles = 16

// A makefile is what can be told of one, and of those that it includes, without running make.
type makefile struct {
	lookup
	files     []string           // as make names them, missing ones too
	rules     map[string][]*rule // by target
	patterns  []pattern
	firstGoal string

	variables  map[string]variable
	varies     map[string]bool   // variables that depend on a condition or on the target
	automatic  map[string]string // of the recipe that is being expanded
	exported   []string
	exportsAll bool
	expanded   int // bytes so far
	nesting    int

	current      *rule // that recipe lines belong to
	conditionals int   // that are open
	ruleCount    int
	interrupted  []*rule // that get later recipe lines if a condition skips what ended them
	hasBranched  bool    // an else or an endif came after the last statement
}

// A rule is one line of targets, with its recipe.
type rule struct {
	position      int
	prerequisites []string // a name holds "anything" where make computes it
	recipe        []string
	doubleColon   bool
	conditional   bool // it, or a line of its recipe, depends on a condition
	usesDefaults  bool // the environment may change its names
}

// A pattern is a target that stands for many: it has a %, or make computes a part of it.
type pattern struct {
	*rule
	prefix, suffix string
	isComputed     bool
}

var (
	continuation = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[ \t]*(\\\n[ \t]*)+`) })
	shellWord    = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^((/usr|/usr/local|/opt/homebrew)?/bin/)?(env|sh|bash|dash|zsh)$|^-[CEOceouvx]+$|` +
			`^(pipefail|errexit|errtrace|nounset|xtrace|globstar|extglob|inherit_errexit|--noprofile|--norc)$`)
	})
)

// load reads a file in GNU make's syntax, and reports whether it is there.
func (m *makefile) load(name string) bool {
	text, found := m.read(project.Absolute(name, m.Directory, ""))
	if strings.ContainsAny(text, anything+markStart+markUsual+markEnd) {
		m.lose(project.Unreadable)
		return true
	}
	open := m.conditionals
	lines := logicalLines(strings.ReplaceAll(strings.ToValidUTF8(text, "\ufffd"), "\r\n", "\n"))
	for len(lines) > 0 {
		lines = m.readLine(lines[0], lines[1:])
	}
	if m.conditionals != open {
		m.guess(project.Unreadable)
	}
	m.current = nil
	return found
}

// logicalLines splits text at each line end that no backslash continues.
func logicalLines(text string) []string {
	var lines []string
	start := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '\n':
			lines = append(lines, text[start:i])
			start = i + 1
		}
	}
	return append(lines, text[start:])
}

// readLine reads a line, and returns those after it that are still to be read.
func (m *makefile) readLine(line string, later []string) []string {
	recipe, isIndented := strings.CutPrefix(line, "\t")
	if isIndented && (m.current == nil || m.hasBranched) {
		for _, r := range m.interrupted {
			r.conditional = true
		}
		m.interrupted = nil
	}
	if isIndented && m.current != nil {
		m.current.recipe = append(m.current.recipe, strings.ReplaceAll(recipe, "\n\t", "\n"))
		m.current.conditional = m.current.conditional || m.conditionals > 0
		return later
	}
	code := joinContinued(line)
	code = strings.TrimLeft(code[:indexOutside(code, "#")], " \t")
	word, rest := directive(code)
	switch {
	case code == "":
	case isOneOf(word, "ifeq ifneq ifdef ifndef"):
		m.expand(rest)
		m.conditionals++
	case word == "else":
		m.expand(rest)
		m.hasBranched = true
	case word == "endif":
		m.conditionals--
		m.hasBranched = true
	default:
		if m.conditionals == 0 {
			m.interrupted = nil
		} else if m.current != nil {
			m.interrupted = append(m.interrupted, m.current)
		}
		m.current = nil
		m.hasBranched = false
		return m.readStatement(code, line, later)
	}
	return later
}

func joinContinued(line string) string {
	if !strings.Contains(line, "\n") {
		return line
	}
	return continuation().ReplaceAllString(line, " ")
}

// directive returns a line's first word and the rest, unless that word is a variable that is being set.
func directive(code string) (word, rest string) {
	word, rest = firstWord(code)
	if strings.HasPrefix(strings.TrimLeft(rest, ":+?!"), "=") {
		return "", code
	}
	return word, rest
}

// readStatement reads a directive, an assignment or a rule. Code is its line, joined and without a comment.
func (m *makefile) readStatement(code, line string, later []string) []string {
	var modifiers []string
	word, rest := directive(code)
	for isOneOf(word, "export unexport override private") && !strings.HasPrefix(rest, ":") {
		modifiers = append(modifiers, word)
		code = rest
		word, rest = directive(code)
	}
	at := indexOutside(code, ":=")
	switch {
	case word == "define":
		end := slices.IndexFunc(later, func(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " "), "endef") })
		if end < 0 || slices.ContainsFunc(later[:end], func(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " "), "define ") }) {
			m.lose(project.Undetermined)
			return nil
		}
		m.assign(strings.TrimRight(rest, " \t="), joinContinued(strings.Join(later[:end], "\n")), modifiers)
		return later[end+1:]
	case strings.HasPrefix(strings.TrimLeft(code[at:], ":"), "="):
		equals := indexOutside(code, "=")
		m.assign(code[:equals], strings.ReplaceAll(strings.TrimLeft(code[min(equals+1, len(code)):], " \t"), `\#`, "#"), modifiers)
	case isOneOf(word, "include -include sinclude"):
		m.include(m.expand(rest), word == "include")
	case isOneOf(word, "load -load undefine"):
		m.lose(project.Undetermined)
	case word == "vpath":
		m.varies["VPATH"] = true
	case len(modifiers) > 0:
		m.exported = append(m.exported, strings.Fields(m.expand(code))...)
		m.exportsAll = m.exportsAll || code == "" || strings.Contains(code, "$")
	case at < len(code):
		m.readRule(code, at, line)
	case !strings.Contains(code, "$"):
		m.guess(project.Unreadable)
	case strings.TrimSpace(m.expand(code)) != "": // what it expands to is read as a makefile
		m.doubt(project.Evaluates)
	}
	return later
}

func (m *makefile) include(expanded string, isNeeded bool) {
	if !isSure(expanded) {
		m.missInclude()
	}
	for name := range strings.FieldsSeq(usual(expanded)) {
		if strings.ContainsAny(name, anything+`*?[~\`) || len(m.files) >= maxMakefiles {
			m.missInclude()
			continue
		}
		m.files = append(m.files, name)
		wasPinned := m.task.Pinned
		if found := m.load(name); isNeeded && !found || wasPinned && !m.task.Pinned {
			m.missInclude()
		}
	}
}

func (m *makefile) missInclude() {
	m.doubt(project.Includes)
	m.task.Pinned = false
	if m.firstGoal == "" {
		m.firstGoal = anything
	}
}

// assign sets a variable. Left is its name, with the operator but for the "=".
func (m *makefile) assign(left, value string, modifiers []string) {
	name := strings.TrimRight(left, ":+?!")
	operator := left[len(name):]
	name = strings.TrimSpace(m.expand(name))
	if !isSure(name) {
		m.doubt(project.Variables)
	}
	old, defined := m.variables[name]
	v := variable{value: value, isFixed: slices.Contains(modifiers, "override")}
	switch {
	case operator == "?" && defined:
		return
	case operator == "?":
		v.isDefault = true
	case operator == "!":
		m.addShell(value, m.expand(value))
		v.value = mark(name, anything)
		v.isExpanded = true
	case operator == "+" && old.isExpanded, strings.HasPrefix(operator, ":"):
		v.value = m.expand(value)
		v.isExpanded = true
	}
	if slices.Contains(modifiers, "export") {
		m.exported = append(m.exported, name)
	}
	m.judgeSetting(name, v)
	if operator == "+" {
		v.isDefault = old.isDefault || !defined
		m.expanded += len(old.value)
		if old.value != "" && m.expanded <= maxExpansion {
			v.value = old.value + " " + v.value
		}
	}
	if old.isFixed && !v.isFixed {
		return
	}
	m.varies[name] = m.varies[name] || m.conditionals > 0 || slices.Contains(modifiers, "private")
	if m.conditionals > 0 && defined && !old.isExpanded {
		m.expand(old.value) // it may stay
	}
	m.variables[name] = v
}

// judgeSetting notes a variable that changes how recipes are found or run.
func (m *makefile) judgeSetting(name string, v variable) {
	words := strings.Fields(v.value)
	switch name {
	case ".RECIPEPREFIX":
		m.guess(project.Undetermined)
	case ".EXTRA_PREREQS":
		m.doubt(project.Prerequisite)
	case "SHELL", ".SHELLFLAGS":
		if slices.ContainsFunc(words, func(word string) bool { return !shellWord().MatchString(word) }) {
			m.doubt(project.Settings)
		}
	case "MAKEFLAGS", "GNUMAKEFLAGS":
		if slices.ContainsFunc(programs.Match(append([]string{"make"}, words...)).Parts, func(part programs.Part) bool {
			return !part.Kind.Is(programs.Incidental) && !isNumber(part.Text)
		}) {
			m.doubt(project.Settings)
		}
	case "VPATH":
		m.varies[name] = true
	case "PATH", "HOME", "BASH_ENV", "NODE_OPTIONS": // make exports what came from the environment
		m.doubt(project.Settings)
	}
}

func (m *makefile) readRule(code string, colon int, line string) {
	after, doubleColon := strings.CutPrefix(code[colon+1:], ":")
	semicolon := indexOutside(after, ";")
	if equals := indexOutside(after[:semicolon], "="); equals < semicolon { // a variable for these targets
		m.expand(code[:colon] + after[equals:])
		for name := range strings.FieldsSeq(strings.TrimRight(after[:equals], ":+?!")) {
			m.varies[name] = true
			m.exported = append(m.exported, name)
			m.judgeSetting(name, variable{value: after[equals+1:]})
		}
		if strings.Contains(after[:equals], "$") || strings.HasSuffix(after[:equals], "!") {
			m.doubt(project.Evaluates)
		}
		return
	}
	targets := m.expand(strings.TrimSuffix(code[:colon], "&"))
	prerequisites := m.expand(after[:semicolon])
	if strings.ContainsAny(usual(targets), ":;=") || strings.ContainsAny(usual(prerequisites), ";=") {
		m.guess(project.Undetermined)
	}
	m.ruleCount++
	r := &rule{position: m.ruleCount, doubleColon: doubleColon, conditional: m.conditionals > 0, usesDefaults: !isSure(targets + prerequisites)}
	r.prerequisites = targetNames(strings.ReplaceAll(prerequisites, "|", " | "), `*?[\(~$:%`)
	if semicolon < len(after) {
		recipe := line[min(indexOutside(line, ";")+1, len(line)):]
		r.recipe = []string{strings.ReplaceAll(strings.TrimLeft(recipe, " \t"), "\n\t", "\n")}
	}
	m.current = r
	for _, target := range targetNames(targets, `*?[\(~`) {
		m.addTarget(target, r)
	}
}

// targetNames splits expanded text into names. One with any of the special characters may be anything.
func targetNames(expanded, special string) []string {
	names := strings.Fields(usual(expanded))
	for i, name := range names {
		names[i] = withoutDot(name)
		if strings.ContainsAny(name, special) {
			names[i] = anything
		}
	}
	return names
}

// withoutDot drops a leading "./", as make does.
func withoutDot(name string) string {
	for strings.HasPrefix(name, "./") && len(name) > len("./") {
		name = strings.TrimLeft(name[1:], "/")
	}
	return name
}

func (m *makefile) addTarget(target string, r *rule) {
	first, last := strings.IndexAny(target, anything+"%"), strings.LastIndexAny(target, anything+"%")
	if first >= 0 {
		m.patterns = append(m.patterns, pattern{rule: r, prefix: target[:first], suffix: target[last+1:], isComputed: strings.Contains(target, anything)})
	} else if rules := m.rules[target]; len(rules) == 0 || rules[len(rules)-1] != r {
		m.rules[target] = append(rules, r)
	}
	isSpecial := strings.HasPrefix(target, ".") && !strings.Contains(target, "/") || strings.Contains(target, "%")
	if m.firstGoal == "" && !isSpecial {
		m.firstGoal = target
		if r.conditional {
			m.firstGoal = anything
		}
	}
}

// matches also tries a name without its folder, as make does for a pattern that has none.
func (p pattern) matches(name string) bool {
	return strings.HasSuffix(name, p.suffix) && (strings.HasPrefix(name, p.prefix) || !p.isComputed && strings.HasPrefix(path.Base(name), p.prefix))
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
