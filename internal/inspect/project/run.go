package project

// A Run is the code that one command of a request runs beyond its own text, at any depth.
type Run struct {
	Command int `json:"command"` // its index among the parsed script's

	Tasks   []Task   `json:"tasks,omitzero"`
	Asked   int      `json:"asked,omitzero"` // so many of the first tasks are those that the command itself asks for
	Scripts []Script `json:"scripts,omitzero"`

	Pins []Pin `json:"pins,omitzero"` // of every file that was found to decide what runs
	// Unpinned is set if other files may decide it too, or if the request may change one first.
	Unpinned bool `json:"unpinned,omitzero"`
}

// RunOf returns what one command runs, which is the zero Run if that is nothing.
func (c Context) RunOf(command int) Run {
	for _, run := range c.Runs {
		if run.Command == command {
			return run
		}
	}
	return Run{}
}

// A Script is a shell script, or a file that may be one.
type Script struct {
	Name      string       `json:"name"`      // from the root, if it lies in the project
	Directory string       `json:"directory"` // where it runs
	Size      int64        `json:"size"`
	Body      Fact[string] `json:"body"`
	// Changeable is set if an earlier part of the request may change it.
	Changeable bool `json:"changeable,omitzero"`
}

// A Pin is how a file stands. It differs once the file has changed, appeared or gone.
type Pin struct {
	Name    string `json:"name"`
	Real    string `json:"real,omitzero"`
	Version string `json:"version"`
}

// The versions of what has no content to pin.
const (
	Missing = "missing"
	Folder  = "folder " // and then what tells it from another in its place
	Special = "special" // a pipe or a device
)
