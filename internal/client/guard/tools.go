package guard

import (
	"slices"
	"strings"

	"approvalbot/internal/action"
	"approvalbot/internal/client/loss"
	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/ruling"
	"approvalbot/internal/inspect/shell"
	"approvalbot/internal/inspect/shellquote"
	"approvalbot/internal/inspect/strictjson"
)

// addArguments adds the commands that run where nothing was traced, and the files that an MCP tool may change.
func (e *exam) addArguments(a *action.Action) {
	for _, part := range a.Parts {
		if command, ok := part.(action.Command); ok && !a.RunsHere(command) {
			e.addUntraced(command.Text)
		}
	}
	if a.Tool != action.MCP {
		return
	}
	eachArgument(a, func(name, text string) {
		if programs.AnyMatches([]string{name}, "command", "commands", "cmd", "*_command") {
			e.addUntraced(text)
		}
	})
	if programs.OfToolName(toolOf(a)) == programs.Reads {
		return
	}
	for _, name := range e.subject.Named {
		e.trace.Changed = append(e.trace.Changed, project.Absolute(name, a.Directory, e.trace.Home))
	}
}

// addUntraced adds the parts of shell text whose directory is not known.
func (e *exam) addUntraced(text string) {
	script, err := shell.Read(text)
	if err != nil {
		e.holdIf(true, ruling.Unparsed)
		return
	}
	e.trace.Parts = append(e.trace.Parts, loss.Part{Script: script})
	for i, file := range script.Files {
		if file.Written {
			e.trace.Parts = append(e.trace.Parts, loss.Part{Script: script, Redirect: &script.Files[i]})
		}
	}
	for _, c := range script.Commands {
		e.trace.Parts = append(e.trace.Parts, loss.Part{Script: script, Command: c})
	}
}

// judgeAction holds a call that the agent did not send whole, and an MCP tool for what its name or its statement says.
func (e *exam) judgeAction(a *action.Action) {
	if e.passesWhole {
		return
	}
	e.holdIf(a.Notes.Has(action.NoTarget|action.NoPaths), ruling.Unread)
	if a.Tool != action.MCP {
		return
	}
	effects := programs.OfToolName(toolOf(a))
	searches := programs.AnyMatches([]string{strings.ToLower(toolOf(a))}, "*docs", "*documentation", "*library*") ||
		effects == programs.Reads && strings.Contains(strings.ToLower(toolOf(a)), "search")
	eachArgument(a, func(name, text string) {
		switch {
		case slices.Contains([]string{"action", "operation", "op", "method", "verb"}, name) && !strings.Contains(text, " "):
			effects |= programs.OfToolName(text)
		case searches:
		case programs.AnyMatches([]string{name}, "*sql*", "*query", "queries", "*statement*", "cypher") && programs.Erases(text):
			effects |= programs.Destructive
		}
	})
	e.holdIf(strings.Contains(strings.ToLower(toolOf(a)), "push") && isForced(a), ruling.Rewrites)
	e.judgeEffects(effects)
}

func isForced(a *action.Action) bool {
	return slices.ContainsFunc(a.Parts, func(part action.Part) bool {
		arguments, _ := part.(action.Arguments)
		return string(arguments.Members.Get("force").Raw()) == "true"
	})
}

// toolOf returns an MCP tool's name without its server's.
func toolOf(a *action.Action) string {
	name := strings.TrimPrefix(a.ToolName, "mcp__")
	if _, tool, ok := strings.Cut(name, "__"); ok {
		return tool
	}
	return name
}

// eachArgument visits every string among an action's arguments, at any depth, with its name in lower case.
func eachArgument(a *action.Action, visit func(name, text string)) {
	var walk func(name string, v strictjson.Value)
	walk = func(name string, v strictjson.Value) {
		if v.IsString() {
			visit(strings.ToLower(name), v.Text())
		}
		for _, m := range v.Members() {
			walk(m.Name, m.Value)
		}
		var words []string
		for item := range v.Items() {
			walk(name, item)
			words = append(words, item.Text())
		}
		if name == "command" && words != nil { // a program and its arguments
			visit(name, shellquote.Join(words...))
		}
	}
	for _, part := range a.Parts {
		arguments, _ := part.(action.Arguments)
		for _, m := range arguments.Members {
			walk(m.Name, m.Value)
		}
	}
}
