// Package reach says which of the wider grants could cover a request. It is an
// allow-list: whatever it cannot tell is covered by none.
//
// To audit what a grant covers, read this package and:
//   - shell/plain.go, the only syntax that is accepted, and shell/dir.go, which follows cd;
//   - programs/form*.go, the only programs and options that are accepted;
//   - survey's parts.go, walk.go, ignore.go, plain.go and named.go, which look at the disk.
//
// A command is judged by its words as they were typed. What package shell works out beyond
// that, such as the flow of text or what a wrapper starts, reaches this package only as
// hints and as an unpinned task, and those can only refuse.
package reach

// A Reach is what a grant must hold to cover one request. No grant covers the zero Reach.
type Reach struct {
	Root       string   // the project's
	Repository string   // as in project.Context
	Families   []Family // that the parts of a command belong to, each once, in order
	Edits      bool     // the request only creates and changes ordinary files under the root
}

// A Family is a kind of command that is granted as a whole.
type Family struct {
	Name string // as a button shows it, such as "go test"
	Pin  string // for a task, what defines it: a grant ends when that changes

	Unsandboxed bool // its commands may leave the agent's sandbox
	RunsCode    bool // it runs the project's own code, as a test or a build does
}
