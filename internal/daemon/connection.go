package daemon

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"runtime/debug"
	"time"

	"approvalbot/internal/approval"
	"approvalbot/internal/wire"
)

const (
	// ioDeadline bounds a client's hello and payload, and our answer.
	ioDeadline   = 30 * time.Second
	largePayload = 64 << 10
)

// A client is one connection.
type client struct {
	conn   net.Conn
	in     *bufio.Reader
	origin approval.Origin
	hello  wire.Hello
	share  *share
}

func (c *client) answer(a wire.Answer) {
	_ = c.conn.SetWriteDeadline(time.Now().Add(ioDeadline))
	_ = wire.Write(c.conn, a) // a client that has gone needs none
}

func (c *client) refuse(err error) { c.answer(wire.Answer{Note: err.Error()}) }

func (d *Daemon) handle(ctx context.Context, conn net.Conn) {
	defer func() {
		if recover() != nil { // the value could hold request text
			d.Log.Error().Str("stack", string(debug.Stack())).Msg("a request caused a panic and got no decision; please report this")
		}
	}()
	// Reads end, and writes go on: an allow that was recorded is still delivered.
	defer context.AfterFunc(ctx, func() { _ = conn.(*net.UnixConn).CloseRead() })()
	_ = conn.SetReadDeadline(time.Now().Add(ioDeadline))
	c := &client{conn: conn, in: bufio.NewReaderSize(conn, 1024), origin: d.local}
	defer d.leave(c)
	if err := d.greet(c); err != nil {
		c.refuse(err)
		return
	}
	switch c.hello.Kind {
	case wire.Status:
		d.serveStatus(c)
	case wire.Attachment:
		d.serveAttachment(c)
	default:
		d.servePayload(ctx, c)
	}
}

// greet reads the hello. A relay puts its own first; since there can be only
// one, nothing that a remote client sends can name a host.
func (d *Daemon) greet(c *client) (err error) {
	c.hello, err = wire.Read[wire.Hello](c.in)
	if err == nil && c.hello.Kind == wire.Relay && c.hello.Version == wire.Version {
		c.origin = approval.Origin{Host: c.hello.Host, Remote: true}
	}
	if err := d.enter(c); err != nil {
		return err
	}
	if c.origin.Remote {
		c.hello, err = wire.Read[wire.Hello](c.in)
	}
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

func (d *Daemon) servePayload(ctx context.Context, c *client) {
	r, ok := routes[c.hello.Kind]
	if !ok {
		c.refuse(errors.New("the daemon does not serve this kind of request; install the same release on both ends"))
		return
	}
	in, err := d.read(c, r)
	switch {
	case err != nil:
		c.refuse(err)
	case in.Event != nil:
		in.Event.Origin = c.origin
		d.broker.Observe(in.Event)
		c.answer(wire.Answer{})
	case in.Request == nil || c.hello.Kind == wire.CodexHook && d.serves(c, in.Request.Source):
		c.answer(wire.Answer{})
	default:
		d.ask(ctx, c, r, in.Request)
	}
}

func (d *Daemon) read(c *client, r route) (approval.Input, error) {
	if c.hello.Size > largePayload {
		c.share.large <- struct{}{}
		defer func() { <-c.share.large }()
	}
	payload := make([]byte, c.hello.Size)
	if _, err := io.ReadFull(c.in, payload); err != nil {
		return approval.Input{}, errors.New("the payload did not arrive whole")
	}
	c.share.parsing <- struct{}{}
	defer func() { <-c.share.parsing }()
	in, err := approval.Input{}, wire.ErrOversized
	if !c.hello.Oversized {
		in, err = r.read(payload, c.hello.Attended)
	}
	if err != nil && r.asks(payload) { // an ask that cannot be shown is still accounted for
		return approval.Input{Request: approval.Unreadable(r.provider, err)}, nil
	}
	return in, err
}

func (d *Daemon) ask(ctx context.Context, c *client, r route, request *approval.Request) {
	if request.Origin = c.origin; !d.ShowDiffs {
		request.Snapshot.Changes = nil
	}
	_ = c.conn.SetReadDeadline(time.Time{})
	asking, withdraw := context.WithCancelCause(context.WithoutCancel(ctx))
	defer withdraw(nil)
	go func() {
		update, _ := wire.Read[wire.Update](c.in) // whatever comes, or the end of the connection, withdraws
		withdraw(approval.Withdrawal(update.Withdraw))
	}()
	c.answer(wire.Answer{Waiting: true})

	verdict := d.broker.Ask(asking, request)
	answer := wire.Answer{Reply: r.reply(request, verdict)}
	switch verdict.Ending {
	case approval.Stopped:
		answer.Unavailable, answer.Note = true, "the daemon was stopped before it answered"
	case approval.Refused:
		answer.Note = verdict.Reason
	case approval.Unreachable:
		answer.Note = "the card could not be sent to Telegram; approvalbot status says why"
	}
	c.answer(answer)
}
