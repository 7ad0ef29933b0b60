package daemon

import (
	"fmt"
	"sync"

	"approvalbot/internal/approval"
)

const (
	// maxRemoteClients leaves a remote host room for events beside its 256 open requests.
	maxRemoteClients = 384
	// payloadsAtOnce is how many of a host's payloads are parsed, and how many large ones are read, at a time.
	payloadsAtOnce = 2
)

// A host is what one machine holds of the daemon while it has a connection. Its
// bounds keep it from using up what the others need.
type host struct {
	clients     int       // guarded by the lock of hosts
	reading     semaphore // large payloads
	parsing     semaphore // payloads of any size, since a syntax tree can be hundreds of times as large
	attachments attachments
}

type semaphore chan struct{}

func (s semaphore) acquire() { s <- struct{}{} }
func (s semaphore) release() { <-s }

// hosts are the machines that have a connection. The zero value is ready.
type hosts struct {
	mu       sync.Mutex
	byOrigin map[approval.Origin]*host
	clients  int // of all hosts
}

// enter counts a connection. Call leave when it ends, unless enter failed.
func (hs *hosts) enter(origin approval.Origin) (*host, error) {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	if hs.byOrigin == nil {
		hs.byOrigin = map[approval.Origin]*host{}
	}
	h := hs.byOrigin[origin]
	if h == nil {
		h = &host{reading: make(semaphore, payloadsAtOnce), parsing: make(semaphore, payloadsAtOnce)}
		hs.byOrigin[origin] = h
	}
	if origin.Remote && h.clients >= maxRemoteClients {
		return nil, fmt.Errorf("this host has %d connections to the hub, which is the limit; answer some requests first", maxRemoteClients)
	}
	h.clients++
	hs.clients++
	return h, nil
}

func (hs *hosts) leave(origin approval.Origin) {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	h := hs.byOrigin[origin]
	h.clients--
	hs.clients--
	if h.clients == 0 {
		delete(hs.byOrigin, origin)
	}
}

// find returns nil for a machine that has no connection.
func (hs *hosts) find(origin approval.Origin) *host {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	return hs.byOrigin[origin]
}

// crowded reports whether a request must be refused, so that some of maxClients
// stay free for events and status, which end at once.
func (hs *hosts) crowded(maxClients int) bool {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	return hs.clients > maxClients-maxClients/8
}
