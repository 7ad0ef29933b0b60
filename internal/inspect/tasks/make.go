package tasks

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
)

// makeSwitches are make's options that take no value and do not change which recipe runs.
var makeSwitches = []string{
	"-s", "-k", "-i", "-B", "-w", "-r", "-R", "-S", "-rR", "--silent", "--quiet", "--keep-going", "--ignore-errors",
	"--always-make", "--trace", "--print-directory", "--no-print-directory", "--no-builtin-rules", "--no-builtin-variables",
	"--warn-undefined-variables", "--output-sync", "-O",
}

func makeRequest(args []shell.Word) (request, bool) {
	var asked request
	for len(args) > 0 {
		word := args[0]
		args = args[1:]
		variable, value, assigns := strings.Cut(word.S, "=")
		switch {
		case isOneOf(word.S, "-v", "--version", "-h", "--help"):
			return asked, false
		case isJobCount(word):
			if isOneOf(word.S, "-j", "--jobs") && len(args) > 0 && isNumber(args[0].S) {
				args = args[1:]
			}
		case !isLiteral(word):
			asked.unsure = true
		case strings.HasPrefix(word.S, "-"):
			args = asked.takeMakeOption(word.S, args)
		case assigns:
			asked.unsure = asked.unsure || !isName(variable) || variable == "SHELL" || steersRunners(variable) || strings.Contains(value, "$")
			asked.overrides = append(asked.overrides, variable)
		default:
			asked.names = append(asked.names, word.S)
		}
	}
	if asked.unsure {
		asked.names = nil // some may be values of options
	}
	return asked, true
}

// isJobCount reports whether a word is -j, with any count. A computed count, as in -j$(nproc), is taken for one word.
func isJobCount(word shell.Word) bool {
	count, ok := strings.CutPrefix(word.S, "-j")
	if !ok {
		count, ok = strings.CutPrefix(word.S, "--jobs")
		count = strings.TrimPrefix(count, "=")
	}
	return ok && (count == "" || isNumber(count) || count == string([]byte{shell.Hole}))
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func isName(text string) bool {
	return text != "" && strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789_") == ""
}

// takeMakeOption reads one option, and returns the arguments that follow it and its value.
func (r *request) takeMakeOption(option string, args []shell.Word) []shell.Word {
	if slices.Contains(makeSwitches, option) {
		return args
	}
	name, value, _ := strings.Cut(option, "=")
	if !strings.HasPrefix(option, "--") && len(option) > 2 {
		name, value = option[:2], option[2:]
	}
	if name == option && len(args) > 0 && isLiteral(args[0]) {
		value = args[0].S
		args = args[1:]
	}
	switch {
	case value == "" || value == "-" || value[0] == '~':
		r.unsure = true
	case isOneOf(name, "-C", "--directory") && r.directory == "":
		r.directory = value
	case isOneOf(name, "-f", "--file", "--makefile") && r.file == "":
		r.file = value
	default:
		r.unsure = true
	}
	return args
}

func (p Place) makeTasks(asked request, directory string) []project.Task {
	candidates := []string{"GNUmakefile", "makefile", "Makefile"}
	if asked.file != "" {
		candidates = []string{asked.file}
	}
	for _, name := range candidates {
		file := project.Absolute(name, directory, "")
		content, err := p.Files.Read(file)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return asked.unshown(project.Unreadable)
		}
		folder, known := p.realDirectory(file[:strings.LastIndexByte(file, '/')+1])
		parsed, ok := parseMakefile(string(content), asked.overrides)
		if !known || !ok {
			return asked.unshown(project.Unreadable)
		}
		return parsed.tasks(asked, p.taskIn(path.Join(folder, path.Base(file)), content, directory))
	}
	return asked.unshown(project.Undetermined)
}

// tasks returns a copy of base for each goal.
func (m *makefile) tasks(asked request, base project.Task) []project.Task {
	goals := asked.names
	if len(goals) == 0 {
		goals = []string{m.defaultGoal()}
	}
	// A makefile with a rule for itself is made anew, and read again, before any goal.
	isRemade := slices.ContainsFunc(m.rules, func(r *rule) bool {
		return len(r.recipe) > 0 && slices.ContainsFunc(r.targets, func(target string) bool { return path.Base(target) == path.Base(base.File) })
	})
	if m.opaque || isRemade || goals[0] == "" {
		return asked.unshown(project.Undetermined)
	}
	var found []project.Task
	for _, goal := range goals {
		task := base
		task.Name = goal
		m.describe(&task)
		found = append(found, task)
	}
	return found
}

// describe fills in the steps and the gaps of a named task.
func (m *makefile) describe(task *project.Task) {
	goal := strings.TrimPrefix(task.Name, "./")
	var recipes []*rule
	var isNamed, isUnsure, hasPatterns, hasPrerequisites bool
	for _, r := range m.rules {
		switch {
		case slices.Contains(r.targets, goal):
			isNamed = true
			hasPrerequisites = hasPrerequisites || r.hasPrerequisites
			if len(r.recipe) == 0 {
				continue
			}
			if !r.doubleColon { // the last recipe wins
				recipes = nil
				isUnsure = false
			}
			recipes = append(recipes, r)
			isUnsure = isUnsure || r.conditional
		case r.mayCompute(goal):
			isUnsure = isUnsure || len(r.recipe) > 0
			hasPrerequisites = hasPrerequisites || r.hasPrerequisites
		default:
			hasPatterns = hasPatterns || r.isImplicit()
		}
	}
	switch {
	case isUnsure, len(recipes) == 0 && !hasPrerequisites && (isNamed || hasPatterns || m.includes):
		addGap(task, project.Undetermined)
	case !isNamed:
		addGap(task, project.Undefined)
	default:
		m.addRecipes(task, recipes)
	}
	if hasPrerequisites {
		addGap(task, project.Prerequisites)
	}
	if m.includes {
		addGap(task, project.Includes)
	}
	if m.evaluates {
		addGap(task, project.Evaluates)
	}
}

func (m *makefile) addRecipes(task *project.Task, recipes []*rule) {
	syntax := project.Recipe
	if slices.ContainsFunc(m.rules, func(r *rule) bool { return slices.Contains(r.targets, ".ONESHELL") }) {
		syntax = project.OneShellRecipe
	}
	var lines []string
	for _, r := range recipes {
		lines = append(lines, r.recipe...)
	}
	step := project.Step{Name: task.Name, Text: strings.Join(lines, "\n"), Syntax: syntax}
	if len(step.Text) > maxText {
		addGap(task, project.Unreadable)
		return
	}
	if len(lines) == 0 {
		return
	}
	task.Steps = []project.Step{step}
	if strings.Contains(strings.ReplaceAll(step.Text, "$$", ""), "$") {
		addGap(task, project.Variables)
	}
	if callsTasks(step) {
		addGap(task, project.Calls)
	}
}

func callsTasks(step project.Step) bool {
	script, err := shell.Read(ShellText(step))
	return err != nil || slices.ContainsFunc(script.Commands, func(command *shell.Command) bool {
		_, ok := requestOf(command)
		return ok
	})
}
