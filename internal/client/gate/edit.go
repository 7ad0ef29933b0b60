package gate

import (
	"time"

	"approvalbot/internal/client/copies"
	"approvalbot/internal/client/guard"
	"approvalbot/internal/inspect/ruling"
	"approvalbot/internal/inspect/shell"
	"approvalbot/internal/providers/argv"
)

// editedTo returns c with an operator's words, and the time that is left. Text that needs a shell gives no words, which Validate refuses.
func (c Command) editedTo(text string, deadline time.Time) Command {
	c.Args = shell.PlainWords(text)
	c.isEdit = true
	if c.Timeout > 0 {
		c.Timeout = max(time.Until(deadline), time.Millisecond)
	}
	return c
}

// denial returns the ruling of a rule that denies a request, or nil.
func denial(payload []byte, keeper copies.Keeper) *ruling.Ruling {
	in, err := argv.Read(payload)
	if err != nil {
		return nil // the daemon refuses it
	}
	if judged := guard.Weigh(in.Action, keeper); judged.Verdict == ruling.Deny {
		return &judged.Ruling
	}
	return nil
}
