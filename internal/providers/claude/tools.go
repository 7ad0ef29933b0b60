package claude

import (
	"strings"

	"approvalbot/internal/action"
	"approvalbot/internal/providers/hookjson"
)

// describe shows a known tool by its target. Any argument that is not part of
// the target, or that is not known, comes first.
func describe(p *hookjson.Payload) (*action.Action, error) {
	switch p.Tool {
	case "Bash":
		return describeBash(p)
	case "Monitor":
		if p.Input.Get("command").IsString() {
			return describeBash(p)
		}
	case "Write":
		return describeWrite(p)
	case "Edit":
		return describeEdit(p)
	case "MultiEdit":
		return describeEdits(p)
	case "NotebookEdit":
		return describeNotebookEdit(p)
	case "Read":
		return describeRead(p)
	case "WebFetch":
		return describeFetch(p)
	case planTool:
		return describePlan(p), nil
	case questionTool:
		return describeQuestions(p), nil
	}
	return p.Generic(), nil
}

// readingTools change no file, whatever their arguments.
var readingTools = []string{
	"Glob", "Grep", "LS", "LSP", "NotebookRead", "WebFetch", "WebSearch", "ToolSearch", "EnterPlanMode",
	"TodoWrite", "TaskCreate", "TaskUpdate", "TaskGet", "TaskList", "TaskOutput", "BashOutput",
	"ListMcpResourcesTool", "ReadMcpResourceTool",
}

// harmless names the arguments that a card shows, and that leave a call within a grant.
var harmless = map[action.Tool][]string{
	action.Bash:         {"timeout", "run_in_background", "timeout_ms"},
	action.NotebookEdit: {"cell_id", "cell_type", "edit_mode"},
}

// startAction shows every argument but those that its caller handles.
func startAction(p *hookjson.Payload, tool action.Tool, handled ...string) *action.Action {
	b := p.Action(tool)
	b.Arguments(p.Input.Without(handled...), harmless[tool]...)
	return b
}

func describeBash(p *hookjson.Payload) (*action.Action, error) {
	command, err := p.Input.Text("command")
	if err != nil {
		return nil, err
	}
	b := startAction(p, action.Bash, "command", "description", "dangerouslyDisableSandbox")
	if isSet(p, "dangerouslyDisableSandbox") {
		b.Note(action.LeavesSandbox)
	}
	b.Command("", command)
	b.Reason(p.Input.Get("description").Text())
	return b, nil
}

func describeWrite(p *hookjson.Payload) (*action.Action, error) {
	args, err := p.Input.Strings("file_path", "content")
	if err != nil {
		return nil, err
	}
	path, content := args[0], args[1]
	b := startAction(p, action.Write, "file_path", "content")
	b.Add(action.Change{Operation: action.Put, Path: path, Hunks: action.Hunks("", content)})
	return b, nil
}

func describeEdit(p *hookjson.Payload) (*action.Action, error) {
	args, err := p.Input.Strings("file_path", "old_string", "new_string")
	if err != nil {
		return nil, err
	}
	b := startAction(p, action.Edit, "file_path", "old_string", "new_string", "replace_all")
	b.Add(action.Replacement{Path: args[0], Old: args[1], New: args[2], All: isSet(p, "replace_all")})
	return b, nil
}

// describeEdits leaves the edits among the arguments too, since it reads only a part of each.
func describeEdits(p *hookjson.Payload) (*action.Action, error) {
	path, err := p.Input.Text("file_path")
	if err != nil {
		return nil, err
	}
	b := startAction(p, action.Edit, "file_path")
	for item := range p.Input.Get("edits").Items() {
		edit := item.Members()
		b.Add(action.Replacement{Path: path, Old: edit.Get("old_string").Text(), New: edit.Get("new_string").Text(), All: edit.Get("replace_all").IsTrue()})
	}
	return b, nil
}

func describeNotebookEdit(p *hookjson.Payload) (*action.Action, error) {
	path, err := p.Input.Text("notebook_path")
	if err != nil {
		return nil, err
	}
	source := p.Input.Get("new_source").Text()
	b := startAction(p, action.NotebookEdit, "notebook_path", "new_source")
	if mode := p.Input.Get("edit_mode"); !mode.IsNull() && mode.Text() != "replace" && mode.Text() != "insert" {
		b.AskAlways()
	}
	b.Add(action.Change{Operation: action.Update, Path: path, Hunks: action.Hunks("", source)})
	return b, nil
}

func describeRead(p *hookjson.Payload) (*action.Action, error) {
	path, err := p.Input.Text("file_path")
	if err != nil {
		return nil, err
	}
	b := startAction(p, action.Read, "file_path")
	b.Path("Read", path)
	return b, nil
}

// describeFetch puts the address first, so that a long prompt cannot push it off the card.
func describeFetch(p *hookjson.Payload) (*action.Action, error) {
	url, err := p.Input.Text("url")
	if err != nil {
		return nil, err
	}
	b := p.Action(action.Fetch)
	b.Address("URL", url)
	b.Arguments(p.Input.Without("url"))
	return b, nil
}

func describePlan(p *hookjson.Payload) *action.Action {
	b := startAction(p, action.Plan, "plan", "planFilePath")
	plan := strings.TrimSpace(p.Input.Get("plan").Text())
	if plan == "" {
		b.Note(action.NoPlan)
	} else {
		b.Prose("", plan)
	}
	return b
}

func describeQuestions(p *hookjson.Payload) *action.Action {
	b := startAction(p, action.Question, "questions", "answers")
	for _, q := range questions(p.Input) {
		b.Ask(q.text, q.options, q.several)
	}
	return b
}

// isSet takes anything but false and null for true, which errs towards a warning.
func isSet(p *hookjson.Payload, name string) bool {
	v := p.Input.Get(name)
	return !v.IsNull() && v.Raw().Kind() != 'f'
}
