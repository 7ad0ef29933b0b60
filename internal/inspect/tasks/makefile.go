package tasks

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// unknown stands in a target's name for text that make computes. A makefile that is read holds no such byte.
const unknown = "\x00"

// A makefile is what can be told of one without running make.
type makefile struct {
	rules  []*rule
	values map[string]string // of variables, as far as the file has been read

	includes     bool
	includeFirst bool // an include comes before the first goal
	evaluates    bool // it has $(shell) or != outside recipes
	opaque       bool // it computes rules, or changes how recipes are read or run

	overrides    []string // variables that the command line sets
	current      *rule    // that recipe lines belong to
	conditionals int      // that are open
	defines      int      // that are open
	firstGoal    string
}

// A rule is one line of targets, with its recipe.
type rule struct {
	targets          []string
	recipe           []string
	hasPrerequisites bool
	doubleColon      bool
	conditional      bool // it, or a line of its recipe, depends on a condition
}

// parseMakefile reads GNU make's syntax, and reports whether the text is well formed.
func parseMakefile(text string, overrides []string) (*makefile, bool) {
	if strings.Contains(text, unknown) || !utf8.ValidString(text) {
		return nil, false
	}
	m := &makefile{values: map[string]string{}, overrides: overrides}
	text = strings.ReplaceAll(strings.TrimPrefix(text, byteOrderMark), "\r\n", "\n")
	for _, line := range logicalLines(text) {
		if !m.readLine(line) {
			return m, m.opaque
		}
	}
	return m, m.conditionals == 0 && m.defines == 0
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

func (m *makefile) readLine(line string) bool {
	recipe, isIndented := strings.CutPrefix(line, "\t")
	if isIndented && m.current != nil {
		m.current.recipe = append(m.current.recipe, strings.ReplaceAll(recipe, "\n\t", "\n"))
		m.current.conditional = m.current.conditional || m.conditionals > 0
		return true
	}
	joined := strings.ReplaceAll(line, "\\\n", " ")
	if m.defines > 0 {
		m.readDefined(joined, isIndented)
		return true
	}
	code := strings.TrimSpace(joined[:indexOutside(joined, "#")])
	if code == "" {
		return true
	}
	word, rest := firstWord(code)
	isAssignment := strings.HasPrefix(strings.TrimLeft(rest, ":+?!"), "=")
	switch {
	case isAssignment:
	case isOneOf(word, "ifeq", "ifneq", "ifdef", "ifndef"):
		m.noteFunctions(rest)
		m.conditionals++
		return true
	case word == "else":
		m.noteFunctions(rest)
		return m.conditionals > 0
	case word == "endif":
		m.conditionals--
		return m.conditionals >= 0
	}
	// If a condition skips this line, later recipe lines belong to the rule before it.
	if m.conditionals > 0 && m.current != nil {
		m.current.conditional = true
	}
	m.current = nil
	return m.readStatement(code, line)
}

// readDefined reads a line between define and endef.
func (m *makefile) readDefined(line string, isIndented bool) {
	m.noteFunctions(line)
	switch word, _ := firstWord(line); {
	case isIndented:
	case word == "define":
		m.defines++
	case word == "endef":
		m.defines--
	}
}

// readStatement reads a directive, an assignment or a rule. Code is its line, joined and without a comment.
func (m *makefile) readStatement(code, line string) bool {
	word, rest := firstWord(code)
	isExported := false
	for isOneOf(word, "export", "unexport", "override", "private") && !strings.HasPrefix(rest, ":") {
		isExported = true
		code = rest
		word, rest = firstWord(code)
	}
	at := indexOutside(code, ":=")
	isAssignment := strings.HasPrefix(strings.TrimLeft(code[at:], ":"), "=")
	isDirective := !strings.HasPrefix(strings.TrimLeft(rest, ":+?!"), "=")
	switch {
	case isDirective && isOneOf(word, "define", "undefine"):
		name, _ := firstWord(rest)
		m.assign(strings.TrimRight(name, ":+?!="), unknown)
		m.evaluates = m.evaluates || strings.Contains(rest, "!=")
		if word == "define" {
			m.defines++
		}
	case isAssignment:
		m.readAssignment(code)
	case isOneOf(word, "include", "-include", "sinclude"):
		m.includes = true
		m.includeFirst = m.includeFirst || m.firstGoal == ""
	case isOneOf(word, "load", "-load"):
		m.opaque = true
	case isExported, word == "vpath":
	case at < len(code):
		m.readRule(code, at, line)
		return true
	case !strings.Contains(code, "$"):
		return false
	default: // what it expands to is read as a makefile
		m.opaque = m.opaque || !isOneOf(word, "$(info", "$(warning", "$(error") || closing(code, 1) != len(code)-1
	}
	m.noteFunctions(code)
	return true
}

func (m *makefile) readAssignment(code string) {
	left, value, _ := strings.Cut(code, "=")
	name := strings.TrimRight(left, ":+?!")
	operator := left[len(name):]
	name = strings.TrimSpace(name)
	value = strings.TrimSpace(value)
	m.evaluates = m.evaluates || operator == "!"
	isPlain := strings.Trim(operator, ":") == "" || isOneOf(name, "MAKEFLAGS", ".SHELLFLAGS")
	switch {
	case !isPlain:
		value = unknown
	case operator == "" && strings.Contains(value, "$"): // it is expanded where it is used
		value = expand(value, nil)
	default:
		value = expand(value, m.values)
	}
	m.assign(name, value)
}

func (m *makefile) assign(name, value string) {
	m.opaque = m.opaque || strings.Contains(name, "$") || steersMake(name, value)
	if m.conditionals > 0 || slices.Contains(m.overrides, name) || m.includes && name != ".DEFAULT_GOAL" {
		value = unknown
	}
	m.values[name] = value
}

// steersMake reports whether an assignment changes how recipes are found or run.
func steersMake(name, value string) bool {
	var harmless []string
	switch name {
	case ".RECIPEPREFIX", ".EXTRA_PREREQS":
		return true
	case "SHELL", ".SHELLFLAGS":
		harmless = []string{
			"sh", "bash", "zsh", "/bin/sh", "/bin/bash", "/bin/zsh", "/usr/bin/bash", "/usr/bin/env", "-c", "-e", "-u", "-o", "-x",
			"-ec", "-eu", "-eo", "-euo", "-euc", "pipefail", "errexit", "nounset",
		}
	case "MAKEFLAGS", "GNUMAKEFLAGS":
		harmless = makeSwitches
	default:
		return false
	}
	return slices.ContainsFunc(strings.Fields(value), func(word string) bool { return !slices.Contains(harmless, word) })
}

func (m *makefile) readRule(code string, colon int, line string) {
	after, doubleColon := strings.CutPrefix(code[colon+1:], ":")
	semicolon := indexOutside(after, ";")
	prerequisites := strings.TrimSpace(after[:semicolon])
	m.noteFunctions(code[:colon] + prerequisites)
	if equals := indexOutside(prerequisites, "="); equals < len(prerequisites) { // a variable for these targets
		m.noteFunctions(after)
		m.evaluates = m.evaluates || strings.HasSuffix(prerequisites[:equals], "!")
		for name := range strings.FieldsSeq(strings.TrimRight(prerequisites[:equals], ":+?!")) {
			m.opaque = m.opaque || strings.Contains(name, "$") || steersMake(name, after[strings.IndexByte(after, '=')+1:])
		}
		return
	}
	r := &rule{hasPrerequisites: prerequisites != "", doubleColon: doubleColon, conditional: m.conditionals > 0}
	for target := range strings.FieldsSeq(expand(strings.TrimSuffix(code[:colon], "&"), m.values)) {
		if strings.ContainsAny(target, `*?[\(`) {
			target = unknown
		}
		r.targets = append(r.targets, strings.TrimPrefix(target, "./"))
	}
	if semicolon < len(after) {
		recipe := line[min(indexOutside(line, ";")+1, len(line)):]
		r.recipe = []string{strings.ReplaceAll(strings.TrimLeft(recipe, " \t"), "\n\t", "\n")}
	}
	m.rules = append(m.rules, r)
	m.current = r
	m.noteGoal(r)
}

// noteGoal keeps the first target that can be the default goal.
func (m *makefile) noteGoal(r *rule) {
	for _, target := range r.targets {
		isSpecial := strings.HasPrefix(target, ".") && !strings.Contains(target, "/")
		if m.firstGoal != "" || strings.Contains(target, "%") {
			return
		}
		if isSpecial {
			continue
		}
		m.firstGoal = target
		if r.conditional {
			m.firstGoal = unknown
		}
	}
}

// noteFunctions looks for the functions that act while make reads the file.
func (m *makefile) noteFunctions(code string) {
	calls := func(function string) bool {
		return strings.Contains(code, "$("+function) || strings.Contains(code, "${"+function) || strings.Contains(code, "call "+function)
	}
	m.evaluates = m.evaluates || calls("shell") || calls("file ")
	m.opaque = m.opaque || calls("eval") || calls("guile")
}

// defaultGoal returns the goal of a bare make, or "" if it cannot be told.
func (m *makefile) defaultGoal() string {
	goal, isSet := m.values[".DEFAULT_GOAL"]
	if !isSet && !m.includeFirst {
		goal = m.firstGoal
	}
	if strings.ContainsAny(goal, unknown+" \t") {
		return ""
	}
	return goal
}

// mayCompute reports whether a target that make computes may be the goal.
func (r *rule) mayCompute(goal string) bool {
	return slices.ContainsFunc(r.targets, func(target string) bool {
		first, last := strings.Index(target, unknown), strings.LastIndex(target, unknown)
		return first >= 0 && strings.HasPrefix(goal, target[:first]) && strings.HasSuffix(goal, target[last+1:])
	})
}

// isImplicit reports whether a rule may serve goals that it does not name.
func (r *rule) isImplicit() bool {
	return len(r.recipe) > 0 && slices.ContainsFunc(r.targets, func(target string) bool {
		return strings.Contains(target, "%") || strings.HasPrefix(target, ".")
	})
}

func firstWord(text string) (word, rest string) {
	text = strings.TrimLeft(text, " \t")
	end := strings.IndexAny(text, " \t")
	if end < 0 {
		return text, ""
	}
	return text[:end], strings.TrimLeft(text[end:], " \t")
}
