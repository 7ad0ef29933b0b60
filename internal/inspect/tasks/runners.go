package tasks

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/shell"
)

// An otherRunner is one whose tasks are not read. Each field is a list that blanks part.
type otherRunner struct {
	names string
	only  string // the verbs that run tasks, if it has verbs
	never string // or else the first words that run none
	files string // that define its tasks; one that ends in a slash is a folder

	// imports are the words with which those files bring in others. Without them, the files are never taken for all.
	imports string
	// wraps is set if it runs any command, unless its files define a task of that name.
	wraps bool
	// roams is set if it runs the scripts of a workspace's packages, each of which may have the files too.
	roams bool
}

func otherRunners() []otherRunner {
	return []otherRunner{
		{names: "just", never: "-l --list --summary", files: "justfile Justfile JUSTFILE .justfile", imports: "import mod dotenv fallback"},
		{
			names: "task go-task", never: "-l -a --list --list-all", imports: "includes dotenv",
			files: "Taskfile.yml taskfile.yml Taskfile.yaml taskfile.yaml Taskfile.dist.yml taskfile.dist.yml Taskfile.dist.yaml taskfile.dist.yaml",
		},
		{
			names: "mise",
			never: "activate current doctor env exec i install latest list ls ls-remote outdated settings trust uninstall upgrade use version where which x",
			files: "mise.toml .mise.toml mise.local.toml .mise.local.toml mise/ .mise/ .config/mise.toml .config/mise/ .config/mise/conf.d/ " +
				"mise-tasks/ .mise-tasks/ mise/tasks/ .mise/tasks/ .config/mise/tasks/",
			imports: "includes _.file _.source",
		},
		{names: "deno", only: "task", files: "deno.json deno.jsonc package.json", imports: "workspace"},
		{names: "composer", never: "about audit config diagnose info licenses list outdated search show validate why", files: "composer.json", imports: ":: plugin"},
		{names: "tox", never: "-l list", files: "tox.ini tox.toml setup.cfg pyproject.toml toxfile.py", imports: "import"},
		{names: "poe", files: "pyproject.toml poe_tasks.toml poe_tasks.yaml poe_tasks.json", imports: "include envfile script"},
		{names: "pdm hatch rye pixi pipenv", only: "run", files: "pyproject.toml hatch.toml pixi.toml Pipfile", wraps: true},
		{names: "turbo nx", files: "turbo.json turbo.jsonc nx.json project.json package.json", imports: "plugins executor", roams: true},
		{names: "lerna", never: "changed diff info list ls", files: "lerna.json package.json", imports: "\"packages\"", roams: true},
		{names: "rake", never: "-T --tasks", files: "Rakefile rakefile Rakefile.rb"},
		{names: "gradle gradlew mvn mvnw sbt ant", files: "build.gradle build.gradle.kts pom.xml build.sbt build.xml"},
		{names: "nox invoke inv fab doit", never: "-l --list", files: "noxfile.py tasks.py fabfile.py dodo.py"},
		{names: "cargo", only: "make xtask", files: "Makefile.toml"},
		{names: "gulp grunt jake nps wireit moon rush mage makers bmake ninja earthly"},
	}
}

// An otherRequest is what a command asks of an otherRunner.
type otherRequest struct {
	otherRunner
	runner  string
	wrapped string
	isPlain bool // no option or expansion may name another file
}

func (r otherRequest) name() string { return r.runner }

func otherRequestOf(runner string, command *shell.Command) (request, bool) {
	call := &command.Call
	args := call.Args[1:]
	if call.Program.Runs == programs.Interpreter && runner != "deno" { // as in python -m tox
		at := slices.IndexFunc(call.Parts, func(part programs.Part) bool {
			return part.Role == programs.OptionValue && part.Kind.Is(programs.Module) || strings.Contains(part.Text, "node_modules/.bin/")
		})
		if at < 0 {
			return nil, false
		}
		runner = path.Base(call.Parts[at].Text)
		args = call.Args[call.Parts[at].Arg+1:]
	}
	known := otherRunners()
	at := slices.IndexFunc(known, func(other otherRunner) bool { return isOneOf(runner, other.names) })
	if at < 0 || onlyAsksAbout(call) {
		return nil, false
	}
	asked := otherRequest{otherRunner: known[at], runner: runner, wrapped: call.Wrapped}
	mayNameFile := func(arg string) bool { return programs.HasHole(arg) || !asked.roams && strings.Contains(arg, "/") }
	asked.isPlain = !slices.ContainsFunc(args, mayNameFile) && (!hasOption(args) || asked.roams && onlySelects(args))
	if asked.only != "" {
		return asked, len(args) > 0 && programs.HasHole(args[0]) || slices.ContainsFunc(args, func(arg string) bool { return isOneOf(arg, asked.only) })
	}
	return asked, len(args) == 0 || !isOneOf(args[0], asked.never)
}

func (r otherRequest) resolve(l lookup) []project.Task {
	var text strings.Builder
	folders := slices.Collect(l.upFrom(l.Directory))
	if r.roams {
		folders = append(folders, l.packageFolders()...)
	}
	for _, folder := range folders {
		for name := range strings.FieldsSeq(r.files) {
			file := path.Join(folder, name)
			if strings.HasSuffix(name, "/") {
				l.exists(l.Files.Pin(file))
				continue
			}
			content, err := l.Files.ReadSettings(file)
			if l.exists(err) && l.task.File == "" {
				l.task.File = l.fromRoot(file)
			}
			text.Write(content)
			text.WriteByte('\n')
		}
	}
	definitions := text.String()
	if r.wraps && l.task.File != "" && len(l.task.Unread) == 0 && !mayDefine(definitions, r.wrapped) {
		return nil
	}
	imports := slices.ContainsFunc(strings.Fields(r.imports), func(word string) bool { return strings.Contains(definitions, word) })
	l.task.Pinned = l.task.Pinned && r.isPlain && r.imports != "" && !imports && l.task.File != "" && len(l.task.Unread) == 0
	l.doubt(project.OtherRunner)
	return l.tasks()
}

// packageFolders returns those of the workspace around the directory, and doubts the pins if some may be missing.
func (l *lookup) packageFolders() (folders []string) {
	packages := packageLookup{lookup: *l, manager: "pnpm"}
	if !packages.findPackage() {
		l.task.Pinned = false
		return nil
	}
	for _, manager := range []string{"pnpm", "npm"} {
		members, complete := packages.members(packages.workspace(manager, packages.chain))
		l.task.Pinned = l.task.Pinned && complete && packages.task.Pinned
		for _, m := range members {
			folders = append(folders, m.folder)
		}
	}
	return folders
}

// mayDefine reports whether a name may be a key in some TOML.
func mayDefine(toml, name string) bool {
	if !regexp.MustCompile(`^[\w./-]{1,100}$`).MatchString(name) {
		return true
	}
	return regexp.MustCompile(`(?m)(^|[.{,])\s*["']?` + regexp.QuoteMeta(name) + `["']?\s*[=.\]]`).MatchString(toml)
}
