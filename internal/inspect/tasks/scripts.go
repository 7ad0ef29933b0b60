package tasks

import (
	"maps"
	"path"
	"slices"
	"strings"

	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
)

// maxCalls bounds the calls of other scripts that are followed for one task.
const maxCalls = 2 * maxSteps

// A collector gathers the steps of one task from one package.json.
type collector struct {
	place    Place
	manifest manifest
	task     project.Task
	size     int // of the steps so far
	calls    int
}

func (p Place) packageTasks(asked request, directory string) []project.Task {
	folder, content, gap := p.nearestManifest(asked, directory)
	if gap != "" {
		return asked.unshown(gap)
	}
	parsed, err := parseManifest(content)
	if err != nil {
		return asked.unshown(project.Unreadable)
	}
	c := collector{place: p, manifest: parsed, task: p.taskIn(path.Join(folder, "package.json"), content, folder)}
	c.task.Name = asked.names[0]
	if asked.lifecycle {
		for _, name := range lifecycleScripts(c.task.Name) {
			c.addStep(name, "")
		}
	} else {
		c.addScript(asked, c.task.Name)
	}
	switch {
	case len(c.task.Steps) > 0:
	case len(c.task.Gaps) > 0:
		c.task.Gaps = []project.Gap{project.Unreadable} // too long to show
	case asked.lifecycle:
		return nil
	case parsed.hasFallback(c.task.Name):
		addGap(&c.task, project.Undetermined)
	case asked.optional:
		return nil
	default:
		addGap(&c.task, project.Undefined)
	}
	if asked.lifecycle && !isOneOf(c.task.Name, "publish", "pack", "version") {
		addGap(&c.task, project.Calls) // the scripts of its dependencies
	}
	if !c.heedSettings(asked.runner, directory) {
		c.task.Steps = nil
		c.task.Gaps = []project.Gap{project.Settings}
	}
	return []project.Task{c.task}
}

// hasFallback reports whether a manager may run something for a script that is missing or empty.
func (m manifest) hasFallback(name string) bool {
	return isOneOf(name, "start", "restart") || m.Scripts["pre"+name] != "" || m.Scripts["post"+name] != ""
}

// heedSettings notes settings that were not read, and reports whether the manifest's scripts are still the ones that run.
func (c *collector) heedSettings(manager, directory string) bool {
	found := c.place.steeringOf(manager, directory)
	if found != maybeSteered {
		return found == notSteered
	}
	addGap(&c.task, project.Settings)
	// At the root of a workspace, a setting can select any of its packages.
	return c.manifest.Workspaces == nil && c.place.isAbsent(path.Join(c.task.Directory, "pnpm-workspace.yaml"))
}

// addScript adds a script between its hooks, and reports whether it is defined.
func (c *collector) addScript(asked request, name string) bool {
	if c.manifest.Scripts[name] == "" {
		return false
	}
	hooks := !asked.noHooks && c.place.runsHooks(asked.runner, c.task.Directory, c.manifest)
	if hooks {
		c.addStep("pre"+name, "")
	}
	c.addStep(name, asked.arguments)
	if hooks {
		c.addStep("post"+name, "")
	}
	return true
}

// addStep adds a script, once, and then the scripts that it calls.
func (c *collector) addStep(name, arguments string) {
	step := project.Step{Name: name, Text: c.manifest.Scripts[name], Arguments: arguments}
	if step.Text == "" || slices.Contains(c.task.Steps, step) {
		return
	}
	size := c.size + len(step.Text) + len(arguments)
	if len(c.task.Steps) == maxSteps || size > maxText {
		addGap(&c.task, project.Calls)
		return
	}
	c.size = size
	c.task.Steps = append(c.task.Steps, step)

	script, err := shell.Read(ShellText(step))
	if err != nil || len(script.Unparsed) > 0 {
		addGap(&c.task, project.Calls)
		return
	}
	for index := range script.Commands {
		if !c.follow(script, index) {
			addGap(&c.task, project.Calls)
		}
	}
}

// follow adds the scripts that one command of a step calls, and reports whether that is all that it calls.
func (c *collector) follow(script *shell.Script, index int) bool {
	command := script.Commands[index]
	asked, isRequest := requestOf(command)
	if !isRequest && command.Name != "concurrently" {
		// A launcher, such as cross-env or npx, may hold a runner among its arguments.
		return isOneOf(command.Name, "echo", "printf") || !slices.ContainsFunc(command.Args[1:], startsRunner)
	}
	c.calls++
	if c.calls > maxCalls || command.Dir != (shell.Dir{}) || isRedirected(script, index) {
		return false
	}
	if mayChange(script, index, "package.json") {
		return false
	}
	if names, complete, ok := listedScripts(command, slices.Sorted(maps.Keys(c.manifest.Scripts))); ok {
		for _, name := range names {
			c.addScript(request{runner: "npm"}, name)
		}
		return complete
	}
	isPlain := !asked.unsure && !asked.lifecycle && asked.directory == "" && isOneOf(asked.runner, "npm", "pnpm", "yarn", "bun")
	if !isPlain || !c.heedSettings(asked.runner, c.task.Directory) {
		return false
	}
	return c.addScript(asked, asked.names[0]) || asked.optional && !c.manifest.hasFallback(asked.names[0])
}

func startsRunner(word shell.Word) bool {
	program, _, _ := strings.Cut(word.S, " ")
	return isOneOf(program,
		"npm", "pnpm", "yarn", "bun", "make", "npm-run-all", "run-s", "run-p", "concurrently", "turbo", "nx", "lerna",
	)
}
