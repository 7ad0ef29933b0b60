package wire

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"time"

	"approvalbot/internal/clock"
	"approvalbot/internal/inspect/project"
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
	// A call whose Hello parks looks until it is withdrawn, even if there was none at first.
	Retry time.Duration
	// Deadline, if set, ends the wait sooner than the daemon would.
	Deadline time.Time
	// OnWaiting, if set, is called each time that the daemon has opened the request.
	OnWaiting func(code string)
	// Survey, if set, returns the request's context. If that differs when an allow
	// comes, the allow is not used and the request is asked anew.
	Survey func() project.Report
	// Check, if set beside Survey, is called at that moment too. Its error ends the call.
	Check func() error
	// OnDenied, if set, is called when the daemon's answer is a no.
	OnDenied func()
}

// Unavailable says why a socket that answers has no daemon behind it.
type Unavailable string

func (u Unavailable) Error() string { return string(u) }
func (u Unavailable) Unwrap() error { return ErrNoDaemon }

// ErrCrowded refuses a request for now. A client that retries goes on trying.
const ErrCrowded Unavailable = "the daemon holds as many requests as its limit on open files allows; answer some, or raise that limit"

var (
	errLost   = fmt.Errorf("%w: it stopped before it answered", ErrNoDaemon)
	errSilent = fmt.Errorf("%w: its socket takes no request; if it is suspended, resume it, or else restart it", ErrNoDaemon)
)

const (
	// helloTime is how long the daemon has for its first answer. One that hangs must not hang the agent.
	helloTime = 10 * time.Second
	// timePerByte is added to it, since large payloads take longer to read.
	timePerByte = 5 * time.Microsecond
	// eventTime is how long an agent waits for the daemon to take an event.
	eventTime = 600 * time.Millisecond
)

// Tell delivers an event, and waits briefly until the daemon has taken it, which
// keeps events in order. A daemon that is slower finds it in the socket later.
func (c Call) Tell() (Answer, error) {
	conn, err := Dial(c.DataDir)
	if err != nil {
		return Answer{}, err
	}
	defer func() { _ = conn.Close() }()
	return c.tell(conn)
}

func (c Call) tell(conn net.Conn) (Answer, error) {
	_ = conn.SetDeadline(time.Now().Add(eventTime))
	c.send(conn)
	answer, err := readAnswer(bufio.NewReader(conn))
	if errors.Is(err, errSilent) {
		return Answer{}, nil
	}
	return answer, err
}

// Do returns the daemon's final answer or, if that is still missing soon after the
// request's deadline, the answer for an expired request. Cancelling ctx withdraws the request.
func (c Call) Do(ctx context.Context) (Answer, error) {
	var giveUp time.Time
	var pause time.Duration
	for {
		answer, waited, err := c.once(ctx)
		if errors.Is(err, errContextChanged) {
			continue
		}
		if answer.Denied && c.OnDenied != nil {
			c.OnDenied()
		}
		firstRefusal := errors.Is(err, ErrCrowded) && giveUp.IsZero()
		if waited || firstRefusal {
			giveUp = time.Now().Add(c.Retry)
		}
		keepsLooking := c.Hello.Parks || time.Now().Before(giveUp)
		if !errors.Is(err, ErrNoDaemon) || !keepsLooking {
			return answer, err
		}
		if !clock.Sleep(ctx, pause) {
			return Answer{}, context.Cause(ctx)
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
	c.Hello.Context = len(c.Payload) > 0
	c.send(conn) // first, since the survey may be slow and the daemon keeps the order of arrival
	var sent []byte
	if c.Hello.Context {
		sent = c.sendContext(conn)
	}
	in := bufio.NewReader(conn)
	answer, err = nextAnswer(ctx, conn, in)
	if err != nil || !answer.Waiting {
		return answer, false, err
	}
	answer, err = c.await(ctx, conn, in, answer, sent)
	return answer, true, err
}

// await returns the final answer to a request that the daemon has opened.
func (c Call) await(ctx context.Context, conn net.Conn, in *bufio.Reader, waiting Answer, sentContext []byte) (answer Answer, err error) {
	_ = conn.SetDeadline(time.Time{})
	if c.OnWaiting != nil {
		c.OnWaiting(waiting.Code)
	}
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	go func() {
		if !waiting.Parks && outlast(ctx, time.Duration(waiting.TimeoutMS)*time.Millisecond) {
			end(errExpired)
		}
	}()
	var changed error
	for answer = waiting; answer.Waiting; {
		if answer.WantsContext { // a parked request is asked anew
			sentContext = c.sendContext(conn)
		}
		if answer.Confirm != 0 {
			changed = c.confirm(conn, answer.Confirm, sentContext)
		}
		answer, err = nextAnswer(ctx, conn, in)
	}
	switch {
	case answer.Changed && changed != nil:
		return Answer{}, changed
	case !errors.Is(err, errExpired):
		return answer, err
	}
	return Answer{Reply: waiting.AtDeadline}, nil
}

// nextAnswer reads a line. If ctx ends first, it tells the daemon why.
func nextAnswer(ctx context.Context, conn net.Conn, in *bufio.Reader) (Answer, error) {
	defer context.AfterFunc(ctx, func() { _ = conn.SetReadDeadline(time.Unix(1, 0)) })()
	answer, err := readAnswer(in)
	if ctx.Err() == nil {
		return answer, err
	}
	if why, ok := errors.AsType[Withdrawal](context.Cause(ctx)); ok {
		_ = Write(conn, Update{Withdraw: why.Reason()})
	}
	return Answer{}, context.Cause(ctx)
}

func readAnswer(in *bufio.Reader) (Answer, error) {
	answer, err := Read[Answer](in)
	switch {
	case errors.Is(err, ErrGarbled):
		return Answer{}, err
	case errors.Is(err, os.ErrDeadlineExceeded):
		return Answer{}, errSilent
	case err != nil:
		return Answer{}, errLost
	case answer.Unavailable:
		return Answer{}, Unavailable(answer.Note)
	case strings.Contains(answer.Note, speaks):
		return Answer{}, ErrOtherVersion
	}
	return answer, nil
}

// send ignores errors: a refusal can come before the payload is through, so the answer decides.
func (c Call) send(conn net.Conn) {
	hello := c.Hello
	hello.Version = Version
	hello.Size = len(c.Payload)
	if !c.Deadline.IsZero() {
		hello.TimeoutMS = max(1, time.Until(c.Deadline).Milliseconds())
	}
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
