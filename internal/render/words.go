package render

import (
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/secrets"
	"approvalbot/internal/snapshot"
)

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

// notes returns the sentences for the notes of s.
func notes(s snapshot.Snapshot) (sentences []string) {
	add := func(note snapshot.Notes, sentence string) {
		if s.Notes.Has(note) {
			sentences = append(sentences, sentence)
		}
	}
	add(snapshot.LeavesSandbox, "This leaves the sandbox.")
	add(snapshot.MayLeaveSandbox, "This may leave the sandbox; "+s.Provider.Title+" does not say.")
	add(snapshot.Subagent, "Asked by a subagent.")
	add(snapshot.UnseenInput, "Its stdin is passed on and is not shown here. Input can be code.")
	add(snapshot.UnpinnedRemote, "It runs over SSH, where the program and its files cannot be pinned.")
	add(snapshot.PreviewOmitted, "The options' previews are left out. The terminal shows them.")
	add(snapshot.NoPlan, "There is no plan text, so this cannot be allowed from here.")
	add(snapshot.NoPaths, "The files are not known, so this cannot be allowed from here.")
	return sentences
}

// Redactions returns the ledger's labels for what c does not show of s.
func (c Card) Redactions(s snapshot.Snapshot) []string {
	labels := []string{}
	add := func(label string, applies bool) {
		if applies {
			labels = append(labels, label)
		}
	}
	authorization, credential := maskedKinds(s)
	add("authorization_redacted", authorization)
	add("body_omitted", s.Notes.Has(snapshot.BodyOmitted))
	add("controls_removed", s.Hints.Has(risk.HiddenCharacters))
	add("credential_redacted", credential)
	add("environment_redacted", s.Notes.Has(snapshot.EnvironmentOmitted))
	add("sensitive_fields_omitted", s.Notes.Has(snapshot.HeadersOmitted))
	add("truncated", c.Cut() || s.Dropped > 0)
	return labels
}

// maskedKinds reports whether s hides an authorization, and whether it hides any other credential.
func maskedKinds(s snapshot.Snapshot) (authorization, credential bool) {
	credential = len(s.Directory.Masks) > 0
	for _, e := range s.Target {
		if len(e.Label.Masks) > 0 {
			credential = true
		}
		for _, m := range e.Value.Masks {
			if m.Kind == secrets.Authorization {
				authorization = true
			} else {
				credential = true
			}
		}
	}
	return authorization, credential
}
