package render

import (
	"approvalbot/internal/action"
	"approvalbot/internal/inspect/glyph"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/secrets"
	"approvalbot/internal/snapshot"
)

func wants(t action.Tool) string {
	switch t {
	case action.Bash, action.Argv:
		return "wants to run a command"
	case action.TerminalInput:
		return "wants to type into a terminal"
	case action.Write:
		return "wants to write a file"
	case action.Edit, action.NotebookEdit:
		return "wants to edit a file"
	case action.Patch:
		return "wants to change files"
	case action.Read:
		return "wants to read a file"
	case action.Fetch:
		return "wants to fetch a URL"
	case action.Network:
		return "wants network access"
	case action.Permissions:
		return "wants more permissions"
	case action.Question:
		return "has a question"
	case action.Plan:
		return "wants a plan approved"
	case action.MCP:
		return "wants to use an MCP tool"
	}
	return "wants to use a tool"
}

// notes returns the sentences for the notes of s.
func notes(s snapshot.Snapshot) (sentences []string) {
	add := func(note action.Notes, sentence string) {
		if s.Notes.Has(note) {
			sentences = append(sentences, sentence)
		}
	}
	add(action.IsEdit, "This is an edit, typed in the chat. If allowed, it runs in the place of the command first asked.")
	add(action.LeavesSandbox, "This leaves the sandbox.")
	add(action.MayLeaveSandbox, "This may leave the sandbox; "+s.Provider.Title+" does not say.")
	if s.Site.Subagent.Raw == "" {
		add(action.Subagent, "Asked by a subagent.")
	}
	add(action.OpensAll, "Project edits and a test or build command, granted together, let the agent run anything.")
	add(action.UnseenInput, "Its stdin is passed on and is not shown here. Input can be code.")
	add(action.UnpinnedRemote, "It runs over SSH, where the program and its files cannot be pinned.")
	add(action.PreviewOmitted, "The options' previews are left out. The terminal shows them.")
	add(action.PartlySent, s.Provider.Title+" sends only a summary of this call, which may leave something out.")
	add(action.Withheld, "Part of this call may hold a file's body or a secret. It is left out, so this cannot be allowed from here.")
	add(action.NoPlan, "There is no plan text, so this cannot be allowed from here.")
	add(action.NoPaths, "The files are not known, so this cannot be allowed from here.")
	add(action.NoTarget, s.Provider.Title+" did not send all that would run, so this cannot be allowed from here.")
	add(action.NoArguments, s.Provider.Title+" did not send the rest of this call, which may name another directory or other options.")
	if s.Hints.Has(risk.MegaChain) {
		sentences = append(sentences, "A chain of "+snapshot.Count(s.Segments, "command")+".")
	}
	if s.Hold.InHook {
		sentences = append(sentences, "With no answer in time, it is refused.")
	}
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
	hidden := c.extras.with(s.Texts()...)
	add("authorization_redacted", hidden.authorization)
	add("body_omitted", s.Notes.Has(action.BodyOmitted) || s.Notes.Has(action.HasDiff) && !c.showsDiff)
	add("controls_removed", s.Hints.Has(risk.HiddenCharacters) || hidden.characters)
	add("credential_redacted", hidden.credential)
	add("environment_redacted", s.Notes.Has(action.EnvironmentOmitted))
	add("sensitive_fields_omitted", s.Notes.Has(action.HeadersOmitted))
	add("truncated", c.Cut() || s.Dropped > 0)
	return labels
}

// hiding says what some texts mask or mark.
type hiding struct {
	authorization bool
	credential    bool // of any other kind
	characters    bool
}

func (h hiding) with(texts ...snapshot.Text) hiding {
	for _, text := range texts {
		h.characters = h.characters || glyph.AnyHidden(text.Raw)
		for _, m := range text.Masks {
			if m.Kind == secrets.Authorization {
				h.authorization = true
			} else {
				h.credential = true
			}
		}
	}
	return h
}
