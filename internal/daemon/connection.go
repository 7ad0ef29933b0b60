package daemon

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"runtime/debug"
	"sync"
	"time"

	"approvalbot/internal/action"
	"approvalbot/internal/config/admission"
	"approvalbot/internal/wire"
)

const (
	// ioDeadline bounds a client's hello and payload, and our answer.
	ioDeadline   = 30 * time.Second
	largePayload = 64 << 10
)

var errInternal = errors.New("the daemon had an internal error; please report it, with the daemon's log")

// A client is one connection.
type client struct {
	conn    net.Conn
	ticket  *ticket
	in      *bufio.Reader
	origin  action.Origin
	hello   wire.Hello
	host    *host
	welcome context.Context // see hosts.welcomeOf
	payload []byte          // kept only if the request may be asked anew
}

func (c *client) answer(a wire.Answer) {
	_ = c.conn.SetWriteDeadline(time.Now().Add(ioDeadline))
	_ = wire.Write(c.conn, a) // a client that has gone needs none
}

func (c *client) refuse(err error) { c.answer(wire.Answer{Note: err.Error()}) }

// stopReading withdraws the client's request. Writes go on: an allow that was recorded is still delivered.
func (c *client) stopReading() { _ = c.conn.(*net.UnixConn).CloseRead() }

// dismissed reports whether the client's machine was dropped while it was connected.
func (c *client) dismissed() bool { return c.welcome.Err() != nil }

// accept gives a connection its place in the queue, and returns its handler.
func (d *Daemon) accept(ctx context.Context, conn net.Conn) (handle func()) {
	ticket := d.queue.join()
	return func() {
		defer ticket.leave()
		d.handle(ctx, conn, ticket)
	}
}

func (d *Daemon) handle(ctx context.Context, conn net.Conn, ticket *ticket) {
	c := &client{conn: conn, ticket: ticket, in: bufio.NewReaderSize(conn, 256), origin: d.local}
	defer d.onPanic(func() { c.refuse(errInternal) }) // a client with no final answer would ask again
	defer context.AfterFunc(ctx, c.stopReading)()
	_ = conn.SetReadDeadline(time.Now().Add(ioDeadline))

	// A relay puts its own hello first. Since there can be only one, nothing that
	// a remote client sends can name a host.
	helloErr := c.readHello()
	isLink := helloErr == nil && c.hello.Kind == wire.Link
	isRelayed := helloErr == nil && c.hello.Kind == wire.Relay
	if isLink || isRelayed {
		c.origin = remoteOrigin(c.hello.Host)
	}
	ticket.declare(errand{origin: c.origin})
	host, err := d.hosts.enter(c.origin)
	if err != nil {
		c.refuse(err)
		return
	}
	defer d.hosts.leave(c.origin)
	c.host = host
	c.welcome = d.hosts.welcomeOf(host)
	defer context.AfterFunc(c.welcome, c.stopReading)()
	if err := d.checkAdmitted(c.origin); err != nil {
		c.answer(wire.Answer{Unavailable: true, Note: err.Error()})
		return
	}
	if isLink {
		ticket.leave()
		d.serveLink(c)
		return
	}
	if isRelayed {
		helloErr = c.readHello()
	}
	if helloErr != nil {
		c.refuse(helloErr)
		return
	}
	d.serve(ctx, c)
}

func (d *Daemon) checkAdmitted(origin action.Origin) error {
	if !origin.Remote {
		return nil
	}
	return admission.Check(d.DataDir, origin.Host)
}

func (c *client) readHello() (err error) {
	c.hello, err = wire.Read[wire.Hello](c.in)
	switch {
	case err != nil:
		return wire.ErrGarbled
	case c.hello.Version != wire.Version:
		return wire.Mismatch("the client", c.hello.Version)
	case c.hello.Size < 0 || c.hello.Size > wire.MaxPayload:
		return wire.ErrOversized
	}
	return nil
}

func (d *Daemon) serve(ctx context.Context, c *client) {
	if r, ok := routeOf(c.hello.Kind); ok {
		c.ticket.declare(errand{origin: c.origin, provider: r.provider, isRequest: c.hello.Context})
		d.servePayload(ctx, c, r)
		return
	}
	c.ticket.leave()
	switch c.hello.Kind {
	case wire.Status:
		d.serveStatus(c)
		return
	case wire.Report:
		if c.origin.Remote {
			d.noteAgents(c.origin.Host, c.hello.Agents)
		}
		c.answer(wire.Answer{})
		return
	case wire.StopCheck:
		c.answer(wire.Answer{Stopped: new(d.broker.Stops().Has(c.origin.Host))})
		return
	case wire.ListHosts, wire.DropHost, wire.AdmitHost:
		d.serveHosts(c)
		return
	}
	if provider, ok := attachmentProvider(c.hello.Kind); ok {
		d.serveAttachment(c, provider)
		return
	}
	c.refuse(errors.New("the daemon does not serve this kind of request; install the same release on both ends"))
}

func (d *Daemon) servePayload(ctx context.Context, c *client, r route) {
	in, err := d.readPayload(c, r)
	switch {
	case err != nil:
		c.refuse(err)
	case in.event != nil:
		in.event.Origin = c.origin
		c.ticket.awaitTurn(in.event.Session, false)
		d.broker.Observe(in.event)
		stopped := d.stoppedFor(c)
		c.answer(wire.Answer{Stopped: stopped})
		if stopped != nil && *stopped {
			c.host.attachments.interrupt(in.event.Source, in.event.Turn, action.HostStopped)
		}
	case in.request == nil:
		c.answer(wire.Answer{})
	case r.YieldsToAttachment && c.host.attachments.serving(in.request.Source) != nil:
		c.answer(wire.Answer{})
	case d.hosts.crowded(wire.MaxClients()):
		c.answer(wire.Answer{Unavailable: true, Note: wire.ErrCrowded.Error()})
	default:
		c.ticket.awaitTurn(in.request.Session, true)
		d.ask(ctx, c, r, in.request)
	}
}

// stoppedFor tells the guard, and no other client, whether its machine is stopped.
func (d *Daemon) stoppedFor(c *client) *bool {
	if c.hello.Ruling == nil {
		return nil
	}
	return new(d.broker.Stops().Has(c.origin.Host))
}

func (d *Daemon) readPayload(c *client, r route) (input, error) {
	if c.hello.Size > largePayload {
		c.host.reading.acquire()
		defer c.host.reading.release()
	}
	payload := make([]byte, c.hello.Size)
	if _, err := io.ReadFull(c.in, payload); err != nil {
		return input{}, errors.New("the payload did not arrive whole")
	}
	found, err := c.readContext()
	if err != nil {
		return input{}, errors.New("the request's context did not arrive whole")
	}
	if c.hello.Context && c.hello.Parks {
		c.payload = payload
	}
	c.ticket.arrive()
	return d.parse(c, r, payload, found)
}

// readContext returns nothing if the hello announced no context.
func (c *client) readContext() ([]byte, error) {
	if !c.hello.Context {
		return nil, nil
	}
	return wire.ReadContext(c.in)
}

// parse reads a payload in the context that was found for it. It does so on a
// goroutine of its own, since a waiting request would keep the stack that parsing grows.
func (d *Daemon) parse(c *client, r route, payload, found []byte) (in input, err error) {
	c.host.parsing.acquire()
	defer c.host.parsing.release()
	var parser sync.WaitGroup
	parser.Go(func() {
		defer d.onPanic(func() { err = errInternal })
		in, err = r.read(c.hello, payload, found, ShowOf(d.Settings))
	})
	parser.Wait()
	return in, err
}

// onPanic, if deferred, confines a panic to its request.
func (d *Daemon) onPanic(then func()) {
	if recover() != nil { // the value could hold request text
		d.Log.Error().Str("stack", string(debug.Stack())).Msg("a request caused a panic and got no decision; please report this")
		then()
	}
}
