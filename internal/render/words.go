package render

import (
	"approvalbot/internal/inspect/glyph"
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
	if s.Site.Subagent.Raw == "" {
		add(snapshot.Subagent, "Asked by a subagent.")
	}
	add(snapshot.UnseenInput, "Its stdin is passed on and is not shown here. Input can be code.")
	add(snapshot.UnpinnedRemote, "It runs over SSH, where the program and its files cannot be pinned.")
	add(snapshot.PreviewOmitted, "The options' previews are left out. The terminal shows them.")
	add(snapshot.PartlySent, s.Provider.Title+" sends only a summary of this call, which may leave something out.")
	add(snapshot.Withheld, "Part of this call may hold a file's body or a secret. It is left out, so this cannot be allowed from here.")
	add(snapshot.NoPlan, "There is no plan text, so this cannot be allowed from here.")
	add(snapshot.NoPaths, "The files are not known, so this cannot be allowed from here.")
	add(snapshot.NoTarget, s.Provider.Title+" did not send all that would run, so this cannot be allowed from here.")
	add(snapshot.NoArguments, s.Provider.Title+" did not send the rest of this call, which may name another directory or other options.")
	if s.Hints.Has(risk.MegaChain) {
		sentences = append(sentences, "A chain of "+snapshot.Count(s.Segments, "command")+".")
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
	add("body_omitted", s.Notes.Has(snapshot.BodyOmitted) || s.Notes.Has(snapshot.HasDiff) && !c.showsDiff)
	add("controls_removed", s.Hints.Has(risk.HiddenCharacters) || hidden.characters)
	add("credential_redacted", hidden.credential)
	add("environment_redacted", s.Notes.Has(snapshot.EnvironmentOmitted))
	add("sensitive_fields_omitted", s.Notes.Has(snapshot.HeadersOmitted))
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
