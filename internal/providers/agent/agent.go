// Package agent says what the rest of the program needs to know of a coding agent.
package agent

// An Agent describes one coding agent.
type Agent struct {
	Name  string // in commands and in the ledger
	Title string // for people

	Installation Installation
}
