package tasks

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
)

const maxGoals = 8

// A makeRequest is what one command asks of make.
type makeRequest struct {
	goals     []string // none means the default goal
	directory string
	file      string
	overrides []string // NAME=value
	unsure    bool     // the form is not plain
	mayAdd    bool     // an expansion after -j may hold more words
}

func (r makeRequest) name() string {
	if r.unsure || len(r.goals) == 0 {
		return "make"
	}
	return strings.Join(r.goals, " ")
}

func makeRequestOf(command *shell.Command) (request, bool) {
	call := &command.Call
	var asked makeRequest
	for _, part := range call.Parts {
		isValue := part.Role == programs.OptionValue
		isCount := isValue && part.Kind.Is(programs.Incidental) || part.Role == programs.Operand && isOneOf(call.Args[part.Arg-1], "-j --jobs")
		switch {
		case part.Role == programs.Option:
			asked.unsure = asked.unsure || part.Kind == 0
		case isCount && programs.HasHole(part.Text):
			asked.mayAdd = true
		case isCount && (isValue || isNumber(part.Text)), part.Role == programs.EndOfOptions:
		case command.Args[part.Arg].IsComputed(), part.Text == "", part.Text == "-", part.Text[0] == '~':
			asked.unsure = true
		case isValue && part.Kind.Is(programs.Directory):
			asked.unsure = asked.unsure || asked.directory != ""
			asked.directory = part.Text
		case isValue && part.Kind.Is(programs.ScriptFile):
			asked.unsure = asked.unsure || asked.file != ""
			asked.file = part.Text
		case isValue:
			asked.unsure = true
		case strings.Contains(part.Text, "="):
			name, value, _ := strings.Cut(part.Text, "=")
			asked.unsure = asked.unsure || !nameForm().MatchString(name) || strings.ContainsAny(value, anything+markStart+markUsual+markEnd)
			asked.overrides = append(asked.overrides, part.Text)
		default:
			asked.goals = append(asked.goals, part.Text)
		}
	}
	return asked, !onlyAsksAbout(call) && !slices.Equal(call.Args[1:], []string{"-v"})
}

func (r makeRequest) resolve(start lookup) []project.Task {
	m := &makefile{lookup: start, rules: map[string][]*rule{}, varies: map[string]bool{}}
	if r.unsure || len(r.goals) > maxGoals {
		m.lose(project.Undetermined)
	}
	if r.mayAdd {
		m.doubt(project.Computed)
		m.task.Pinned = false
	}
	if !m.enter(r.directory) {
		return m.tasks()
	}
	m.setVariables(r)
	if !m.loadFirst(strings.Fields("GNUmakefile makefile Makefile"), r.file) {
		m.guess(project.Undetermined)
		return m.tasks()
	}
	m.expandExported()
	b := newBuild(m, len(r.overrides) > 0)
	b.remakeMakefiles()

	goals := r.goals[:min(len(r.goals), maxGoals)]
	if len(goals) == 0 {
		goal := m.firstGoal
		if _, isSet := m.variables[".DEFAULT_GOAL"]; isSet {
			goal = strings.TrimSpace(m.valueOf(".DEFAULT_GOAL"))
		}
		if goal == "" || strings.ContainsAny(goal, anything+markStart+" \t") {
			if goal != "" || len(m.task.Unread) == 0 { // or else the file was not read
				m.guess(project.Undetermined)
			}
			return m.tasks()
		}
		goals = []string{goal}
	}
	var found []project.Task
	shared := m.task
	for _, goal := range goals {
		m.task.Name = goal
		b.addGoal(withoutDot(goal))
		found = append(found, m.task)
		m.task = shared
		m.task.Steps = nil // make reads its files once
	}
	return found
}

// setVariables sets those that make has before it reads a file.
func (m *makefile) setVariables(r makeRequest) {
	m.variables = map[string]variable{
		"MAKE": {value: "make"}, "RM": {value: "rm -f"}, "SHELL": {value: "/bin/sh"},
		"CC": {value: "cc", isDefault: true}, "CXX": {value: "g++", isDefault: true},
		"CURDIR":       {value: m.Directory, isExpanded: true},
		"MAKECMDGOALS": {value: strings.Join(r.goals, " "), isExpanded: true},
	}
	for _, override := range r.overrides {
		name, value, _ := strings.Cut(override, "=")
		m.assign(name, strings.TrimLeft(value, " \t"), []string{"override", "export"})
	}
}

// loadFirst reads the file that is named, or else the first of the usual ones, and reports whether there is one.
func (m *makefile) loadFirst(names []string, named string) bool {
	if named != "" {
		names = []string{named}
	}
	for _, name := range names {
		m.files = append(m.files, name) // make tries to make a missing one only if it finds none
		if m.load(name) {
			m.task.File = m.fromRoot(project.Absolute(name, m.Directory, ""))
			if _, isSet := m.variables["MAKEFILE_LIST"]; !isSet && len(m.files) == 1 {
				m.variables["MAKEFILE_LIST"] = variable{value: name, isExpanded: true}
			}
			return true
		}
		m.files = nil
	}
	m.task.Pinned = false
	return false
}

// expandExported finds what the variables run and change that every recipe is given.
func (m *makefile) expandExported() {
	if m.exportsAll || m.rules[".EXPORT_ALL_VARIABLES"] != nil {
		m.exported = slices.AppendSeq(m.exported, maps.Keys(m.variables))
	}
	slices.Sort(m.exported)
	for _, name := range slices.Compact(m.exported) {
		m.valueOf(name)
		if Steers(name) && !isOneOf(name, "MAKE RM MAKEFLAGS GNUMAKEFLAGS") {
			m.doubt(project.Settings)
		}
	}
}

// addRecipe adds a target's recipe as one step, in which each line starts from the task's folder.
func (m *makefile) addRecipe(target string, r *rule, prerequisites []string) {
	m.automatic = map[string]string{"@": target, "@D": path.Dir(target), "@F": path.Base(target)}
	if all := strings.Join(prerequisites, " "); !strings.ContainsAny(all, anything+"|") && !m.varies["VPATH"] {
		m.automatic["<"], _ = firstWord(all)
		m.automatic["^"] = strings.Join(withoutRepeats(prerequisites), " ")
	}
	text := strings.Join(r.recipe, "\n")
	var lines []string
	for _, written := range r.recipe {
		for _, line := range logicalLines(marks().ReplaceAllStringFunc(m.expand(written), onOneLine)) {
			if line = m.shellLine(line); line != "" && line[0] != '#' {
				lines = append(lines, line)
			}
		}
	}
	m.automatic = nil
	if len(lines) > 1 && m.rules[".ONESHELL"] == nil {
		for i, line := range lines {
			lines[i] = m.apart(line)
		}
	}
	if strings.Contains(text, "\ufffd") {
		m.doubt(project.Undetermined) // it is not UTF-8
	}
	if strings.TrimSpace(text) != "" {
		m.addStep(project.Step{Name: target, Text: text, Runs: strings.Join(lines, "\n"), Directory: m.Directory})
	}
}

func onOneLine(text string) string { return strings.ReplaceAll(text, "\n", ";") }

// apart keeps a line from changing how the next is read, since each has a shell of its own.
func (m *makefile) apart(line string) string {
	script, err := shell.Read(line)
	switch {
	case err != nil || len(script.Unparsed) > 0:
		m.doubt(project.Undetermined)
		return "sh -c " + shellText([]shell.Word{{Text: shell.Text{S: line}}})
	case slices.ContainsFunc(script.Commands, func(command *shell.Command) bool {
		return command.Call.Has(programs.ChangesDir | programs.MayChangeDir | programs.InShell)
	}):
		return "( " + line + "\n)"
	}
	return line
}

func withoutRepeats(names []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		repeated := seen[name]
		seen[name] = true
		return repeated
	})
}

// recipeFirst orders a target's rules as make orders their prerequisites.
func recipeFirst(a, b *rule) int { return cmp.Compare(min(len(b.recipe), 1), min(len(a.recipe), 1)) }
