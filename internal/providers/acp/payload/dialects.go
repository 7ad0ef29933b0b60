package payload

import (
	"strings"

	"approvalbot/internal/action"
)

// A dialect is what is known of one agent beyond the protocol.
type dialect struct {
	title string
	// refine completes a call that was read by the protocol alone.
	refine func(*call)
}

// dialectOf takes the name that an agent gives in initialize.
func dialectOf(agent string) dialect {
	switch agent {
	case "gemini-cli":
		return dialect{title: "Gemini", refine: refineGemini}
	case "qwen-code":
		return dialect{title: "Qwen", refine: refineQwen}
	}
	return dialect{title: Provider.Title, refine: func(*call) {}}
}

func (d dialect) provider() action.Provider {
	return action.Provider{Name: Provider.Name, Title: d.title}
}

// refineQwen relies on Qwen Code to name its tool, and to send all of the input.
func refineQwen(c *call) {
	c.name = c.meta.Get("toolName").Text()
	c.editorOnly = c.editorOnly || !c.meta.Get("qwenInteractionKind").IsNull()
	if c.name == "" || !c.inputSent {
		return
	}
	switch {
	case c.name == "run_shell_command" && c.tool == action.Bash:
		c.widens = true
		c.notes &^= action.MayLeaveSandbox
		if c.input.Get("is_background").Raw().Kind() == 'f' { // it says so of every ordinary command
			c.arguments = c.arguments.Without("is_background")
		}
	case c.name == "edit" || c.name == "write_file":
		c.widens = c.notes == 0
	case strings.HasPrefix(c.name, "mcp__"):
		c.showWhole(action.MCP)
	case c.tool != action.Fetch && len(c.files) == 0:
		c.showWhole(action.Other)
	}
}
