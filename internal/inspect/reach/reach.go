// Package reach says which of the wider grants could cover a request. It is an
// allow-list: whatever it cannot tell is covered by none.
package reach

// A Reach is what a grant must hold to cover one request. No grant covers the zero Reach.
type Reach struct {
	Root     string   // the project's
	Families []Family // that the parts of a command belong to, each once, in order
	Edits    bool     // the request only creates and changes ordinary files under the root
}

// A Family is a kind of command that is granted as a whole.
type Family struct {
	Name string // as a button shows it, such as "go test"
	Pin  string // for a task, what defines it: a grant ends when that changes
}
