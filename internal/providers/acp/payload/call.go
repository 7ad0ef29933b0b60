package payload

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/shellquote"
	"approvalbot/internal/inspect/strictjson"
)

// A call is a ToolCall, sorted into what a card shows.
type call struct {
	// What the agent sent.
	kind, title      string
	sentName         string
	texts            []string
	meta             strictjson.Value
	input            strictjson.Object
	inputSent        bool
	sessionDirectory string

	tool      action.Tool
	name      string // the agent's own for the tool, if it is known
	directory string
	command   string
	urls      []string
	files     []file
	arguments strictjson.Object // the input that none of the above stands for
	details   []detail
	reason    string // the model's
	notes     action.Notes

	widens     bool // enough is known for the wider grants
	editorOnly bool
	misplaced  bool // it may run in another directory, so nothing is read from this one
}

// A detail is text that an agent wrote about a call, in place of its input.
type detail struct {
	label, text string
	isCommand   bool
}

// readCall reads a call by the protocol, and then by what is known of its agent.
func readCall(e Envelope, tc ToolCall) (*call, error) {
	c := &call{kind: tc.Kind, title: tc.Title, sentName: tc.Name, meta: valueOf(tc.Meta), sessionDirectory: e.Directory, directory: e.Directory}
	if err := c.readInput(valueOf(tc.RawInput)); err != nil {
		return nil, err
	}
	content := valueOf(tc.Content)
	for item := range content.Items() {
		if text := item.Get("content").Get("text").Text(); text != "" {
			c.texts = append(c.texts, text)
		}
	}
	switch tc.Kind {
	case "execute":
		c.readCommand()
	case "edit":
		c.readEdit(content, valueOf(tc.Locations))
	case "read", "delete":
		c.readPaths(tc.Kind, valueOf(tc.Locations))
	case "fetch":
		c.readFetch()
	case "switch_mode": // an allow would change the agent's mode
		c.tool = action.Plan
		c.editorOnly = true
	default:
		c.readUnknown()
	}
	dialectOf(e.Agent).refine(c)
	return c, nil
}

// valueOf takes a part of an envelope, which has been checked whole. An absent one gives the zero Value.
func valueOf(raw jsontext.Value) strictjson.Value {
	v, _ := strictjson.Parse(raw)
	return v
}

func (c *call) readInput(input strictjson.Value) (err error) {
	switch {
	case input.IsNull():
		return nil
	case input.IsObject():
		c.input, err = input.Object()
	default:
		c.input = strictjson.Object{{Name: "input", Value: input}}
	}
	if err != nil {
		return fmt.Errorf(`in "rawInput": %w`, err)
	}
	c.inputSent = true
	c.arguments = c.input
	return nil
}

// readCommand never takes a title for the command: some agents put the model's description there.
func (c *call) readCommand() {
	c.command = commandText(c.input.Get("command"))
	if c.command == "" {
		c.readUnknown()
		return
	}
	c.tool = action.Bash
	c.notes |= action.MayLeaveSandbox
	c.reason = c.input.Get("description").Text()
	c.arguments = c.input.Without("command", "description")

	named := slices.DeleteFunc(slices.Clone(c.input), func(m strictjson.Member) bool {
		return !slices.Contains([]string{"directory", "cwd", "workdir", "dir_path"}, m.Name) || m.Value.Text() == ""
	})
	if len(named) == 1 {
		c.runIn(named[0].Value.Text())
		c.arguments = c.arguments.Without(named[0].Name)
	}
	c.misplaced = len(named) > 1
}

// commandText reads shell text, or an argument vector.
func commandText(v strictjson.Value) string {
	if !v.IsArray() {
		return v.Text()
	}
	var args []string
	for arg := range v.Items() {
		if !arg.IsString() {
			return ""
		}
		args = append(args, arg.Text())
	}
	return shellquote.Join(args...)
}

func (c *call) runIn(directory string) {
	c.directory = directory
	if !path.IsAbs(directory) && c.sessionDirectory != "" {
		c.directory = strings.TrimSuffix(c.sessionDirectory, "/") + "/" + directory
	}
}

func (c *call) readFetch() {
	url := c.input.Get("url").Text()
	if url == "" {
		c.readUnknown()
		return
	}
	c.tool = action.Fetch
	c.urls = []string{url}
	c.arguments = c.input.Without("url")
}

// readUnknown takes an empty input for none, since agents send one before the model has written it.
func (c *call) readUnknown() {
	c.tool = action.Other
	if len(c.input) == 0 {
		c.notes |= action.NoTarget
	}
	// A title may repeat the input, with no names by which to tell a secret or a body.
	stops := "\n"
	if len(c.input) > 0 {
		stops = "\n({"
	}
	title := c.title
	if end := strings.IndexAny(title, stops); end >= 0 {
		title = title[:end] + "…"
	}
	c.details = []detail{{label: "Title", text: cmp.Or(title, "none")}}
}

// showWhole shows a tool by its name and all of its input.
func (c *call) showWhole(tool action.Tool) {
	c.tool = tool
	c.directory = c.sessionDirectory
	c.command = ""
	c.urls = nil
	c.files = nil
	c.details = nil
	c.reason = ""
	c.notes = 0
	c.arguments = c.input
}

func (c *call) describe(b *action.Action) {
	b.Note(c.notes)
	b.Misplaced = !c.isPlaced()
	if !c.widens || !c.isPlaced() {
		b.AskAlways()
	}
	if !path.IsAbs(c.directory) {
		b.Line("Directory", "not known")
	}
	name := c.sentName
	if c.tool == action.MCP || c.tool == action.Other {
		name = cmp.Or(c.name, name)
	}
	if name != "" {
		b.Line("Tool", name)
	}
	for _, url := range c.urls {
		b.Address("URL", url)
	}
	for _, d := range c.details {
		if d.isCommand {
			b.Command(d.label, d.text)
		} else {
			b.Prose(d.label, d.text)
		}
	}
	b.Arguments(c.arguments, "timeout", "is_background")
	for _, f := range c.files {
		f.describe(b)
	}
	if c.command != "" {
		b.Command("", c.command)
	}
	b.Reason(c.reason)
}

func (c *call) isPlaced() bool { return path.IsAbs(c.directory) && !c.misplaced }

// repeat returns what must be equal in a repeat, or nil if two different calls could look the same.
func (c *call) repeat() []byte {
	if c.notes.Has(action.PartlySent) || !c.isPlaced() {
		return nil
	}
	name := cmp.Or(c.name, c.title) // of an unknown agent's tool, the title is the only name
	input := c.input
	if c.tool == action.Bash { // the prose that explains a command may differ
		name = c.name
		input = input.Without("description")
	}
	target := fmt.Sprintf("%q %q %#v %#v", c.command, c.urls, c.files, c.details)
	return action.Digest(fmt.Appendf(nil, "%q %q %q %q %s %s", c.directory, c.tool, c.sentName, name, target, input.Canonical()))
}
