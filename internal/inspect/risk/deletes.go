package risk

import (
	"slices"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/shell"
)

// DeletesUnmeasured reports whether a command, or the code that it is given in another language, deletes data that we cannot count.
func DeletesUnmeasured(c *shell.Command) bool {
	return c.Call.DeletesUnmeasured() || ofForeign(c).Has(Destructive)
}

// HidesDeletion reports whether a script deletes data outside its commands' arguments: in a
// statement on a database client's input, or in text that did not parse.
func HidesDeletion(s *shell.Script) bool {
	return ofQueries(s).Has(Destructive) || slices.ContainsFunc(s.Unparsed, func(text shell.Text) bool {
		for call := range shell.Skim(text.S) {
			if call.Effects()&programs.Destructive != 0 {
				return true
			}
		}
		return false
	})
}
