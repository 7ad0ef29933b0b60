// Package agent says what the rest of the program needs to know of a coding agent.
package agent

import "approvalbot/internal/action"

// An Agent describes one coding agent. Hook, Attachment, Proxy and Installation
// are nil for an agent that has none.
type Agent struct {
	Name      string // in commands and in the ledger
	Title     string // for people
	CardTitle string // the short form, which starts a card

	Connections []Connection
	Hook        *Hook
	Attachment  *Attachment
	Proxy       *Proxy

	Installation Installation
}

// Provider returns the agent as its requests and events must name it.
func (a Agent) Provider() action.Provider {
	return action.Provider{Name: a.Name, Title: a.CardTitle}
}
