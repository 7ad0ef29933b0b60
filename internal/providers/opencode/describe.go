package opencode

import (
	"slices"
	"strings"

	"approvalbot/internal/action"
)

// describe shows a known tool by its target. Any argument that is not part of
// the target, or that is not known, comes first.
func (a *ask) describe(b *action.Action) {
	if !a.hasCall {
		b.AskAlways()
	}
	if !a.isToolsOwn() {
		b.AskAlways()
		b.Line("Permission", a.permission)
		a.describePatterns(b)
	}
	switch a.tool() {
	case action.Bash:
		a.describeCommand(b)
	case action.Write, action.Edit, action.Patch:
		a.describeChanges(b)
	case action.Read:
		a.describeRead(b)
	case action.Fetch:
		a.describeFetch(b)
	default:
		a.describeOther(b)
	}
}

func (a *ask) describePatterns(b *action.Action) {
	for _, pattern := range a.patterns {
		switch {
		case pattern == "*":
		case a.permission == "external_directory":
			b.Path("For", pattern)
		case a.permission == "bash", a.permission == "shell":
			b.Command("Part", pattern)
		default:
			b.Line("For", pattern)
		}
	}
}

func (a *ask) describeCommand(b *action.Action) {
	if !a.knowsCommand() {
		b.Note(action.NoTarget)
		if a.isToolsOwn() {
			a.describePatterns(b)
		}
		return
	}
	if a.hasCall {
		b.Arguments(a.input.Without("command", "description", "workdir"), "timeout", "background")
	} else {
		b.Note(action.NoArguments)
	}
	b.Command("", a.command())
	b.Reason(a.input.Get("description").Text())
}

// knowsCommand is false if the call has no command, or not the one that OpenCode
// asks about, as when another plugin has rewritten it.
func (a *ask) knowsCommand() bool {
	command := a.command()
	if asked := a.metadata.Get("command"); asked.IsString() {
		return command != "" && command == asked.Text()
	}
	isForeign := func(piece string) bool { return !strings.Contains(command, piece) }
	return command != "" && (!a.isToolsOwn() || !slices.ContainsFunc(a.patterns, isForeign))
}

func (a *ask) describeRead(b *action.Action) {
	if !a.knowsPath() {
		b.Note(action.NoPaths)
		if a.isToolsOwn() {
			a.describePatterns(b)
		}
		return
	}
	b.Arguments(a.input.Without(a.pathArgument()))
	b.Path("Read", a.path())
}

func (a *ask) describeFetch(b *action.Action) {
	url := a.input.Get("url").Text()
	asked := a.metadata.Get("url")
	if url == "" || asked.IsString() && asked.Text() != url {
		b.Note(action.NoTarget)
		return
	}
	b.Address("URL", url)
	b.Arguments(a.input.Without("url"))
}

func (a *ask) describeOther(b *action.Action) {
	b.Line("Tool", a.toolName)
	switch {
	case !a.hasCall:
		b.Note(action.NoTarget)
		a.describePatterns(b)
	case a.permission == "edit": // any argument of an unknown editing tool may be a file's body
		b.Note(action.Withheld)
	default:
		b.Arguments(a.input)
	}
}
