package wire

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"time"
)

// A Withdrawal, as the cause of a cancelled context, tells the daemon why a
// request is taken back.
type Withdrawal interface {
	error
	Reason() string
}

// A Call is one payload on its way to the daemon.
type Call struct {
	DataDir string
	Hello   Hello
	Payload []byte
	// Retry is how long to look for a daemon that was lost while the request waited.
	Retry time.Duration
	// OnWaiting, if set, is called when the daemon has opened the request.
	OnWaiting func()
}

// Unavailable says why a socket that answers has no daemon behind it.
type Unavailable string

func (u Unavailable) Error() string { return string(u) }
func (u Unavailable) Unwrap() error { return ErrNoDaemon }

var errLost = fmt.Errorf("%w: it stopped before it answered", ErrNoDaemon)

const (
	// helloTime is how long the daemon has for its first answer. One that hangs must not hang the agent.
	helloTime = 10 * time.Second
	// timePerByte is added to it, since large payloads take longer to read.
	timePerByte = 5 * time.Microsecond
)

// Do returns the daemon's final answer. Cancelling ctx withdraws the request.
func (c Call) Do(ctx context.Context) (Answer, error) {
	var giveUp time.Time
	var pause time.Duration
	for {
		answer, waited, err := c.once(ctx)
		if waited {
			giveUp = time.Now().Add(c.Retry)
		}
		if !errors.Is(err, ErrNoDaemon) || !time.Now().Before(giveUp) {
			return answer, err
		}
		select {
		case <-ctx.Done():
			return Answer{}, context.Cause(ctx)
		case <-time.After(pause):
		}
		pause = min(2*pause+20*time.Millisecond, 500*time.Millisecond)
	}
}

// once makes one connection. waited reports whether the daemon opened the request.
func (c Call) once(ctx context.Context) (answer Answer, waited bool, err error) {
	conn, err := Dial(c.DataDir)
	if err != nil {
		return Answer{}, false, err
	}
	defer func() { _ = conn.Close() }()

	_ = conn.SetDeadline(time.Now().Add(helloTime + time.Duration(len(c.Payload))*timePerByte))
	c.send(conn)
	interrupt := func() { _ = conn.SetReadDeadline(time.Unix(1, 0)) }
	defer context.AfterFunc(ctx, interrupt)()

	in := bufio.NewReader(conn)
	for {
		answer, err := Read[Answer](in)
		switch {
		case ctx.Err() != nil:
			if why, ok := errors.AsType[Withdrawal](context.Cause(ctx)); ok {
				_ = Write(conn, Update{Withdraw: why.Reason()})
			}
			return Answer{}, waited, context.Cause(ctx)
		case errors.Is(err, ErrGarbled):
			return Answer{}, waited, err
		case err != nil:
			return Answer{}, waited, errLost
		case answer.Unavailable:
			return Answer{}, waited, Unavailable(answer.Note)
		case !answer.Waiting:
			return answer, waited, nil
		}
		waited = true
		_ = conn.SetDeadline(time.Time{})
		if ctx.Err() != nil { // cancelled just now, and the line above undid that
			interrupt()
		}
		if c.OnWaiting != nil {
			c.OnWaiting()
		}
	}
}

// send ignores errors: a refusal can come before the payload is through, so the answer decides.
func (c Call) send(conn net.Conn) {
	hello := c.Hello
	hello.Version = Version
	hello.Size = len(c.Payload)
	out := bufio.NewWriter(conn)
	_ = Write(out, hello)
	_, _ = out.Write(c.Payload)
	_ = out.Flush()
}

// Attach opens the connection on which a client reports the sessions that it serves.
func Attach(dataDir string, kind Kind) (net.Conn, error) {
	conn, err := Dial(dataDir)
	if err != nil {
		return nil, err
	}
	_ = conn.SetDeadline(time.Now().Add(helloTime))
	_ = Write(conn, Hello{Version: Version, Kind: kind}) // the answer decides
	answer, err := Read[Answer](bufio.NewReader(conn))
	if err != nil || !answer.Waiting {
		return nil, errors.Join(errLost, conn.Close())
	}
	return conn, conn.SetDeadline(time.Time{})
}
