package mask

import "approvalbot/internal/inspect/shell"

// Step returns the masks for the text of a script or a recipe, given what a shell is handed for it.
func Step(text, _ string) Masks {
	script, err := shell.Read(text)
	if err != nil {
		masks := Foreign(text)
		masks.HidesCode = len(masks.Spans) > 0
		return masks
	}
	return Command(text, script)
}
