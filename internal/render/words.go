package render

import (
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/secrets"
	"approvalbot/internal/snapshot"
)

func agentName(p snapshot.Provider) string {
	switch p {
	case snapshot.Claude:
		return "Claude"
	case snapshot.Codex:
		return "Codex"
	}
	return "A script"
}

func wants(t snapshot.Tool) string {
	switch t {
	case snapshot.Bash, snapshot.Argv:
		return "wants to run a command"
	case snapshot.TerminalInput:
		return "wants to type into a terminal"
	case snapshot.Write:
		return "wants to write a file"
	case snapshot.Edit, snapshot.NotebookEdit:
		return "wants to edit a file"
	case snapshot.Patch:
		return "wants to change files"
	case snapshot.Read:
		return "wants to read a file"
	case snapshot.Fetch:
		return "wants to fetch a URL"
	case snapshot.Network:
		return "wants network access"
	case snapshot.Permissions:
		return "wants more permissions"
	case snapshot.Question:
		return "has a question"
	case snapshot.Plan:
		return "wants a plan approved"
	case snapshot.MCP:
		return "wants to use an MCP tool"
	}
	return "wants to use a tool"
}

var notes = [...]struct {
	when snapshot.Notes
	text string
}{
	{snapshot.LeavesSandbox, "This leaves the sandbox."},
	{snapshot.MayLeaveSandbox, "This may leave the sandbox; Codex does not say."},
	{snapshot.Subagent, "Asked by a subagent."},
	{snapshot.UnseenInput, "Its stdin is passed on and is not shown here. Input can be code."},
	{snapshot.UnpinnedRemote, "It runs over SSH, where the program and its files cannot be pinned."},
	{snapshot.NoPlan, "There is no plan text, so this cannot be allowed from here."},
	{snapshot.NoPaths, "The files are not known, so this cannot be allowed from here."},
}

// Redactions returns the ledger's labels for what c does not show of s.
func (c Card) Redactions(s snapshot.Snapshot) []string {
	authorization, credential := false, len(s.Directory.Masks) > 0
	for _, e := range s.Target {
		credential = credential || len(e.Label.Masks) > 0
		for _, m := range e.Value.Masks {
			authorization = authorization || m.Kind == secrets.Authorization
			credential = credential || m.Kind != secrets.Authorization
		}
	}
	flags := []string{}
	for _, flag := range [...]struct {
		set   bool
		label string
	}{
		{authorization, "authorization_redacted"},
		{s.Notes&snapshot.BodyOmitted != 0, "body_omitted"},
		{s.Hints.Has(risk.HiddenCharacters), "controls_removed"},
		{credential, "credential_redacted"},
		{s.Notes&snapshot.EnvironmentOmitted != 0, "environment_redacted"},
		{s.Notes&snapshot.HeadersOmitted != 0, "sensitive_fields_omitted"},
		{c.Cut() || s.Dropped > 0, "truncated"},
	} {
		if flag.set {
			flags = append(flags, flag.label)
		}
	}
	return flags
}
