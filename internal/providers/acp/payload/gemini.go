package payload

import (
	"path"
	"regexp"
	"strings"
	"unicode/utf16"

	"approvalbot/internal/action"
)

// How Gemini CLI words a call. It never sends the input itself.
const (
	geminiFetchPrompt = `Processing URLs and instructions from prompt: "`
	geminiFetchURL    = "Fetching content from: "
	geminiPlan        = "Requesting plan approval for: "
	geminiOmitted     = "[Payload omitted due to length"

	// It cuts texts at these lengths, in UTF-16 units, and adds three dots.
	geminiPromptLength      = 97
	geminiExplanationLength = 500
)

func refineGemini(c *call) {
	mcp := c.meta.Get("gemini-cli").Get("mcp")
	switch {
	case c.inputSent: // a later release, which the protocol alone describes
	case mcp.IsObject():
		c.readGeminiMCP(mcp.Get("server_name").Text(), mcp.Get("tool_name").Text())
	case c.kind == "execute":
		c.readGeminiShell()
	case c.kind == "fetch":
		c.readGeminiFetch()
	case c.kind == "edit":
		c.widens = c.notes == 0
	case strings.HasPrefix(c.title, geminiPlan): // an allow would change the agent's mode
		c.editorOnly = true
	}
}

// readGeminiShell reads the command from the title, and the rest from "[in DIR] (description) [background]".
func (c *call) readGeminiShell() {
	about := strings.Join(c.texts, "\n")
	directory, isNamed := strings.CutPrefix(about, "[in ")
	if c.title == "" || !isNamed && !strings.HasPrefix(about, "[current working directory ") {
		return
	}
	c.showWhole(action.Bash)
	c.command = c.title
	c.notes = action.MayLeaveSandbox // a call that widens the sandbox looks like any other
	if isNamed {                     // otherwise it names the process's directory, but runs in the session's
		directory, _, _ = strings.Cut(directory, "]")
		c.runIn(directory)
		c.directory = path.Clean(c.directory)
	}
	if isNamed && strings.Count(about, "]") > 1 { // the model writes both texts, so the directory may end at any bracket
		c.misplaced = true
		c.details = []detail{{label: "Folder, then the model's note", text: about}}
		return
	}
	about, inBackground := strings.CutSuffix(about, " [background]")
	if inBackground {
		c.details = []detail{{label: "In the background", text: "true"}}
	}
	_, description, _ := strings.Cut(about, "] (")
	c.reason = strings.TrimSuffix(description, ")")
}

func (c *call) readGeminiFetch() {
	url, isDirect := strings.CutPrefix(c.title, geminiFetchURL)
	prompt, hasPrompt := strings.CutPrefix(c.title, geminiFetchPrompt)
	if !isDirect && !hasPrompt {
		return
	}
	c.showWhole(action.Fetch)
	if isDirect {
		c.urls = []string{url}
		return
	}
	prompt = strings.TrimSuffix(prompt, `"`)
	c.details = []detail{{label: "Prompt", text: prompt}}
	if isCutAt(prompt, geminiPromptLength) { // any address may be in the part that is gone
		c.notes = action.NoTarget
		return
	}
	for word := range strings.FieldsSeq(prompt) {
		if strings.Contains(word, "://") {
			c.urls = append(c.urls, word)
		}
	}
}

// readGeminiMCP reads a title that is "tool(name: value, …)", or else the argument that is named command.
func (c *call) readGeminiMCP(server, tool string) {
	c.showWhole(action.MCP)
	c.name = "mcp__" + server + "__" + tool
	c.notes = action.PartlySent
	arguments, isList := strings.CutPrefix(c.title, tool+"(")
	switch {
	case isList && strings.HasSuffix(arguments, ")"):
		c.addGeminiArguments("Arguments", strings.TrimSuffix(arguments, ")"))
	case c.title != tool+" ("+server+" MCP Server)":
		c.details = []detail{{label: "command", text: c.title, isCommand: true}}
	}
	for _, text := range c.texts {
		c.addGeminiArguments("Other arguments", text)
		if strings.HasPrefix(text, geminiOmitted) || isCutAt(text, geminiExplanationLength) {
			c.notes |= action.NoTarget
		}
	}
}

// addGeminiArguments stops at a file's body, an environment or headers, which no card
// shows. Values have no quotes, so all that follows is withheld with it, and so is Allow.
func (c *call) addGeminiArguments(label, text string) {
	private := `(env|environment|headers): (?:[(\[]|[^,]*[=:])`
	if regexp.MustCompile(`(?i)(?:path|\bfile|\bfilename): `).MatchString(text) {
		private += `|(content|oldText|newText): `
	}
	if at := regexp.MustCompile(`(?i)(?:^|[(\[]|, )(?:` + private + `)`).FindStringIndex(text); at != nil {
		name, _, _ := strings.Cut(text[at[0]:], ":")
		text = text[:at[0]] + name + ": left out, with all that follows"
		c.notes |= action.BodyOmitted | action.Withheld
	}
	c.details = append(c.details, detail{label: label, text: text})
}

func isCutAt(text string, length int) bool {
	kept, hasDots := strings.CutSuffix(text, "...")
	return hasDots && len(utf16.Encode([]rune(kept))) >= length
}
