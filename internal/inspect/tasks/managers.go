package tasks

import (
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/shell"
	"approvalbot/internal/inspect/shellquote"
)

// A purpose is what a package manager makes of the name that it is given.
type purpose int

const (
	runsScript     purpose = iota
	runsEither             // a script, or else a tool or a file
	runsVerbOrTask         // a verb of its own in some versions, and a script in others
	runsLifecycle          // a verb of its own, with the project's scripts for it
	runsNoScript
	runsUnknown
)

// A scriptRequest is what one command asks of npm, pnpm, yarn, bun or node --run.
type scriptRequest struct {
	manager   string
	script    string // or the manager's verb
	purpose   purpose
	arguments string // shell text that is added to the script
	directory string // given by an option
	selector  string // of one package of a workspace
	noHooks   bool   // pre and post scripts are turned off

	words  []string // all that may name a script, if the form is not plain
	unsure bool     // the form is not plain
	roams  bool     // it may mean other packages
}

func (r scriptRequest) name() string {
	if r.script == "" || r.unsure && r.purpose != runsLifecycle {
		return r.manager
	}
	return r.script
}

// ownVerbs returns the verbs that run no script of the project, and those that only some versions have.
func ownVerbs(manager string) (always, sometimes string) {
	const shared = "add bin cache config create exec help info init link remove unlink why "
	switch manager {
	case "npm":
		return "access adduser audit bugs c cache completion config create dedupe deprecate dist-tag docs doctor exec explain fund get " +
			"help home info init la list ll login logout ls org outdated owner ping pkg prefix profile prune query r remove repo rm root " +
			"s sbom search set show star team token un uninstall unlink unpublish up update upgrade v view whoami why x", ""
	case "pnpm":
		return shared + "approve-builds audit c dedupe dlx env fetch import licenses list ll ls outdated patch patch-commit prune rm root " +
				"self-update store un uninstall up update upgrade view",
			"access deploy deprecate dist-tag docs doctor get login logout owner pkg search server set setup show token unpublish whoami"
	case "yarn":
		return shared + "dlx node", "audit autoclean check constraints dedupe explain global import licenses list login logout npm outdated " +
			"owner patch plugin policies search set stage tag team unplug up upgrade-interactive versions"
	}
	return "a add audit build c create exec help info init link outdated patch pm r remove repl rm test unlink update upgrade why x", ""
}

// lifecycleScripts returns the project's scripts that a manager's verb may run, in order.
func lifecycleScripts(manager, verb string) []string {
	var scripts string
	switch {
	case installs(manager, verb):
		scripts = "preinstall install postinstall prepublish preprepare prepare postprepare"
		if manager == "pnpm" {
			scripts = "pnpm:devPreinstall " + scripts
		}
	case verb == "publish" && manager == "npm":
		scripts = "prepublishOnly prepack prepare postpack publish postpublish"
	case verb == "publish":
		scripts = "prepublish prepublishOnly prepack prepare postpack publish postpublish"
	case verb == "pack":
		scripts = "prepack prepare postpack"
	case verb == "version":
		scripts = "preversion version postversion"
	}
	return strings.Fields(scripts)
}

func installs(manager, verb string) bool {
	return isOneOf(verb, "install i") || verb == "ci" && manager != "yarn" ||
		manager == "npm" && isOneOf(verb, "add clean-install") || manager == "yarn" && isOneOf(verb, "add upgrade")
}

func managerRequest(manager string, command *shell.Command) (request, bool) {
	call := &command.Call
	name, afterRun, named := call.ScriptName()
	asked := scriptRequest{manager: manager, script: name.Text, words: call.Args[1:]}
	if workspace, ok := call.YarnWorkspace(); ok {
		asked.selector = workspace.Text
	}
	if !afterRun {
		asked.readVerb(call, name)
	}
	// The options of npm stand anywhere. Those of the others end at a script's name.
	end := len(call.Args)
	if named && manager != "npm" && asked.purpose != runsLifecycle {
		end = name.Arg + 1
	}
	onlyPrints := asked.readOptions(command, end)

	mayBeValue := named && followsUnknownOption(call, name) && (name.Arg+1 < len(call.Args) || call.Wrapped != "" || manager == "yarn")
	switch {
	case onlyPrints && !asked.unsure, manager == "bun" && call.HasOption(programs.Code) && !named:
		return nil, false
	case named && command.Args[name.Arg].IsComputed(), !named && asked.roams && programs.HasHole(strings.Join(call.Args, "")):
		asked.purpose = runsUnknown
	case mayBeValue && asked.purpose != runsScript && !isOneOf(call.Args[name.Arg-1], "-g --global"):
		asked.purpose = runsUnknown
	case asked.purpose == runsNoScript, afterRun && !named:
		return nil, false
	case manager == "bun" && (strings.HasPrefix(name.Text, "./") || strings.HasPrefix(name.Text, "/")):
		return nil, false
	case asked.purpose == runsLifecycle:
		runs := asked.readLifecycleOperands(call, name)
		return asked, runs
	}
	if asked.purpose == runsUnknown {
		asked.unsure = true
		asked.roams = true
		return asked, true
	}
	asked.readArguments(command, name)
	return asked, true
}

// readVerb finds the purpose of a name that does not follow "run".
func (r *scriptRequest) readVerb(call *programs.Call, name programs.Part) {
	next := ""
	if name.Arg+1 < len(call.Args) {
		next = call.Args[name.Arg+1]
	}
	switch phrase := r.manager + ":" + r.script + ":" + next; {
	case r.manager == "yarn" && r.script == "":
		r.script = "install"
	case isOneOf(phrase, "yarn:npm:publish bun:pm:pack bun:pm:version"):
		r.script = next
	case isOneOf(phrase, "yarn:workspaces:list yarn:workspaces:info"):
		r.script = ""
	case isOneOf(r.script, "t tst") && isOneOf(r.manager, "npm pnpm"):
		r.script = "test"
	}
	always, sometimes := ownVerbs(r.manager)
	switch {
	case len(lifecycleScripts(r.manager, r.script)) > 0:
		r.purpose = runsLifecycle
	case r.manager == "bun" && call.HasOption(programs.Selects) && isOneOf(r.script, "test build"):
		r.purpose = runsScript
	case r.script == "", isOneOf(r.script, always):
		r.purpose = runsNoScript
	case isOneOf(r.script, sometimes):
		r.purpose = runsVerbOrTask
	case isOneOf(r.script, "test start"), r.manager == "npm" && isOneOf(r.script, "stop restart"):
		r.purpose = runsScript
	case r.manager == "npm", isOneOf(r.script, "workspace workspaces recursive multi m restart rebuild rb it install-test"):
		r.purpose = runsUnknown // npm takes any abbreviation
	default:
		r.purpose = runsEither
	}
}

// readOptions reads the manager's own arguments, and reports whether they ask only for its help or its version.
func (r *scriptRequest) readOptions(command *shell.Command, end int) (onlyPrints bool) {
	call := &command.Call
	for _, part := range call.Parts {
		if part.Arg >= end || part.Role == programs.EndOfOptions {
			break
		}
		typed := call.Args[part.Arg]
		isOption := part.Role == programs.Option
		isValue := part.Role == programs.OptionValue
		switch {
		case mayBeOption(command.Args[part.Arg]), isValue && command.Args[part.Arg].IsComputed():
			r.roams = true
		case isOption && typed != part.Text && !strings.HasPrefix(typed, part.Text+"="): // a group of letters, or a long name with one dash
			r.unsure = true
			r.roams = r.roams || mayMove(call, part) || mayMove(call, programs.Part{Text: "-" + typed[:min(len(typed), len("-pref"))]})
		case isOption && isOneOf(typed, "-h --help -v --version"):
			onlyPrints = true
		case isOption && typed == "--ignore-scripts":
			r.noHooks = true
		case isOption && part.Kind.Is(programs.Directory|programs.Selects):
		case isOption && r.purpose == runsLifecycle && installs(r.manager, r.script) && isOneOf(typed, "-r --recursive -ws --workspaces"):
		case isValue && part.Kind.Is(programs.Directory):
			r.roams = r.roams || r.directory != "" || part.Text == ""
			r.directory = part.Text
		case isValue && part.Kind.Is(programs.Selects):
			r.roams = r.roams || r.selector != "" || part.Text == ""
			r.selector = part.Text
		case isOption && mayMove(call, part):
			r.roams = true
		case isOption:
			r.unsure = r.unsure || !part.Kind.Is(programs.Incidental)
		case isValue:
			r.unsure = r.unsure || !part.Kind.Is(programs.Value|programs.Password) || strings.HasPrefix(part.Text, "-")
		default:
			r.unsure = r.unsure || isSwitchValue(part.Text) && strings.HasPrefix(call.Args[part.Arg-1], "-")
		}
	}
	r.unsure = r.unsure || r.roams
	return onlyPrints
}

// readLifecycleOperands reports whether a verb such as install may run the project's scripts.
func (r *scriptRequest) readLifecycleOperands(call *programs.Call, verb programs.Part) bool {
	operands := slices.DeleteFunc(call.Words(), func(word programs.Part) bool {
		return word.Arg <= verb.Arg || word.Text == r.script || word.Text == "."
	})
	switch {
	case r.noHooks && !r.unsure && installs(r.manager, r.script):
		return false
	case r.script == "version":
		return len(operands) > 0 || r.manager == "yarn" // alone, it only prints
	case len(operands) == 0:
	case !installs(r.manager, r.script):
		r.unsure = true
		r.roams = true // the operand may be another package's folder
	case r.manager == "npm": // it installs only what is named
		return !slices.ContainsFunc(operands, func(word programs.Part) bool {
			isGlobal := isOneOf(call.Args[word.Arg-1], "-g --global -D --save-dev -E --save-exact -S --save")
			return !programs.HasHole(word.Text) && (isGlobal || !followsUnknownOption(call, word))
		})
	}
	return true
}

// readArguments reads the words that are added to a script.
func (r *scriptRequest) readArguments(command *shell.Command, name programs.Part) {
	added := command.Args[name.Arg+1:]
	if r.manager == "npm" {
		added = nil
		for _, word := range command.Call.Words() {
			if word.Arg > name.Arg {
				added = append(added, command.Args[word.Arg])
			}
		}
		r.arguments = shellText(added)
		return
	}
	for _, word := range added { // some versions take these for their own
		if word.S == "--" {
			break
		}
		option, _, _ := strings.Cut(word.S, "=")
		r.roams = r.roams || mayBeOption(word) || command.Call.Program.Options[option].Is(programs.Moves)
	}
	r.unsure = r.unsure || r.roams || r.noHooks || strings.HasPrefix(r.script, "/") // pnpm takes /…/ for a pattern
	if len(added) > 0 && added[0].S == "--" {
		added = added[1:]
	}
	r.arguments = shellText(added)
}

// nodeRequest reads node --run.
func nodeRequest(command *shell.Command) (request, bool) {
	call := &command.Call
	at := slices.IndexFunc(call.Args, func(arg string) bool { return arg == "--run" || strings.HasPrefix(arg, "--run=") })
	if at < 0 || call.Program.Options["--run"] != programs.Module {
		return nil, false
	}
	if file, ok := call.FirstOperand(); ok && file.Arg < at && !followsUnknownOption(call, file) {
		return nil, false // the option is that file's
	}
	asked := scriptRequest{manager: "node", noHooks: true, unsure: true, words: call.Args[1:]}
	if at == 1 && len(call.Parts) > 1 {
		name := call.Parts[1]
		added := command.Args[name.Arg+1:]
		asked.script = name.Text
		asked.unsure = command.Args[name.Arg].IsComputed() || len(added) > 0 && added[0].S != "--"
		asked.arguments = shellText(added[min(1, len(added)):])
	}
	return asked, true
}

// followsUnknownOption reports whether a word may be the value of the option before it.
func followsUnknownOption(call *programs.Call, word programs.Part) bool {
	option, _, hasValue := strings.Cut(call.Args[word.Arg-1], "=")
	kind := call.Program.Options[option]
	isPlain := kind != 0 && hasValue == kind.Is(programs.Value|programs.Password) && !isSwitchValue(word.Text)
	return strings.HasPrefix(option, "-") && option != "--" && !isPlain
}

// isSwitchValue is true of the words that npm takes as the value of a switch before them.
func isSwitchValue(word string) bool { return isOneOf(word, "true false null always") }

// mayMove reports whether an option picks other packages, or abbreviates one that does.
func mayMove(call *programs.Call, option programs.Part) bool {
	if option.Kind != 0 || len(option.Text) <= len("--") {
		return option.Kind.Is(programs.Moves)
	}
	for name, kind := range call.Program.Options {
		if kind.Is(programs.Moves) && strings.HasPrefix(name, option.Text) {
			return true
		}
	}
	return false
}

// mayBeOption reports whether an expansion may turn a word into an option.
func mayBeOption(word shell.Word) bool {
	return programs.HasHole(word.S) || word.Expands && strings.IndexAny(word.S, "*?[{") == 0
}

// shellText spells words for a shell. One that the calling shell computes stays computed.
func shellText(words []shell.Word) string {
	var spelt []string
	for _, word := range words {
		switch {
		case !word.IsComputed() && !word.Home:
			spelt = append(spelt, shellquote.Join(word.S))
		case programs.HasHole(word.S), strings.ContainsAny(word.S, " \t\n\"'\\$`;&|<>()#"):
			spelt = append(spelt, `"$@"`)
		default:
			spelt = append(spelt, word.S)
		}
	}
	return strings.Join(spelt, " ")
}
