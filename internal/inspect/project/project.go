// Package project is the context of a request: what its client found on the
// agent's machine. It is plain data, and an agent's text like any other. A daemon
// reads it, and never opens a path that it names.
package project

import (
	"path"
	"slices"
	"strings"
)

// MaxFile is the size of the largest file that a client reads.
const MaxFile = 64 << 10

// A Subject is what a request is about, as far as its context depends on it.
type Subject struct {
	Directory string
	Tool      string   // as the agent names it
	Command   string   // shell text that would run here, if any
	Files     []string // that would be changed, as the request names them
	Named     []string // other paths, whose content is no context and may change

	// Of Files, those that would be deleted, those whose whole content would be replaced, and those that may be emptied.
	Deleted, Replaced []string
	Cuts              []Cut
}

// A Cut takes text out of a file, and puts none in.
type Cut struct {
	Name  string
	Whole bool   // it takes all that the file holds,
	Text  string // or else this text
}

// Empties reports whether c leaves a file blank. isText says whether its body is known.
func (c Cut) Empties(body string, isText bool) bool {
	return c.Whole || isText && slices.Equal(strings.Fields(body), strings.Fields(c.Text))
}

// A Context is what a client found. All of it is pinned: an allow counts only
// if the client then finds the same again.
type Context struct {
	Directory string `json:"directory,omitzero"` // where the subject's really leads
	Root      string `json:"root,omitzero"`      // the project's, with no link in it; empty if there is no project
	Branch    string `json:"branch,omitzero"`
	Home      string `json:"home,omitzero"`

	// Repository is the same in all worktrees of one repository, and in no other. It is empty outside one.
	Repository string `json:"repository,omitzero"`

	Runs  []Run    `json:"runs,omitzero"`
	Files []File   `json:"files,omitzero"`
	Paths []Path   `json:"paths,omitzero"`
	Tools []string `json:"tools,omitzero"` // programs in the command that the project has in node_modules/.bin
	Parts []Part   `json:"parts,omitzero"`

	// Loss is nil if no part that could be read deletes, discards or overwrites. It alone may shrink before an allow.
	Loss *Loss `json:"loss,omitzero"`

	// Ruled is set if an ask or deny rule matches, or may. No grant then covers the request.
	Ruled bool `json:"ruled,omitzero"`

	// Failures says why the lists above may lack something.
	Failures []Why `json:"failures,omitzero"`
}

// A Part is what a grant must know of the place where one part of the command runs.
type Part struct {
	Command       int    `json:"command"`                 // its index among the parsed script's
	Directory     string `json:"directory"`               // with no link in it
	OwnRepository bool   `json:"own_repository,omitzero"` // git would find no .git but the root's; gh and glab would ask only about its remotes
	OnlyOrdinary  bool   `json:"only_ordinary,omitzero"`  // beyond the paths that it names, it would meet no sensitive file and no other repository
}

// A File is one of a subject's files, as it stands before the request.
type File struct {
	Name    string       `json:"name"` // as in the subject
	Real    string       `json:"real"` // where that leads, whether or not it exists
	Exists  bool         `json:"exists,omitzero"`
	Size    int64        `json:"size,omitzero"`
	Body    Fact[string] `json:"body,omitzero"`    // known only of a text file that exists
	Version string       `json:"version,omitzero"` // changes when the file does, if its body is not known

	// Plain says that a change would touch this file of the project alone. It is absent, or regular, not executable
	// and with no hard link; it lies in no other repository; and no settings file above it names it or is a link to it.
	Plain bool `json:"plain,omitzero"`
}

// A Path says where a name in the request really leads.
type Path struct {
	Name string `json:"name"` // as Absolute gives it

	// Leads holds the real path, or each one if programs differ on where its ".." leads. For a glob it holds that of
	// the folder before the first wildcard, and those of the matches that lie elsewhere, are sensitive or look like an option.
	Leads Fact[[]string] `json:"leads"`
	// Exists is set only where a command's meaning depends on it, as that of git checkout does.
	Exists bool `json:"exists,omitzero"`
}

// Absolute returns the path that a word names in a directory, or "" if it
// starts from a home or a directory that is not known. It is not cleaned,
// since link/.. need not be the folder that holds the link.
func Absolute(word, directory, home string) string {
	inHome := word == "~" || strings.HasPrefix(word, "~/")
	switch {
	case path.IsAbs(word):
		return word
	case inHome && home != "":
		return home + word[1:]
	case strings.HasPrefix(word, "~"), directory == "":
		return ""
	case word == "":
		return directory
	}
	return strings.TrimSuffix(directory, "/") + "/" + word
}

// Within reports whether a clean path is a folder or lies under it. Nothing lies under "".
func Within(name, folder string) bool {
	return folder != "" && (name == folder || strings.HasPrefix(name, strings.TrimSuffix(folder, "/")+"/"))
}
