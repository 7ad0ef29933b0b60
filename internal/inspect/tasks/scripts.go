package tasks

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
)

// A packageLookup builds a task from the scripts of package.json files.
type packageLookup struct {
	lookup
	manager       string
	chain         []manifest // from the directory up to the root
	version       int        // the manager's major one, or 0 if the project pins none
	switchesHooks bool       // a settings file turns scripts on or off
}

// findPackage reads the manifests above the directory, and reports whether there is one.
func (l *packageLookup) findPackage() bool {
	l.chain = l.manifests()
	if len(l.chain) == 0 {
		l.lose(project.Undetermined)
		return false
	}
	l.task.File = l.fromRoot(path.Join(l.chain[0].folder, "package.json"))
	for _, m := range l.chain {
		manager, version, pinned := strings.Cut(m.packageManager, "@")
		if pinned && (l.manager == manager || l.manager == "") {
			major, _, _ := strings.Cut(version, ".")
			l.manager = manager
			l.version, _ = strconv.Atoi(major) // anything else pins no version
			break
		}
	}
	return true
}

func (r scriptRequest) resolve(start lookup) []project.Task {
	l := packageLookup{lookup: start, manager: r.manager}
	if !l.enter(r.directory) {
		return l.tasks()
	}
	if !l.findPackage() {
		if r.namesFile() && !r.unsure && len(l.task.Unread) == 1 {
			return nil
		}
		return l.tasks()
	}
	if r.directory != "" && l.chain[0].folder != l.Directory {
		l.lose(project.Undetermined) // managers differ on whether they look further up
	}
	packages := l.selected(r)
	if r.purpose == runsLifecycle {
		l.task.Pinned = l.task.Pinned && !r.roams
		return l.lifecycle(r, packages)
	}
	own := packages[0]
	isPlain := !r.unsure && len(l.task.Unread) == 0
	if isPlain && own.scripts[r.script] == "" && own.scripts["pre"+r.script] == "" && own.scripts["post"+r.script] == "" && r.mayNameTool() {
		return l.tool(r)
	}
	l.switchesHooks = l.readSettings(r.manager, own.folder)
	switch overrides := r.manager == "pnpm" && l.version >= 11 && isOneOf(r.script, "deploy setup"); {
	case r.unsure:
		l.guess(project.Undetermined)
		l.task.Pinned = l.task.Pinned && onlySelects(r.words)
	case r.purpose == runsVerbOrTask && !overrides:
		l.guess(project.Undetermined)
	case own.scripts[r.script] == "" && len(l.task.Unread) == 0:
		l.guess(project.Undefined)
	}
	others := slices.Compact(slices.Sorted(slices.Values(r.words)))
	for _, m := range packages {
		l.addScript(m, r.script, r.arguments, !r.noHooks || r.unsure)
		for _, name := range others {
			if r.unsure && name != r.script && m.scripts[name] != "" {
				l.addScript(m, name, "", true)
			}
		}
	}
	return l.tasks()
}

// hasOption is true of a form that may name a shell or a settings file of its own.
func hasOption(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "-") })
}

// onlySelects is true where every option picks packages, or says how many run at once and what they print.
func onlySelects(words []string) bool {
	const selecting = "--filter -F -r --recursive -w --workspace --workspaces -ws --if-present --affected --all -t --target -p --projects " +
		"--parallel --concurrency --stream --force --continue --output-logs --ui --silent"
	return !slices.ContainsFunc(words, func(word string) bool {
		name, _, _ := strings.Cut(word, "=")
		return programs.HasHole(word) || strings.Contains(word, "..") || hasOption([]string{word}) && !isOneOf(name, selecting)
	})
}

func (r scriptRequest) namesFile() bool {
	return r.manager == "bun" && strings.ContainsAny(r.script, "./")
}

// mayNameTool reports whether a name that is no script runs none. Yarn looks in other packages for one with a colon.
func (r scriptRequest) mayNameTool() bool {
	return r.namesFile() || r.purpose != runsScript && !strings.Contains(r.script, ":")
}

// tool returns a task only if the tool that a manager starts may run one, as in "pnpm turbo build".
func (l *packageLookup) tool(r scriptRequest) []project.Task {
	text := shellText([]shell.Word{{Text: shell.Text{S: r.script}}}) + " " + r.arguments
	script, err := shell.Read(text)
	if r.purpose == runsVerbOrTask || err == nil && !slices.ContainsFunc(script.Commands, func(command *shell.Command) bool {
		_, asks := Asks(command)
		return asks
	}) {
		return nil
	}
	l.guess(project.OtherRunner)
	l.addStep(project.Step{Name: r.script, Text: text, Runs: text, Directory: l.Directory})
	return l.tasks()
}

// selected returns the one package that a request means, or else all that it may mean.
func (l *packageLookup) selected(r scriptRequest) []manifest {
	installsAll := r.purpose == runsLifecycle && installs(r.manager, r.script)
	if r.selector == "" && !r.roams && !installsAll {
		return l.chain[:1]
	}
	root, patterns := l.workspace(r.manager, l.chain)
	members, complete := l.members(root, patterns)
	all := slices.Clone(l.chain)
	for _, m := range members {
		if !slices.ContainsFunc(l.chain, func(above manifest) bool { return above.folder == m.folder }) {
			all = append(all, m)
		}
	}
	chosen := slices.DeleteFunc(slices.Clone(members), func(m manifest) bool { return !l.selects(r, m) })
	if len(chosen) == 0 && r.manager == "pnpm" { // it lets a scope be left out
		chosen = slices.DeleteFunc(members, func(m manifest) bool { return path.Base(m.name) != r.selector })
	}
	namesRoot := slices.ContainsFunc(l.chain, func(m manifest) bool { return m.folder == root && m.name == r.selector })
	switch {
	case installsAll && root == "" && !r.roams:
		return l.chain[:1]
	case installsAll && complete && !r.roams:
		return all
	case complete && !r.roams && len(chosen) == 1 && !namesRoot:
		l.task.File = l.fromRoot(path.Join(chosen[0].folder, "package.json"))
		return chosen
	}
	l.guess(project.Undetermined)
	l.task.Pinned = l.task.Pinned && complete && !strings.Contains(r.selector, "..") && !path.IsAbs(r.selector)
	return all
}

func (l *packageLookup) selects(r scriptRequest, m manifest) bool {
	folder := path.Join(l.Directory, r.selector)
	if r.manager == "npm" {
		return m.name == r.selector || project.Within(m.folder, folder)
	}
	return m.name == r.selector || strings.HasPrefix(r.selector, "./") && project.Within(m.folder, folder)
}

// lifecycle returns the scripts that a verb such as install runs, or nothing if there surely are none.
func (l *packageLookup) lifecycle(r scriptRequest, packages []manifest) []project.Task {
	for _, m := range slices.Concat(packages[1:], packages[:1]) { // a workspace's root comes last
		for _, name := range lifecycleScripts(r.manager, r.script) {
			l.addScript(m, name, "", false)
		}
	}
	if len(l.task.Steps) == 0 && len(l.task.Unread) == 0 {
		return nil
	}
	mayBeSkipped := slices.ContainsFunc(l.task.Steps, func(step project.Step) bool {
		return isOneOf(step.Name, "prepublish preprepare postprepare") && (r.manager != "npm" || step.Directory != packages[0].folder)
	})
	if l.readSettings(r.manager, packages[0].folder) || r.noHooks || mayBeSkipped {
		l.doubt(project.UnsureHooks)
	}
	installsPart := len(packages) > 1 && (r.selector != "" || len(l.chain) > 1)
	if r.unsure || installsPart {
		l.lose(project.Undetermined)
	}
	return l.tasks()
}

// addScript adds a script, between its pre and post scripts if those are wanted and the manager runs them.
// Yarn dropped them in version 2, and pnpm lacks them in 7 and 8.
func (l *packageLookup) addScript(m manifest, name, arguments string, wantsHooks bool) {
	lacksHooks := l.manager == "yarn" && l.version > 1 || l.manager == "pnpm" && (l.version == 7 || l.version == 8)
	scripts := []string{name}
	if wantsHooks && (!lacksHooks || l.switchesHooks) {
		scripts = []string{"pre" + name, name, "post" + name}
	}
	for _, script := range scripts {
		step := project.Step{Name: script, Text: m.scripts[script], Runs: m.scripts[script], Directory: m.folder}
		switch {
		case step.Text == "":
			continue
		case script == name && arguments != "":
			step.Runs += " " + arguments
		case script != name && (l.switchesHooks || l.version == 0 && isOneOf(l.manager, "yarn pnpm")):
			l.doubt(project.UnsureHooks)
		}
		l.addStep(step)
	}
}

// A listRequest is what npm-run-all or concurrently is asked for.
type listRequest struct {
	runner   string
	patterns []string
	unsure   bool
}

func (r listRequest) name() string { return r.runner }

func listRequestOf(runner string, command *shell.Command) (request, bool) {
	const switches = "-s -p -l -c -k -r -n -g --serial --sequential --parallel --silent --print-label --print-name --continue-on-error " +
		"--race --raw --group --aggregate-output --kill-others --kill-others-on-fail"
	asked := listRequest{runner: runner}
	for _, part := range command.Call.Parts {
		asked.unsure = asked.unsure || programs.HasHole(part.Text) || part.Role == programs.EndOfOptions ||
			part.Role == programs.Option && part.Kind == 0 && !isOneOf(part.Text, switches)
		manager, script, _ := strings.Cut(part.Text, ":")
		switch {
		case part.Role != programs.Operand:
		case runner != "concurrently":
			asked.patterns = append(asked.patterns, part.Text)
		case isOneOf(manager, "npm pnpm yarn bun node deno"): // its other operands are commands, which the shell's reader finds
			asked.patterns = append(asked.patterns, script)
			asked.unsure = asked.unsure || manager != "npm"
		}
	}
	return asked, len(asked.patterns) > 0
}

func (r listRequest) resolve(start lookup) []project.Task {
	l := packageLookup{lookup: start}
	if r.runner == "concurrently" {
		l.manager = "npm"
	}
	if !l.findPackage() {
		return l.tasks()
	}
	own := l.chain[0]
	l.switchesHooks = l.readSettings(l.manager, own.folder)
	if r.unsure || len(r.patterns) > maxSteps {
		l.lose(project.Undetermined)
	}
	for _, operand := range r.patterns[:min(len(r.patterns), maxSteps)] {
		pattern, arguments, _ := strings.Cut(operand, " ")
		names := slices.DeleteFunc(slices.Clone(own.order), func(name string) bool { return !r.matches(pattern, name) })
		if len(names) == 0 || arguments != "" {
			l.lose(project.Undetermined)
		}
		for _, name := range names {
			l.addScript(own, name, "", true)
		}
	}
	return l.tasks()
}

// matches knows a name, and a pattern that ends in a star. For npm-run-all, one star stops at a colon.
func (r listRequest) matches(pattern, name string) bool {
	prefix, starred := strings.CutSuffix(pattern, "*")
	if !starred {
		return pattern == name
	}
	if group, double := strings.CutSuffix(prefix, ":*"); double && r.runner != "concurrently" {
		return strings.HasPrefix(name, group+":")
	}
	rest, matches := strings.CutPrefix(name, prefix)
	return matches && (r.runner == "concurrently" || !strings.Contains(rest, ":"))
}
