package daemon

import (
	"errors"
	"time"

	"approvalbot/internal/approval"
	"approvalbot/internal/wire"
)

// Bounds on what attachments can make the daemon hold.
const (
	maxAttachments = 4 // a host
	maxThreads     = 4096
	maxThreadID    = 128
)

// An attachment is a client that is connected to a Codex daemon, and the threads loaded there.
type attachment struct{ threads map[string]bool }

func (d *Daemon) serveAttachment(c *client) {
	a := &attachment{map[string]bool{}}
	d.mu.Lock()
	full := len(c.share.attached) >= maxAttachments
	if !full {
		c.share.attached[a] = true
	}
	d.mu.Unlock()
	if full {
		c.refuse(errors.New("this host has 4 attachments to Codex, which is the limit"))
		return
	}
	defer func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(c.share.attached, a)
	}()
	_ = c.conn.SetReadDeadline(time.Time{})
	c.answer(wire.Answer{Waiting: true})
	for {
		update, err := wire.Read[wire.Update](c.in)
		if err != nil {
			return
		}
		d.mu.Lock()
		if delete(a.threads, update.Closed); update.Loaded != "" && len(update.Loaded) <= maxThreadID && len(a.threads) < maxThreads {
			a.threads[update.Loaded] = true
		}
		d.mu.Unlock()
		if update.Closed != "" {
			d.broker.Observe(&approval.Event{Kind: approval.SessionEnded, Source: approval.Source{Origin: c.origin, Provider: routes[wire.CodexHook].provider, Session: update.Closed}})
		}
	}
}

// serves reports whether a thread's requests also reach us through an attachment
// of the same host. Its hook then steps aside, so that there is one card.
func (d *Daemon) serves(c *client, from approval.Source) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	for a := range c.share.attached {
		if a.threads[from.Session] || a.threads[from.Agent] {
			return true
		}
	}
	return false
}
