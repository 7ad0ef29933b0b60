package survey

import (
	"errors"
	"io/fs"
	"path"
	"slices"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
	"approvalbot/internal/inspect/tasks"
)

// Limits on what one request runs beyond its own text.
const (
	maxTasks   = 64
	maxScripts = 32
	maxPins    = 1024
	maxTools   = 64
)

// A trail follows a request into its tasks and scripts, in the order in which they run.
type trail struct {
	*surveyor
	paths *pathList

	run       *project.Run    // of the request's command that is being followed
	runner    *shell.Command  // whose task or script is being followed, at any depth
	visited   map[visit]bool  // for that command
	consulted []project.Pin   // since it was last emptied
	changes   []change        // that may have happened so far
	steered   bool            // a variable, an alias or a function may change what a runner does
	tools     map[string]bool // whether the project has a program, wherever it is run

	tasks, scripts, pins int // so far
}

// A visit is shell text that runs in a directory.
type visit struct{ text, directory string }

// runs returns what each command of a request runs beyond its own text, and the project's tools that any of it starts.
func (s *surveyor) runs(script *shell.Script, start string, paths *pathList) (runs []project.Run, tools []string) {
	t := &trail{surveyor: s, paths: paths, tools: map[string]bool{}}
	fed := t.enter(script, start)
	noteLoss := t.noteScript(script, start)
	defer noteLoss(nil)
	noted := 0
	for index, command := range script.Commands {
		noted = t.lookAhead(script, index, noted, start)
		t.run = &project.Run{Command: index}
		t.visited = map[visit]bool{}
		noteLoss(command)
		t.command(command, start, fed)
		if len(t.run.Tasks)+len(t.run.Scripts)+len(t.run.Pins) > 0 || t.run.Unpinned {
			runs = append(runs, *t.run)
		}
	}
	for name, installed := range t.tools {
		if installed {
			tools = append(tools, name)
		}
	}
	slices.Sort(tools)
	return runs, tools[:min(len(tools), maxTools)]
}

// enter notes what holds for the whole of a text, since its assignments and redirects have no order.
func (t *trail) enter(script *shell.Script, start string) feeding {
	for _, assign := range script.Assigns {
		t.steered = t.steered || tasks.Steers(assign.Name)
	}
	for _, name := range script.Defined {
		t.steered = t.steered || programs.AnyMatches([]string{name}, "npm", "pnpm", "yarn", "bun", "make", "node")
	}
	for _, file := range script.Files {
		if file.Written && !file.Dir.Elsewhere {
			t.changes = append(t.changes, t.changeAt(file.Path, t.workingDirectory(file.Dir, start)))
		}
	}
	return feedingOf(script)
}

// follow goes through the text of a step or a script. One that does not parse is found out when it is judged.
func (t *trail) follow(text, directory string) {
	here := visit{text: text, directory: directory}
	if t.visited[here] || t.ctx.Err() != nil {
		return
	}
	t.visited[here] = true
	script, err := shell.Read(text)
	if err != nil {
		return
	}
	t.paths.addScript(script, directory)
	fed := t.enter(script, directory)
	noteLoss := t.noteScript(script, directory)
	defer noteLoss(nil)
	noted := 0
	for index, command := range script.Commands {
		noted = t.lookAhead(script, index, noted, directory)
		noteLoss(command)
		t.command(command, directory, fed)
	}
}

// lookAhead notes the writes of later commands that may run before the one at index. It returns how far it has come.
func (t *trail) lookAhead(script *shell.Script, index, noted int, start string) int {
	for noted = max(noted, index+1); noted < script.Commands[index].MayFollow; noted++ {
		later := script.Commands[noted]
		if _, asksForTask := tasks.Asks(later); !asksForTask && !later.Dir.Elsewhere {
			t.noteChanges(later, t.workingDirectory(later.Dir, start))
		}
	}
	return noted
}

func (t *trail) command(c *shell.Command, start string, fed feeding) {
	outer := t.runner
	t.runner = c
	defer func() { t.runner = outer }()
	directory := t.workingDirectory(c.Dir, start)
	name, asksForTask := tasks.Asks(c)
	if asksForTask {
		t.addTasks(c, name, directory)
	}
	if script, ok := c.ShellScript(); ok {
		t.addScript(c, script, directory)
	}
	if c.MayBeScript() {
		t.addProgram(c, directory)
	}
	t.pinPrograms(c, directory, fed)
	if c.Dir.Elsewhere {
		return
	}
	t.noteTool(c.Args[0].S, directory)
	if !asksForTask {
		t.noteChanges(c, directory)
	}
}

func (t *trail) addTasks(c *shell.Command, name, directory string) {
	t.consulted = nil
	found := t.resolveTasks(c, name, directory)
	changeable := slices.ContainsFunc(t.consulted, t.mayChange)
	if changeable && len(found) == 0 { // the file may come to define one
		found = []project.Task{{Name: name}}
	}
	if len(t.visited) == 0 {
		t.run.Asked = len(found)
	}
	for _, task := range found {
		if changeable {
			task = doubted(task, project.Changeable)
		}
		if t.steered {
			task = doubted(task, project.Settings)
		}
		t.run.Unpinned = t.run.Unpinned || !task.Pinned
		t.run.Tasks = append(t.run.Tasks, task)
	}
	for _, task := range found {
		for _, step := range task.Steps {
			t.follow(step.Runs, step.Directory)
		}
	}
}

func doubted(task project.Task, why project.Why) project.Task {
	task.Unread = appendNew(slices.Clone(task.Unread), why)
	task.Guessed = true
	task.Pinned = false
	return task
}

func (t *trail) resolveTasks(c *shell.Command, name, directory string) []project.Task {
	unread := func(why project.Why) []project.Task {
		return []project.Task{{Name: name, Unread: []project.Why{why}}}
	}
	t.tasks++
	switch {
	case t.tasks > maxTasks+1:
		return nil
	case t.tasks > maxTasks:
		return unread(project.TooMany)
	case c.Dir.Elsewhere:
		return unread(project.Elsewhere)
	}
	real, err := t.folder(directory)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		_, err = t.pin(directory)
		isPinned := err == nil && len(t.changes) == 0
		return []project.Task{{Name: name, Unread: []project.Why{project.Undetermined}, Pinned: isPinned}}
	case err != nil:
		return unread(project.WhyOf(err, project.Undetermined))
	case !project.Within(real, t.root):
		return unread(project.OffLimits)
	}
	return tasks.Resolve(c, tasks.Place{Directory: real, Root: t.root, Files: taskFiles{t}})
}

// noteTool looks for a program where npm does, from a directory up to the root.
func (t *trail) noteTool(name, directory string) {
	installed, seen := t.tools[name]
	if seen && !installed || path.Base(name) != name || programs.HasHole(name) {
		return
	}
	t.tools[name] = false
	folder, _ := t.resolve(directory)
	for ; project.Within(folder, t.root); folder = path.Dir(folder) {
		if _, e := t.locate(folder + "/node_modules/.bin/" + name); e.isFile() {
			t.tools[name] = true
			return
		}
	}
}
