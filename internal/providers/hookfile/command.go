package hookfile

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"approvalbot/internal/inspect/shell"
	"approvalbot/internal/providers/userfile"
)

// maxCommand bounds what is read as a command of ours, and with that its nesting.
const maxCommand = 16 << 10

var (
	shells = []string{"sh", "bash", "dash", "zsh"}
	// plainWrappers start the hook as it is. otherWrappers can cut it short, or change whom it runs as.
	plainWrappers = []string{"env", "exec", "command"}
	otherWrappers = []string{"timeout", "nice", "nohup", "setsid", "stdbuf", "sudo"}
	// idleCommands do no work of their own, so nothing is lost when an entry with them is replaced.
	idleCommands = []string{"true", ":", "exit", "cd"}
	// steeringVariables change which program runs, or where its default data directory lies.
	steeringVariables = []string{"PATH", "HOME", "XDG_STATE_HOME"}
)

// An invocation is what an entry's command says of our hook. Reading it runs nothing.
type invocation struct {
	agent   string
	program string // empty if the command does not run our hook

	dataDirFlag, dataDirVariable string
	guards                       bool // it has --guard

	hindrance string // why the hook may not get its payload or give its answer
	shared    bool   // the command does other work too, so it is not ours to replace
}

func (h Handler) invocation(agent string) invocation {
	in := invocation{agent: agent}
	if h.Args != nil {
		in.readWords(append([]string{h.Command}, h.Args...))
	} else {
		in.readScript(h.Command)
	}
	return in
}

// IsOurs is true of an entry that runs approvalbot's hook and nothing else, however that is spelled.
func (h Handler) IsOurs(agent string) bool {
	in := h.invocation(agent)
	return in.program != "" && !in.shared
}

func (in *invocation) readScript(script string) {
	if len(script) > maxCommand {
		return
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		in.readWords(strings.Fields(script))
		in.hindrance = "is not a valid shell command"
		return
	}
	for _, statement := range file.Stmts {
		in.readStatement(script, statement)
	}
}

func (in *invocation) readStatement(script string, s *syntax.Stmt) {
	if s.Background || slices.ContainsFunc(s.Redirs, divertsAgent) {
		in.hindrance = "has its input or output cut off from the agent"
	}
	switch command := s.Cmd.(type) {
	case *syntax.CallExpr:
		in.readAssignments(script, command.Assigns)
		var words []string
		for _, word := range command.Args {
			words = append(words, wordText(script, word))
		}
		in.readWords(words)
	case *syntax.DeclClause:
		in.readAssignments(script, command.Args)
	case *syntax.BinaryCmd:
		in.readStatement(script, command.X)
		if in.program == "" && command.Op != syntax.AndStmt || command.Op == syntax.Pipe {
			in.hindrance = "depends on another command"
		}
		in.readStatement(script, command.Y)
	case nil:
	default:
		in.shared = true
		in.readInner(script, command)
	}
}

// readInner reads the statements of a block, a loop or a condition.
func (in *invocation) readInner(script string, command syntax.Command) {
	syntax.Walk(command, func(node syntax.Node) bool {
		statement, found := node.(*syntax.Stmt)
		if found {
			in.readStatement(script, statement)
		}
		return !found
	})
}

// divertsAgent is true of every redirection but that of stderr.
func divertsAgent(r *syntax.Redirect) bool { return r.N == nil || r.N.Value != "2" }

func (in *invocation) readAssignments(script string, assignments []*syntax.Assign) {
	for _, a := range assignments {
		if a.Name != nil && a.Value != nil {
			in.assign(a.Name.Value, wordText(script, a.Value))
		}
	}
}

func (in *invocation) assign(name, value string) {
	if name == "BOT_DATA_DIR" {
		in.dataDirVariable = value
	}
	if slices.Contains(steeringVariables, name) {
		in.hindrance = "runs with another " + name
	}
}

// readWords reads a program and its arguments.
func (in *invocation) readWords(words []string) {
	if len(words) == 0 || in.readHook(words) {
		return
	}
	name := filepath.Base(words[0])
	switch {
	case slices.Contains(shells, name) && len(words) == 3 && strings.HasSuffix(words[1], "c"):
		in.readScript(words[2])
	case slices.Contains(plainWrappers, name), slices.Contains(otherWrappers, name):
		in.readWrapped(name, words[1:])
	case !slices.Contains(idleCommands, name):
		in.shared = true
	case in.program == "":
		in.hindrance = "depends on another command"
	}
}

func (in *invocation) readWrapped(wrapper string, args []string) {
	for i, arg := range args {
		name, value, assigns := strings.Cut(arg, "=")
		if assigns && syntax.ValidName(name) {
			in.assign(name, value)
			continue
		}
		isSetting := strings.HasPrefix(arg, "-") || strings.IndexAny(arg, "0123456789") == 0
		if isSetting || slices.Contains(otherWrappers, wrapper) {
			in.hindrance = "runs through " + wrapper
		}
		if !isSetting {
			in.readWords(args[i:])
			return
		}
	}
}

// readHook reports whether words run our hook, and takes in its flags, wherever they stand.
func (in *invocation) readHook(words []string) bool {
	var operands, unknown []string
	dataDir, guards := "", false
	for i := 1; i < len(words); i++ {
		dir, joined := strings.CutPrefix(words[i], "--data-dir=")
		switch {
		case joined:
			dataDir = dir
		case words[i] == "--data-dir" && i+1 < len(words):
			i++
			dataDir = words[i]
		case words[i] == "--guard":
			guards = true
		case strings.HasPrefix(words[i], "-"):
			unknown = append(unknown, words[i])
		default:
			operands = append(operands, words[i])
		}
	}
	if len(operands) < 2 || operands[0] != "hook" || operands[1] != in.agent || !isOurProgram(words[0]) {
		return false
	}
	in.program = words[0]
	in.dataDirFlag = dataDir
	in.guards = guards
	if len(unknown) > 0 || len(operands) > 2 {
		in.hindrance = "has an argument that the hook refuses"
	}
	return true
}

// isOurProgram also knows the names that this program goes by. The arguments
// alone prove nothing: another tool may share them.
func isOurProgram(program string) bool {
	name := filepath.Base(program)
	if strings.HasPrefix(name, "approvalbot") || name == filepath.Base(os.Args[0]) {
		return true
	}
	self, _ := os.Executable()
	return userfile.Runs(program, self)
}

// wordText returns a word as a shell in our environment would read it, as far as entries need.
func wordText(script string, word *syntax.Word) string {
	written := script[word.Pos().Offset():word.End().Offset()]
	if words := shell.Split(": " + written); len(words) == 2 {
		return words[1]
	}
	if rest, ok := strings.CutPrefix(written, "~/"); ok {
		written = "$HOME/" + rest
	}
	unquoted := strings.NewReplacer(`"`, "", "'", "", `\ `, " ").Replace(written)
	lookup := regexp.MustCompile(`^\$\((?:which|command -v) (\S+)\)$`)
	return os.ExpandEnv(lookup.ReplaceAllString(unquoted, "$1"))
}
