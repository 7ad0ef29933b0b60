package ask

import (
	"strings"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/glyph"
	"approvalbot/internal/inspect/shell"
)

// Editing says whether a reply may put another command in the place of a request's.
type Editing int

// The ways of editing.
const (
	NotEditable Editing = iota // the asker cannot take a new command
	EditingOff                 // it could, but that is not switched on
	AsShellText
	AsWords // no shell will read it
)

// readsAsEdit is true of text that starts with "run:", which a phone may have capitalised.
func readsAsEdit(text string) (command string, edits bool) {
	word, command, found := strings.Cut(text, ":")
	return strings.TrimSpace(command), found && strings.EqualFold(word, "run")
}

// edit ends the ask in favour of a command, which it does not allow. It guesses at nothing that a phone may have changed.
func (s *step) edit(ans Answer, command string) Saying {
	switch {
	case s.Offer.Editing == NotEditable:
		return CannotEdit
	case s.Offer.Editing == EditingOff:
		return EditsAreOff
	case !s.Route.DecidesAlone(ans.By.ID):
		return EditNotAlone
	case command == "":
		return EditIsEmpty
	case strings.ContainsAny(command, "⟦⟧⇥") || strings.Contains(command, "<U+"):
		return EditHasMark
	case strings.ContainsAny(command, "‘’‚“”„«»–—…"):
		return EditIsTypeset
	case glyph.AnyHidden(command):
		return EditHasHidden
	case ans.Reply.Formatted:
		return EditIsFormatted
	case s.Offer.Editing == AsWords && shell.PlainWords(command) == nil:
		return EditNeedsShell
	}
	s.settle(Outcome{Ending: action.Edited, By: ans.By, Command: command})
	return Done
}
