package daemon

import "errors"

const (
	// maxRemoteClients leaves a remote host room for events beside its 256 open requests.
	maxRemoteClients = 384
	atOnce           = 2
)

// A share is what one host holds of the daemon while it has a connection. Its
// bounds keep one host from using up what the others need.
type share struct {
	clients  int
	large    chan struct{} // a place for each large payload that is being read
	parsing  chan struct{} // and for each payload of any size, whose syntax tree can be hundreds of times as large
	attached map[*attachment]bool
}

func (d *Daemon) enter(c *client) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if c.share = d.shares[c.origin]; c.share == nil {
		c.share = &share{large: make(chan struct{}, atOnce), parsing: make(chan struct{}, atOnce), attached: map[*attachment]bool{}}
		d.shares[c.origin] = c.share
	}
	if c.share.clients++; c.origin.Remote && c.share.clients > maxRemoteClients {
		return errors.New("this host has 384 connections to the hub, which is the limit; answer some requests first")
	}
	return nil
}

func (d *Daemon) leave(c *client) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if c.share.clients--; c.share.clients == 0 {
		delete(d.shares, c.origin)
	}
}
