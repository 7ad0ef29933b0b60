package daemon

import (
	"cmp"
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
	client   *client
	provider action.Provider
	sessions map[string]bool
}

// attachments are those of one host. The zero value is ready.
type attachments struct {
	mu         sync.Mutex
	byProvider map[action.Provider][]*attachment
}

func (as *attachments) add(c *client, provider action.Provider) (*attachment, error) {
	as.mu.Lock()
	defer as.mu.Unlock()
	if len(as.byProvider[provider]) >= maxAttachments {
		return nil, fmt.Errorf("this host has %d attachments to %s, which is the limit", maxAttachments, provider.Title)
	}
	if as.byProvider == nil {
		as.byProvider = map[action.Provider][]*attachment{}
	}
	a := &attachment{client: c, provider: provider, sessions: map[string]bool{}}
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

// serving returns the attachment through which the requests of a session, or of its subagent, reach us. It may be nil.
func (as *attachments) serving(from action.Source) *attachment {
	as.mu.Lock()
	defer as.mu.Unlock()
	for _, a := range as.byProvider[from.Provider] {
		if a.sessions[from.Session] || a.sessions[from.Agent] {
			return a
		}
	}
	return nil
}

// interrupt ends the turn of a session or a subagent, if an attachment serves it.
func (as *attachments) interrupt(from action.Source, turn, reason string) {
	if a := as.serving(from); a != nil {
		a.client.answer(wire.Answer{Interrupt: wire.Interrupt{Session: cmp.Or(from.Agent, from.Session), Turn: turn, Reason: reason}})
	}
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
	a, err := c.host.attachments.add(c, provider)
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
