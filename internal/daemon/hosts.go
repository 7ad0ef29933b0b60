package daemon

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"approvalbot/internal/action"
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
	reading     semaphore // large payloads
	parsing     semaphore // payloads of any size, since a syntax tree can be hundreds of times as large
	attachments attachments
	gone        chan struct{} // closed when its last connection has ended

	// The lock of hosts guards the rest.
	clients    int
	links      []*Machine      // what each of its relays has said
	welcome    context.Context // ends when the connections that it has now must go
	endWelcome context.CancelFunc
}

type semaphore chan struct{}

func (s semaphore) acquire() { s <- struct{}{} }
func (s semaphore) release() { <-s }

// hosts are the machines that have a connection. The zero value is ready.
type hosts struct {
	mu       sync.Mutex
	byOrigin map[action.Origin]*host
	clients  int // of all hosts

	editing sync.Mutex // held while the list of dropped machines is rewritten
}

// enter counts a connection. Call leave when it ends, unless enter failed.
func (hs *hosts) enter(origin action.Origin) (*host, error) {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	if hs.byOrigin == nil {
		hs.byOrigin = map[action.Origin]*host{}
	}
	h := hs.byOrigin[origin]
	if h == nil {
		h = &host{reading: make(semaphore, payloadsAtOnce), parsing: make(semaphore, payloadsAtOnce), gone: make(chan struct{})}
		h.welcome, h.endWelcome = context.WithCancel(context.Background())
		hs.byOrigin[origin] = h
	}
	if origin.Remote && h.clients >= maxRemoteClients {
		return nil, fmt.Errorf("this host has %d connections to the hub, which is the limit; answer some requests first", maxRemoteClients)
	}
	h.clients++
	hs.clients++
	return h, nil
}

func (hs *hosts) leave(origin action.Origin) {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	h := hs.byOrigin[origin]
	h.clients--
	hs.clients--
	if h.clients == 0 {
		delete(hs.byOrigin, origin)
		close(h.gone)
	}
}

// find returns nil for a machine that has no connection.
func (hs *hosts) find(origin action.Origin) *host {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	return hs.byOrigin[origin]
}

// welcomeOf returns a context that ends with the host's next dismissal.
func (hs *hosts) welcomeOf(h *host) context.Context {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	return h.welcome
}

// dismiss ends a machine's connections. The channel is closed once they have gone.
func (hs *hosts) dismiss(origin action.Origin) <-chan struct{} {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	h := hs.byOrigin[origin]
	if h == nil {
		gone := make(chan struct{})
		close(gone)
		return gone
	}
	h.endWelcome()
	h.welcome, h.endWelcome = context.WithCancel(context.Background())
	return h.gone
}

func (hs *hosts) addLink(h *host, l *Machine) {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	h.links = append(h.links, l)
}

func (hs *hosts) removeLink(h *host, l *Machine) {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	h.links = slices.DeleteFunc(h.links, func(other *Machine) bool { return other == l })
}

// remote returns the joined machines by name. Of several links the newest counts, since the rest may be dead.
func (hs *hosts) remote() []Machine {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	var machines []Machine
	for _, h := range hs.byOrigin {
		if len(h.links) > 0 {
			newest := slices.MaxFunc(h.links, func(a, b *Machine) int { return a.ConnectedSince.Compare(b.ConnectedSince) })
			machines = append(machines, *newest)
		}
	}
	slices.SortFunc(machines, func(a, b Machine) int { return strings.Compare(a.Name, b.Name) })
	return machines
}

// crowded reports whether a request must be refused, so that some of maxClients
// stay free for events and status, which end at once.
func (hs *hosts) crowded(maxClients int) bool {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	return hs.clients > maxClients-maxClients/8
}

// hostNames returns the name of this machine and of each that has a connection.
func (d *Daemon) hostNames() []string {
	d.hosts.mu.Lock()
	defer d.hosts.mu.Unlock()
	names := []string{d.local.Host}
	for origin := range d.hosts.byOrigin {
		names = append(names, origin.Host)
	}
	return names
}
