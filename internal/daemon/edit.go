package daemon

import (
	"approvalbot/internal/action"
	"approvalbot/internal/approval/ask"
	"approvalbot/internal/wire"
)

// editing says whether a request takes a new command. For exec its caller decides, and for an agent our setting.
func (d *Daemon) editing(hello wire.Hello, tool action.Tool) ask.Editing {
	switch {
	case tool == action.Argv && hello.Editable:
		return ask.AsWords
	case tool == action.Argv:
		return ask.EditingOff
	case tool != action.Bash || !hello.Editable:
		return ask.NotEditable
	case d.Edits:
		return ask.AsShellText
	}
	return ask.EditingOff
}
