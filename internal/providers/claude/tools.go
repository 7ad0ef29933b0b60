package claude

import (
	"strings"

	"approvalbot/internal/providers/hookjson"
	"approvalbot/internal/snapshot"
)

// describe shows a known tool by its target. Any argument that is not part of
// the target, or that is not known, comes first.
func describe(p *hookjson.Payload) (*snapshot.Builder, error) {
	switch p.Tool {
	case "Bash":
		return describeBash(p)
	case "Write":
		return describeWrite(p)
	case "Edit":
		return describeEdit(p)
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

// harmless names the arguments that a card shows, and that leave a call within a grant.
var harmless = map[snapshot.Tool][]string{
	snapshot.Bash:         {"timeout", "run_in_background"},
	snapshot.NotebookEdit: {"cell_id", "cell_type", "edit_mode"},
}

// startSnapshot shows every argument but those that its caller handles.
func startSnapshot(p *hookjson.Payload, tool snapshot.Tool, handled ...string) *snapshot.Builder {
	b := p.Snapshot(tool)
	b.Options(p.Input.Without(handled...), harmless[tool]...)
	return b
}

func describeBash(p *hookjson.Payload) (*snapshot.Builder, error) {
	command, err := p.Argument("command")
	if err != nil {
		return nil, err
	}
	b := startSnapshot(p, snapshot.Bash, "command", "description", "dangerouslyDisableSandbox")
	if isSet(p, "dangerouslyDisableSandbox") {
		b.Note(snapshot.LeavesSandbox)
	}
	b.Command("", command)
	b.Reason(p.Input.Get("description").Text())
	return b, nil
}

func describeWrite(p *hookjson.Payload) (*snapshot.Builder, error) {
	args, err := p.Input.Strings("file_path", "content")
	if err != nil {
		return nil, err
	}
	path, content := args[0], args[1]
	b := startSnapshot(p, snapshot.Write, "file_path", "content")
	b.Change(snapshot.Change{Operation: snapshot.Put, Path: path, Hunks: snapshot.Hunks("", content)})
	return b, nil
}

func describeEdit(p *hookjson.Payload) (*snapshot.Builder, error) {
	args, err := p.Input.Strings("file_path", "old_string", "new_string")
	if err != nil {
		return nil, err
	}
	b := startSnapshot(p, snapshot.Edit, "file_path", "old_string", "new_string", "replace_all")
	b.Replace(snapshot.Replacement{Path: args[0], Old: args[1], New: args[2], All: isSet(p, "replace_all")})
	return b, nil
}

func describeNotebookEdit(p *hookjson.Payload) (*snapshot.Builder, error) {
	path, err := p.Argument("notebook_path")
	if err != nil {
		return nil, err
	}
	source := p.Input.Get("new_source").Text()
	b := startSnapshot(p, snapshot.NotebookEdit, "notebook_path", "new_source")
	if mode := p.Input.Get("edit_mode"); !mode.IsNull() && mode.Text() != "replace" && mode.Text() != "insert" {
		b.AskAlways()
	}
	b.Change(snapshot.Change{Operation: snapshot.Update, Path: path, Hunks: snapshot.Hunks("", source)})
	return b, nil
}

func describeRead(p *hookjson.Payload) (*snapshot.Builder, error) {
	path, err := p.Argument("file_path")
	if err != nil {
		return nil, err
	}
	b := startSnapshot(p, snapshot.Read, "file_path")
	b.Path("Read", path)
	return b, nil
}

// describeFetch puts the address first, so that a long prompt cannot push it off the card.
func describeFetch(p *hookjson.Payload) (*snapshot.Builder, error) {
	url, err := p.Argument("url")
	if err != nil {
		return nil, err
	}
	b := p.Snapshot(snapshot.Fetch)
	b.Address("URL", url)
	b.Arguments(p.Input.Without("url"))
	return b, nil
}

func describePlan(p *hookjson.Payload) *snapshot.Builder {
	b := startSnapshot(p, snapshot.Plan, "plan", "planFilePath")
	plan := strings.TrimSpace(p.Input.Get("plan").Text())
	if plan == "" {
		b.Note(snapshot.NoPlan)
	} else {
		b.Prose("", plan)
	}
	return b
}

func describeQuestions(p *hookjson.Payload) *snapshot.Builder {
	b := startSnapshot(p, snapshot.Question, "questions", "answers")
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
