package claude

import (
	"strings"

	"approvalbot/internal/providers/hookjson"
	"approvalbot/internal/snapshot"
)

// describe shows a known tool by its target. Any argument that is not part of
// the target, or that is not known, comes first.
func describe(p *hookjson.Payload) (*snapshot.Builder, error) {
	var b *snapshot.Builder
	var args []string
	var err error
	start := func(tool snapshot.Tool, required []string, handled ...string) bool {
		if args, err = p.Input.Strings(required...); err == nil {
			b = p.Snapshot(tool)
			b.Arguments(p.Input.Without(append(handled, required...)...))
		}
		return err == nil
	}
	switch p.Tool {
	case "Bash":
		if start(snapshot.Bash, []string{"command"}, "description", "dangerouslyDisableSandbox") {
			if isSet(p, "dangerouslyDisableSandbox") {
				b.Note(snapshot.LeavesSandbox)
			}
			b.Command("", args[0])
		}
	case "Write":
		if start(snapshot.Write, []string{"file_path", "content"}) {
			b.Change(snapshot.Change{Operation: snapshot.Overwrite, Path: args[0], Hunks: snapshot.Hunks("", args[1])})
		}
	case "Edit":
		if start(snapshot.Edit, []string{"file_path", "old_string", "new_string"}, "replace_all") {
			operation := snapshot.Update
			if isSet(p, "replace_all") {
				operation = snapshot.ReplaceAll
			}
			b.Change(snapshot.Change{Operation: operation, Path: args[0], Hunks: snapshot.Hunks(args[1], args[2])})
		}
	case "NotebookEdit":
		if start(snapshot.NotebookEdit, []string{"notebook_path"}, "new_source") {
			b.Change(snapshot.Change{Operation: snapshot.Update, Path: args[0], Hunks: snapshot.Hunks("", p.Input.Get("new_source").Text())})
		}
	case "Read":
		if start(snapshot.Read, []string{"file_path"}) {
			b.Path("Read", args[0])
		}
	case "WebFetch":
		if args, err = p.Input.Strings("url"); err == nil {
			b = p.Snapshot(snapshot.Fetch)
			b.Address("URL", args[0])
			b.Arguments(p.Input.Without("url"))
		}
	case planTool:
		start(snapshot.Plan, nil, "plan", "planFilePath")
		if plan := strings.TrimSpace(p.Input.Get("plan").Text()); plan != "" {
			b.Prose("", plan)
		} else {
			b.Note(snapshot.NoPlan)
		}
	case questionTool:
		start(snapshot.Question, nil, "questions", "answers")
		for _, q := range questions(p.Input) {
			b.Ask(q.text, q.options, q.several)
		}
	default:
		b = p.Generic()
	}
	return b, err
}

// isSet takes anything but false and null for true, which errs towards a warning.
func isSet(p *hookjson.Payload, name string) bool {
	v := p.Input.Get(name)
	return !v.IsNull() && v.Raw().Kind() != 'f'
}
