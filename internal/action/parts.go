package action

import (
	"strings"

	"approvalbot/internal/inspect/strictjson"
)

// A Part is one of the types in this file, a Change or a Replacement.
type Part interface{ isPart() }

// A Command is shell text. An empty label makes it the body of the card.
type Command struct{ Label, Text string }

// A Path is a file or a folder that the request reads or uses.
type Path struct{ Label, Name string }

// An Address is a URL or a host that the request connects to.
type Address struct{ Label, Text string }

// A Line is a value that is kept to one line.
type Line struct{ Label, Text string }

// A Name is a Line that names a user, a host or a program. Words such as token= hide nothing in it.
type Name struct{ Label, Text string }

// Prose is text that may span lines.
type Prose struct{ Label, Text string }

// A Variable is one of the command's environment.
type Variable struct {
	Name  string `json:"name"`
	Value []byte `json:"value,omitzero"`
	Set   bool   `json:"set,omitzero"`
}

// Arguments are the members of an object whose meaning is not known.
type Arguments struct{ Members strictjson.Object }

// A Query is a question with its options.
type Query struct {
	Text    string
	Options []Option
	Several bool
}

// An Option is one answer that a question offers.
type Option struct {
	Label, Description string
	HasPreview         bool // a mock-up or a piece of code, which stays on the agent's machine
}

func (Command) isPart()     {}
func (Path) isPart()        {}
func (Address) isPart()     {}
func (Line) isPart()        {}
func (Name) isPart()        {}
func (Prose) isPart()       {}
func (Variable) isPart()    {}
func (Arguments) isPart()   {}
func (Query) isPart()       {}
func (Change) isPart()      {}
func (Replacement) isPart() {}

// Add appends a part.
func (a *Action) Add(part Part) { a.Parts = append(a.Parts, part) }

// Command adds a Command.
func (a *Action) Command(label, text string) { a.Add(Command{Label: label, Text: text}) }

// Path adds a Path.
func (a *Action) Path(label, name string) { a.Add(Path{Label: label, Name: name}) }

// Address adds an Address.
func (a *Action) Address(label, text string) { a.Add(Address{Label: label, Text: text}) }

// Line adds a Line.
func (a *Action) Line(label, text string) { a.Add(Line{Label: label, Text: text}) }

// Prose adds Prose.
func (a *Action) Prose(label, text string) { a.Add(Prose{Label: label, Text: text}) }

// Arguments adds members whose meaning is not known. No wider grant covers a
// request that has one, unless it is named as harmless.
func (a *Action) Arguments(members strictjson.Object, harmless ...string) {
	if len(members) == 0 {
		return
	}
	if len(members.Without(harmless...)) > 0 {
		a.AskAlways()
	}
	a.Add(Arguments{Members: members})
}

// Ask adds a Query.
func (a *Action) Ask(question string, options []Option, several bool) {
	a.Add(Query{Text: question, Options: options, Several: several})
}

// Options reads an array of objects with a label and a description.
func Options(array strictjson.Value) (options []Option) {
	for item := range array.Items() {
		o := item.Members()
		options = append(options, Option{
			Label:       o.Get("label").Text(),
			Description: o.Get("description").Text(),
			HasPreview:  o.Get("preview").Text() != "",
		})
	}
	return options
}

// NamesPath reports whether an argument of this name holds a path, or a list of them.
func NamesPath(name string) bool {
	name = strings.ToLower(name)
	for _, ending := range []string{"path", "paths", "directory", "folder", "_dir", "workdir"} {
		if strings.HasSuffix(name, ending) {
			return true
		}
	}
	return name == "file" || name == "filename" || name == "dir" || name == "cwd"
}

// paths returns the strings, at any depth, whose names say that they are paths.
func (a Arguments) paths() (paths []string) {
	var visit func(name string, v strictjson.Value)
	visit = func(name string, v strictjson.Value) {
		if v.IsString() && NamesPath(name) {
			paths = append(paths, v.Text())
		}
		for _, m := range v.Members() {
			visit(m.Name, m.Value)
		}
		for item := range v.Items() {
			visit(name, item)
		}
	}
	for _, m := range a.Members {
		visit(m.Name, m.Value)
	}
	return paths
}
