package tasks

import (
	"path"
	"slices"
	"strings"

	"approvalbot/internal/inspect/project"
)

const (
	maxTargets = 256 // that are visited for one command

	// sourceSuffixes are those from which make's own rules build a file that has none.
	sourceSuffixes = ".o .c .cc .C .cpp .p .f .F .m .r .s .S .mod .sh .y .l .w .web ,v"
	// builtSuffixes are those of the files that make's own rules build from others.
	builtSuffixes = ".o .ln .s .f .r .m .p .sym .tex .dvi .info .out"
)

// A build follows goals to their prerequisites, in make's order.
type build struct {
	*makefile
	phony    map[string]bool
	visited  map[string]bool
	listings map[string][]string // by folder
	handsOn  bool                // the command sets variables, which a make that it starts inherits
}

func newBuild(m *makefile, handsOn bool) *build {
	b := &build{makefile: m, phony: map[string]bool{}, visited: map[string]bool{}, listings: map[string][]string{}, handsOn: handsOn}
	for _, r := range m.rules[".PHONY"] {
		for _, name := range r.prerequisites {
			b.phony[name] = b.phony[name] || !r.conditional
		}
	}
	suffixes := map[string]bool{".DEFAULT": true}
	for _, r := range slices.Concat(m.rules[".SUFFIXES"], []*rule{{prerequisites: strings.Fields(sourceSuffixes + " " + builtSuffixes)}}) {
		for _, suffix := range r.prerequisites {
			suffixes[suffix] = true
		}
	}
	var suffixRules []pattern // such as .c.o
	for target, rules := range m.rules {
		made := path.Ext(target)
		if made == target {
			made = ""
		}
		if suffixes[strings.TrimSuffix(target, made)] {
			suffixRules = append(suffixRules, pattern{rule: rules[len(rules)-1], suffix: made})
		}
	}
	slices.SortFunc(suffixRules, func(a, b pattern) int { return a.position - b.position })
	m.patterns = append(m.patterns, suffixRules...)
	return b
}

// remakeMakefiles adds what make runs to bring its own files up to date. It then reads them anew.
func (b *build) remakeMakefiles() {
	for _, file := range b.files {
		name := withoutDot(file)
		b.doubtComputed(name, 0)
		switch {
		case slices.ContainsFunc(b.rules[name], func(r *rule) bool { return len(r.prerequisites) > 0 || strings.Join(r.recipe, "") != "" }):
			b.doubt(project.Evaluates)
			b.task.Pinned = false
			b.visit(name)
		case b.mayBeImplicit(name):
			b.doubt(project.Settings)
		}
	}
}

func (b *build) addGoal(goal string) {
	if b.rules[goal] == nil {
		why := project.Undefined
		for _, p := range b.patterns {
			if len(p.recipe) > 0 && p.matches(goal) {
				why = project.Undetermined
				b.addRecipe(goal, p.rule, []string{anything})
			}
		}
		if len(b.task.Unread) == 0 || why != project.Undefined {
			b.guess(why)
		}
	} else {
		b.visit(goal)
	}
	if b.handsOn && slices.ContainsFunc(b.task.Steps, func(step project.Step) bool { return strings.Contains(step.Runs, "make") }) {
		b.doubt(project.Variables)
	}
}

// visit adds the recipes that bring a target up to date, once.
func (b *build) visit(target string) {
	if b.visited[target] || target == "|" || target == ".WAIT" {
		return
	}
	if strings.Contains(target, anything) || len(b.visited) >= maxTargets || b.expanded > maxExpansion {
		b.doubt(project.Prerequisite)
		return
	}
	b.visited[target] = true
	b.expanded += len(b.patterns)
	rules := b.rules[target]
	var last *rule // with a recipe, which wins
	for _, r := range rules {
		if len(r.recipe) > 0 {
			last = r
		}
		if r.conditional {
			b.guess(project.Undetermined)
		}
		if r.usesDefaults {
			b.doubt(project.Variables)
		}
	}
	if last == nil {
		b.doubtComputed(target, 0)
		if b.mayBeImplicit(target) {
			b.doubt(project.Prerequisite)
		}
	} else {
		b.doubtComputed(target, last.position)
	}
	if len(rules) > 0 && rules[0].doubleColon || b.task.Guessed {
		for _, r := range rules {
			b.run(target, r, r.prerequisites)
		}
		return
	}
	var prerequisites []string
	for _, r := range slices.SortedStableFunc(slices.Values(rules), recipeFirst) {
		prerequisites = append(prerequisites, r.prerequisites...)
	}
	b.run(target, last, prerequisites)
}

func (b *build) run(target string, r *rule, prerequisites []string) {
	b.expanded += len(prerequisites)
	for _, name := range prerequisites {
		b.visit(name)
	}
	if r != nil && len(r.recipe) > 0 {
		b.addRecipe(target, r, prerequisites)
	}
}

// doubtComputed notes a rule whose target make computes, if it may add to this target or replace the recipe at a position.
func (b *build) doubtComputed(target string, position int) {
	if slices.ContainsFunc(b.patterns, func(p pattern) bool {
		return p.isComputed && p.matches(target) && (len(p.prerequisites) > 0 || len(p.recipe) > 0 && (p.position > position || p.doubleColon))
	}) {
		b.doubt(project.Variables)
	}
}

// mayBeImplicit reports whether a pattern, or one of make's own rules, may build a file. It pins the sources that it finds.
func (b *build) mayBeImplicit(name string) bool {
	if b.phony[name] {
		return false
	}
	hasPatterns := false
	for _, p := range b.patterns {
		if !p.isComputed && len(p.recipe) > 0 {
			hasPatterns = true
			if p.matches(name) {
				return true
			}
		}
	}
	if b.varies["VPATH"] || isOneOf(path.Ext(name), builtSuffixes) {
		return true
	}
	folder, base := path.Split(project.Absolute(name, b.Directory, ""))
	names := b.list(folder)
	sources := []string{"RCS", "SCCS", "s." + base}
	for suffix := range strings.FieldsSeq(sourceSuffixes) {
		sources = append(sources, base+suffix)
	}
	if stem, isC := strings.CutSuffix(base, ".c"); isC {
		sources = append(sources, stem+".y", stem+".l", stem+".w")
	}
	if at, _ := slices.BinarySearch(names, base+"."); hasPatterns && at < len(names) && strings.HasPrefix(names[at], base+".") {
		sources = append(sources, names[at]) // a pattern may turn it into one of those
	}
	found := false
	for _, source := range sources {
		if _, isThere := slices.BinarySearch(names, source); isThere {
			b.exists(b.Files.Pin(folder + source))
			found = true
		}
		found = found || b.rules[strings.TrimSuffix(name, base)+source] != nil
	}
	return found
}

func (b *build) list(folder string) []string {
	names, isListed := b.listings[folder]
	if !isListed {
		var err error
		names, err = b.Files.List(path.Clean(folder))
		b.exists(err)
		b.listings[folder] = names
	}
	return names
}
