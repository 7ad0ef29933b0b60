package opencode

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/strictjson"
)

// An ask is a permission prompt. Its event says which permission is wanted, and
// only the call behind it says what would run.
type ask struct {
	*payload
	permission string
	patterns   []string // what OpenCode's rules were matched against: for a command, mere pieces of it
	metadata   strictjson.Object

	toolName string
	input    strictjson.Object
	hasCall  bool // input is all of the tool's, where otherwise it is what the event repeats of that
}

// A builtin is one of OpenCode's own tools.
type builtin struct {
	tool       action.Tool
	permission string // the one that it asks for
}

func builtinOf(name string) (b builtin, known bool) {
	switch name {
	case "bash", "shell":
		return builtin{action.Bash, name}, true
	case "write":
		return builtin{action.Write, "edit"}, true
	case "edit":
		return builtin{action.Edit, "edit"}, true
	case "apply_patch", "patch":
		return builtin{action.Patch, "edit"}, true
	case "read":
		return builtin{action.Read, name}, true
	case "webfetch":
		return builtin{action.Fetch, name}, true
	}
	return builtin{action.Other, name}, false
}

func askOf(p *payload) (*ask, error) {
	a := &ask{payload: p, permission: either(p.body, "permission", "action").Text()}
	if a.permission == "" {
		return nil, errors.New(`"permission" or "action" is missing or is not a string`)
	}
	for pattern := range either(p.body, "patterns", "resources").Items() {
		a.patterns = append(a.patterns, pattern.Text())
	}
	a.metadata = p.body.Get("metadata").Members()

	name, input := a.findCall()
	if !input.IsObject() {
		a.toolName = a.guessTool()
		a.input = a.metadata
		return a, nil
	}
	members, err := input.Object()
	if err != nil {
		return nil, fmt.Errorf("in the call's input: %w", err)
	}
	a.toolName = name
	a.input = members
	a.hasCall = true
	return a, nil
}

// findCall returns the call that asks. Its input is no object if that is not known for certain.
func (a *ask) findCall() (tool string, input strictjson.Value) {
	if input := a.metadata.Get("input"); input.IsObject() {
		return cmp.Or(a.metadata.Get("tool").Text(), a.permission), input
	}
	calls := slices.Collect(a.Get("calls").Items())
	if len(calls) != 1 { // a model can give two calls one id
		return "", input
	}
	tool = either(calls[0].Members(), "tool", "name").Text()
	// In OpenCode 2, whatever a script calls asks under the script's id.
	if tool == "" || tool == "execute" && a.permission != tool {
		return "", input
	}
	state := calls[0].Get("state")
	if state.Get("status").Text() != "running" { // until then its input is empty
		return "", input
	}
	return tool, state.Get("input")
}

func (a *ask) guessTool() string {
	switch {
	case a.permission == "external_directory" && a.metadata.Get("command").IsString():
		return "bash"
	case a.permission == "edit" && len(a.files()) > 1:
		return "patch"
	}
	return a.permission
}

func (a *ask) tool() action.Tool {
	b, known := builtinOf(a.toolName)
	if !known && strings.Contains(a.toolName, "_") && a.toolName != "external_directory" { // server_tool
		return action.MCP
	}
	return b.tool
}

// ruleName returns the name by which the user's rules know the tool. OpenCode does not
// say where a server's name ends, so it is taken to have no underscore.
func (a *ask) ruleName() string {
	switch a.tool() {
	case action.Bash:
		return "bash"
	case action.MCP:
		return "mcp__" + strings.Replace(a.toolName, "_", "__", 1)
	}
	return a.toolName
}

// isToolsOwn is false of a further permission that a call needs, such as external_directory.
func (a *ask) isToolsOwn() bool {
	b, _ := builtinOf(a.toolName)
	return a.permission == b.permission
}

// directory returns where the call would run.
func (a *ask) directory() string {
	workdir := a.input.Get("workdir").Text()
	if a.tool() != action.Bash || workdir == "" {
		return a.base
	}
	return path.Clean(a.resolve(workdir))
}

func (a *ask) command() string { return a.input.Get("command").Text() }

// path returns the one file that a call names.
func (a *ask) path() string {
	if !a.hasCall && a.isLine2() && a.permission == "read" && len(a.patterns) == 1 {
		return a.absolute(a.patterns[0])
	}
	return a.resolve(a.input.Get(a.pathArgument()).Text())
}

// knowsPath is false if the call names no file, or not the one that OpenCode asks about.
func (a *ask) knowsPath() bool {
	if a.path() == "" {
		return false
	}
	file := path.Clean(a.path())
	isForeign := func(pattern string) bool {
		if a.isLine2() {
			return a.absolute(pattern) != file
		}
		// The patterns of OpenCode 1 start at a folder that it does not name.
		return !strings.HasSuffix(file+"/", strings.TrimSuffix(path.Join("/", pattern), "/")+"/")
	}
	return !a.isToolsOwn() || !slices.ContainsFunc(a.patterns, isForeign)
}

// pathArgument names the argument that OpenCode obeys. A model can send both.
func (a *ask) pathArgument() string {
	if a.isLine2() {
		return "path"
	}
	return "filePath"
}
