package daemon

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/providers"
	"approvalbot/internal/wire"
)

// Bounds on what attachments can make the daemon hold.
const (
	maxAttachments = 4 // for each host and agent
	maxSessions    = 4096
	maxSessionID   = 128
)

// An attachment is a client that is connected to an agent's own server, and the sessions loaded there.
type attachment struct {
	provider action.Provider
	sessions map[string]bool
}

// attachments are those of one host. The zero value is ready.
type attachments struct {
	mu         sync.Mutex
	byProvider map[action.Provider][]*attachment
}

func (as *attachments) add(provider action.Provider) (*attachment, error) {
	as.mu.Lock()
	defer as.mu.Unlock()
	if len(as.byProvider[provider]) >= maxAttachments {
		return nil, fmt.Errorf("this host has %d attachments to %s, which is the limit", maxAttachments, provider.Title)
	}
	if as.byProvider == nil {
		as.byProvider = map[action.Provider][]*attachment{}
	}
	a := &attachment{provider: provider, sessions: map[string]bool{}}
	as.byProvider[provider] = append(as.byProvider[provider], a)
	return a, nil
}

func (as *attachments) remove(a *attachment) {
	as.mu.Lock()
	defer as.mu.Unlock()
	as.byProvider[a.provider] = slices.DeleteFunc(as.byProvider[a.provider], func(other *attachment) bool { return other == a })
}

func (as *attachments) update(a *attachment, update wire.Update) {
	as.mu.Lock()
	defer as.mu.Unlock()
	delete(a.sessions, update.Closed)
	fits := len(update.Loaded) <= maxSessionID && len(a.sessions) < maxSessions
	if update.Loaded != "" && fits {
		a.sessions[update.Loaded] = true
	}
}

func (as *attachments) has(provider action.Provider) bool {
	as.mu.Lock()
	defer as.mu.Unlock()
	return len(as.byProvider[provider]) > 0
}

// serve reports whether the requests of a session, or of its subagent, reach us through an attachment.
func (as *attachments) serve(from action.Source) bool {
	as.mu.Lock()
	defer as.mu.Unlock()
	return slices.ContainsFunc(as.byProvider[from.Provider], func(a *attachment) bool {
		return a.sessions[from.Session] || a.sessions[from.Agent]
	})
}

// attachmentProvider returns the provider whose attachment opens a kind of connection.
func attachmentProvider(kind wire.Kind) (action.Provider, bool) {
	for _, a := range providers.Attaching() {
		if a.Attachment.Kind == kind {
			return a.Provider(), true
		}
	}
	return action.Provider{}, false
}

func (d *Daemon) serveAttachment(c *client, provider action.Provider) {
	a, err := c.host.attachments.add(provider)
	if err != nil {
		c.refuse(err)
		return
	}
	defer c.host.attachments.remove(a)
	_ = c.conn.SetReadDeadline(time.Time{})
	c.answer(wire.Answer{Waiting: true})
	for {
		update, err := wire.Read[wire.Update](c.in)
		if err != nil {
			return
		}
		c.host.attachments.update(a, update)
	}
}
